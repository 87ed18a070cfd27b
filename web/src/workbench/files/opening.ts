// The ways in for files: dropping, picking and pasting.

import type { Engine } from "../../engine/client";
import { byId, el } from "../../ui/dom";
import { ask, notify, reporting } from "../shell";
import { BATCH, bytesOf, bytesOfAll } from "./blobs";
import { freePath, insteadOfSkipped } from "./paths";
import { type Arrival, place } from "./placing";
import type { Shelf } from "./shelf";
import { encoded } from "./text";

interface Found {
  path: string;
  read: () => Promise<Blob>;
}

function insteadOfHidden(path: string): Found[] | null {
  return insteadOfSkipped(path)?.map((mark) => ({ path: mark, read: async () => new Blob() })) ?? null;
}

function ofFile(file: File): Found[] {
  const path = file.webkitRelativePath || file.name;
  return insteadOfHidden(path) ?? [{ path, read: async () => file }];
}

async function underHandle(handle: FileSystemHandle, above: string): Promise<Found[]> {
  const path = above + handle.name;
  const found = insteadOfHidden(path);
  if (found) return found;
  if (handle instanceof FileSystemFileHandle) return [{ path, read: () => handle.getFile() }];
  const inside: Found[][] = [];
  for await (const inner of (handle as FileSystemDirectoryHandle).values())
    inside.push(await underHandle(inner, `${path}/`));
  return inside.flat();
}

async function underEntry(entry: FileSystemEntry): Promise<Found[]> {
  const path = entry.fullPath.slice(1);
  const found = insteadOfHidden(path);
  if (found) return found;
  if (entry.isFile)
    return [{ path, read: () => new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)) }];
  const [reader, inside] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Found[][]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return inside.flat();
    inside.push(...(await Promise.all(batch.map(underEntry))));
  }
}

/** Chromium reads a dropped folder for a page from a file only through a handle, and Firefox has only entries. */
async function ofDropped(
  item: DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> },
): Promise<Found[]> {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? ofFile(file) : [];
  const handle = await item.getAsFileSystemHandle?.();
  return handle ? underHandle(handle, "") : underEntry(entry);
}

/** `onAdded` hears of the first new file. */
export function setUpOpening(engine: Engine, shelf: Shelf, onAdded: (path: string) => Promise<void>): void {
  async function add(found: Found[]): Promise<void> {
    const isKnown = await engine.ask("formats", { paths: found.map(({ path }) => path) });
    const isMark = ({ path }: Found): boolean => insteadOfHidden(path) !== null;
    const [wanted, arrivals] = [found.filter((file, index) => isKnown[index] && !isMark(file)), [] as Arrival[]];
    while (wanted.length > 0) {
      const batch = await Promise.all(
        wanted.splice(0, BATCH).map(async ({ path, read }) => ({ path, blob: await read() })),
      );
      const all = await bytesOfAll(batch.map(({ blob }) => blob));
      for (const [index, { path, blob }] of batch.entries())
        arrivals.push({ path, bytes: all?.[index] ?? (await bytesOf(blob)) });
    }
    if (arrivals.length === 0)
      throw new Error("None of those is a note, a spreadsheet, a script or another file of tables.");
    const [first, ...others] = (await place(shelf, arrivals)).sort();
    if (first === undefined) return;
    const marks = new Set(shelf.folder ? [] : found.filter(isMark).map(({ path }) => path));
    for (const path of marks) shelf.put(path, encoded(""), "opened");
    notify(others.length === 0 ? `Opened ${first}.` : `Opened ${others.length + 1} files.`);
    await onAdded(first);
  }

  async function paste(text: string): Promise<void> {
    const name = el("input", { value: "My table", required: true });
    const rows = el("textarea", { value: text, rows: 10, required: true, autofocus: true, spellcheck: false });
    const help = "Rows from a spreadsheet, a Markdown table, a numbered list, or one result to a line";
    const body = [el("label", {}, "Its name", name), el("label", {}, help, rows)];
    if (!(await ask("Paste a table", ["Add"], body, () => rows.value === text || confirm("Lose what you typed?"))))
      return;
    const extension = /^\s*(\||#+ |```)|^[-: ]*\|[-:| ]+$/m.test(rows.value) ? "md" : "txt";
    const stem = name.value.replace(/^[.\s]+|[/\\]/g, "").trim() || "My table";
    await shelf.catchUp();
    const path = freePath(`${stem}.${extension}`, (path) => shelf.get(path) !== undefined);
    await onAdded(shelf.put(path, encoded(rows.value), "typed"));
  }

  for (const kind of ["files", "folder"]) {
    const input = byId<HTMLInputElement>(`${kind}-input`);
    byId(`pick-${kind}`).onclick = (): void => input.click();
    input.onchange = async (): Promise<void> => {
      await reporting(() => add([...(input.files ?? [])].flatMap(ofFile)));
      input.value = "";
    };
  }
  byId("paste").onclick = (): Promise<void> => reporting(() => paste(""));
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, #editor");
    if (text && !isTyping) reporting(() => paste(text));
  });
  addEventListener("dragover", (event) => event.preventDefault());
  const drop = (event: DragEvent): void => {
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    if (items.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    const found = Promise.all(items.map(ofDropped));
    reporting(async () => add((await found).flat()));
  };
  addEventListener("drop", drop, { capture: true });
}
