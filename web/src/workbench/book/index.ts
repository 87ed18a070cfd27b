// Keeps the book pane about the gamebook in the editor, and out of the way when there is none.

import type { BookProblem, Draft } from "../../engine/protocol";
import { Stopped } from "../../engine/stopped";
import { button, byId } from "../../ui/dom";
import { showPane } from "../shell";
import type { Workbench } from "../workbench";
import { Panel } from "./panel";

const PAUSE_IN_TYPING_MS = 350;
const NO_BOOK =
  "The text no longer reads as a gamebook. It needs sections that link to one another, and a `(win)` or a choice.";

/** After such a slip, what follows it may be misread. */
function isHalfTyped({ code, isError }: BookProblem): boolean {
  return code.startsWith("unclosed") || (isError && ["syntax", "unfinished", "broken-cell"].includes(code));
}

export function setUpBook({ engine, helper, shelf, stage, bench: { editor } }: Workbench): void {
  const panel = new Panel(editor, engine);
  const tab = button("Book", () => showPane("book"));
  const toggle = button("", () => {
    chosen = !isWanted();
    arrange();
  });
  /** The note from which the book in the pane was found. Its other notes may not lead back to it. */
  let book: string | null = null;
  /** The stamps of the files when they were last looked at, or `null` while a look is due. */
  let edition: string | null = "";
  let chosen: boolean | null = null;
  let [shown, pause, asked] = [editor.path, 0, 0];
  // Someone who opens the example has come to play it, and the map would give it away.
  // A small solo game may read as a book too, and the map would take the place of its trackers.
  const isWanted = (): boolean =>
    chosen ?? (shelf.get(book ?? "")?.origin !== "example" && stage.moves.every(({ file }) => file !== book));

  function arrange(): void {
    const isBook = book !== null;
    [panel.element.hidden, tab.hidden, toggle.hidden] = [!isBook, !isBook, !isBook];
    toggle.textContent = isWanted() ? "Hide the map" : "Show the map";
    byId("panes").classList.toggle("writing", isBook && isWanted());
    if (!isBook && byId("panes").dataset.pane === "book") showPane("edit");
  }

  function take(path: string, draft: Draft): void {
    const slip = draft.problems.find(isHalfTyped);
    const hasNote = draft.sections.some(({ file }) => file === editor.path);
    if (book !== null && (slip || draft.sections.length === 0)) {
      panel.showOld(slip ?? draft.problems.find(({ isError }) => isError) ?? NO_BOOK);
    } else if (hasNote) {
      book = path;
      arrange();
      panel.show(path, draft);
    } else if (book !== null) {
      leave();
      look();
    }
  }

  function leave(): void {
    book = null;
    panel.clear();
    arrange();
  }

  function look(): void {
    const [mine, path] = [++asked, book ?? editor.path];
    if (path === null) return;
    helper.schedule("map", async () => {
      if (mine !== asked) return;
      const draft = await helper.engine.ask("draft", { path, wasBook: book !== null }).catch((reason: Error) => reason);
      if (mine !== asked) return;
      if (!(draft instanceof Error)) take(path, draft);
      else if (book !== null) panel.showOld(draft.message, draft instanceof Stopped ? look : undefined);
    });
  }

  function stamps(): string {
    // A step of the tutorial is not among the shelf's paths.
    const paths = new Set([...shelf.paths(), editor.path ?? ""]);
    return [byId<HTMLInputElement>("follow").checked, ...[...paths].map((path) => shelf.get(path)?.stamp)].join();
  }

  stage.onMoves = arrange;
  editor.onCursor = (): void => panel.followCursor();
  editor.onChange = (isTyping: boolean): void => {
    const isElsewhere = shown !== editor.path;
    shown = editor.path;
    if (book !== null && ((isElsewhere && !panel.has(shown)) || !shelf.get(book))) leave();
    else arrange();
    // Typing has the whole shelf read again soon after, which is no further change.
    if (!isTyping && !isElsewhere && edition === null) return;
    if (!isTyping && edition === stamps() && (book !== null || !isElsewhere)) {
      panel.followCursor();
      return;
    }
    [edition, asked] = [null, asked + 1];
    if (book !== null) panel.expect();
    clearTimeout(pause);
    const catchUp = (): void => {
      edition = stamps();
      look();
    };
    pause = window.setTimeout(catchUp, isTyping ? PAUSE_IN_TYPING_MS : 0);
  };

  tab.dataset.pane = "book";
  toggle.id = "book-toggle";
  byId("edit-pane").after(panel.element);
  byId("tabs").querySelector('[data-pane="edit"]')?.after(tab);
  byId("file-actions").append(toggle);
  arrange();
}
