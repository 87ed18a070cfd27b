// The list of what can be rolled, by file.

import { withoutDigest } from "../engine/identity";
import type { Item, Script, Table } from "../engine/protocol";
import { button, byId, el } from "../ui/dom";

const MOST_LISTED = 400;

/** A move that is not a table has only a file and a line besides. */
export type Choice = Table | Script | Item | (Item & { file: string; line: number });

type OnChoose = (choice: Choice, action: "roll" | "deal") => void;

export function keyOf(choice: Choice): string {
  return "purpose" in choice ? choice.path : JSON.stringify([choice.entry, choice.identity]);
}

/** What a key stands for now, though it may be from before an edit. Older keys have a file and line, or only a name. */
export function findByKey(choices: Choice[], key: string): Choice | undefined {
  const same = choices.find((choice) => keyOf(choice) === key);
  if (same || !/^\[".*\]$/.test(key)) return same;
  const [entry, known]: [string, string | [string, number] | null] = JSON.parse(key);
  const tables = choices.filter((choice) => "fault" in choice);
  if (known === null) return tables.find((table) => table.entry === entry);
  if (typeof known !== "string") return tables.find((table) => table.file === known[0] && table.line === known[1]);
  const alike = tables.filter((table) => withoutDigest(table.identity ?? "") === withoutDigest(known));
  return alike.find((table) => table.identity === known) ?? alike.find((table) => table.entry === entry) ?? alike[0];
}

export function lineOf(choice: Choice | null | undefined): number {
  return choice && "line" in choice ? choice.line : 1;
}

export function fileOf(choice: Choice): string | null {
  return "purpose" in choice ? choice.path : "file" in choice ? choice.file : null;
}

function entry(choice: Choice, onChoose: OnChoose): HTMLElement {
  const [title, kind] =
    "purpose" in choice
      ? [choice.purpose === "game" ? "Play" : "The whole page", choice.purpose]
      : "fault" in choice
        ? [choice.title, choice.fault ? "unreadable" : /^[\dd%F ,+-]+$/.test(choice.dice ?? "") ? choice.dice : null]
        : [`Roll “${choice.title}”`, null];
  const chooser = el(
    "button",
    { type: "button", onclick: () => onChoose(choice, "roll") },
    el("span", {}, title),
    el("small", {}, kind),
  );
  chooser.dataset.key = keyOf(choice);
  const dealer =
    "fault" in choice && !choice.fault && !choice.isSection && button("Deal", () => onChoose(choice, "deal"), "dealer");
  if (dealer) dealer.ariaLabel = `Deal from ${title}`;
  return el("li", {}, chooser, dealer);
}

/** A gamebook's sections and choices are there to be played, and not rolled. */
function withoutScenes(all: Choice[]): Choice[] {
  const games = new Set(all.flatMap((one) => ("purpose" in one && one.purpose === "game" ? [one.path] : [])));
  return all.filter((one) => !("isPlain" in one && one.isPlain && games.has(one.file ?? "")));
}

export function showList(all: Choice[], note: string, onChoose: OnChoose): void {
  const choices = withoutScenes(all);
  const groups: HTMLElement[] = [];
  let file: string | null | undefined;
  for (const choice of choices.slice(0, MOST_LISTED)) {
    if (fileOf(choice) !== file) {
      file = fileOf(choice);
      if (file !== null) groups.push(el("h2", { title: file }, file.split("/").at(-1) ?? file));
      groups.push(el("ul"));
    }
    groups.at(-1)?.append(entry(choice, onChoose));
  }
  const unlisted = choices.length - MOST_LISTED;
  const line = (words: string): HTMLElement | string => words && el("p", { className: "faint" }, words);
  byId("list").replaceChildren(
    line(note),
    ...groups,
    line(unlisted > 0 ? `Search to find the other ${unlisted}.` : ""),
  );
}

export function markChosen(choice: Choice | null): void {
  const key = choice && keyOf(choice);
  for (const chooser of byId("list").querySelectorAll<HTMLElement>("[data-key]"))
    chooser.ariaCurrent = String(chooser.dataset.key === key);
}
