// Where files that are being opened go, among those that are there already.

import { el } from "../../ui/dom";
import { ask } from "../shell";
import { freePath, nameOf } from "./paths";
import type { Shelf } from "./shelf";
import { isSame } from "./text";

const MOST_NAMED = 8;

export interface Arrival {
  path: string;
  bytes: Uint8Array;
}

/** An arrival, and the file on the shelf that it may be a version of. */
interface Pair extends Arrival {
  twin: string | undefined;
  isSame: boolean;
}

/** A file that is picked comes with no folders, so `Inn.md` may be `vault/Inn.md`. */
function paired(shelf: Shelf, arrivals: Arrival[]): Pair[] {
  const unclaimed = new Map<string, Set<string>>();
  for (const path of shelf.paths().filter((path) => shelf.get(path)?.origin !== "example"))
    unclaimed.set(nameOf(path), (unclaimed.get(nameOf(path)) ?? new Set<string>()).add(path));
  const holdsSame = (path: string, { bytes }: Arrival): boolean => isSame(shelf.get(path)?.bytes, bytes);
  const pairs = arrivals.map((arrival): Pair => ({ ...arrival, twin: undefined, isSame: false }));
  const tests: ((path: string, pair: Pair, alike: string[]) => boolean)[] = [
    (path, pair) => path === pair.path,
    holdsSame,
    (_, __, alike) => alike.length === 1,
  ];
  for (const fits of tests) {
    for (const pair of pairs.filter(({ twin }) => twin === undefined)) {
      const named = unclaimed.get(nameOf(pair.path)) ?? new Set<string>();
      const alike = [...named].filter((path) => `/${path}`.endsWith(`/${pair.path}`) || pair.path.endsWith(`/${path}`));
      pair.twin = alike.find((path) => fits(path, pair, alike));
      if (pair.twin === undefined) continue;
      pair.isSame = holdsSame(pair.twin, pair);
      named.delete(pair.twin);
    }
  }
  return pairs;
}

/** There is no answer if it is cancelled. */
async function askToReplace(shelf: Shelf, paths: string[]): Promise<boolean | null> {
  const typed = shelf.typedIn(paths);
  const named = [...new Set([...typed, ...paths])].slice(0, MOST_NAMED);
  const items = named.map((path) => el("li", {}, path, typed.includes(path) && ", which you have typed in"));
  const more = paths.length > named.length && el("li", {}, `and ${paths.length - named.length} more`);
  const body = [el("p", {}, "What you are opening has the same name, but is different:"), el("ul", {}, ...items, more)];
  const answer = await ask("Already here", ["Keep both", "Replace"], body);
  return answer === null ? null : answer === "Replace";
}

/** Nothing in a real folder is replaced, and what is there already is not copied again. */
async function copyIntoFolder(shelf: Shelf, name: string, pairs: Pair[]): Promise<string[]> {
  const fresh = pairs.filter((pair) => !pair.isSame).map(({ path }) => path);
  const items = fresh.slice(0, MOST_NAMED).map((path) => el("li", {}, path));
  const more = fresh.length > MOST_NAMED && el("li", {}, `and ${fresh.length - MOST_NAMED} more`);
  const body = [el("p", {}, "No file that is there will be replaced."), el("ul", {}, ...items, more)];
  if (fresh.length > 0 && !(await ask(`Add to “${name}”`, ["Copy into the folder"], body))) return [];
  return shelf.together(() =>
    pairs.map((pair) => (pair.isSame && pair.twin) || shelf.put(pair.path, pair.bytes, "opened")),
  );
}

/** Gives where each went, or nothing if the user thought better of it. */
export async function place(shelf: Shelf, arrivals: Arrival[]): Promise<string[]> {
  await shelf.catchUp();
  const pairs = paired(shelf, arrivals);
  if (shelf.folder) return copyIntoFolder(shelf, shelf.folder.name, pairs);
  const differing = pairs.flatMap(({ twin, isSame }) => (twin === undefined || isSame ? [] : [twin]));
  const replaces = differing.length > 0 && (await askToReplace(shelf, differing));
  if (replaces === null) return [];
  const isTaken = (path: string): boolean => (shelf.get(path)?.origin ?? "example") !== "example";
  const put = ({ path, bytes, twin, isSame }: Pair): string => {
    const takesOver = twin !== undefined && (isSame || replaces);
    const home = takesOver && twin.length >= path.length ? twin : freePath(path, isTaken);
    if (takesOver && twin !== home) shelf.remove([twin]);
    return shelf.put(home, bytes, "opened");
  };
  return shelf.together(() => pairs.map(put));
}
