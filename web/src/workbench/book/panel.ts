// The pane beside a gamebook: its map, list or trial, its problems, and its chances.

import type { Engine } from "../../engine/client";
import type { BookProblem, BookTracker, Draft } from "../../engine/protocol";
import { button, el, sentence } from "../../ui/dom";
import type { Editor } from "../editor";
import { showPane } from "../shell";
import { EndingsView } from "./endings";
import { ListView } from "./list";
import { MapView } from "./map";
import { type Section, sectionAt, sectionsOf } from "./sections";
import { Trial } from "./trial";

const VIEWS = ["Map", "List", "Trial"] as const;
const MOST_PROBLEMS = 100;

type View = (typeof VIEWS)[number];

export class Panel {
  readonly element = el("section", { id: "book-pane", ariaLabel: "Book", hidden: true });
  private readonly map = new MapView(({ file, line }) => this.go(file, line));
  private readonly list = new ListView(({ file, line }) => this.go(file, line));
  private readonly trial: Trial;
  private readonly endings: EndingsView;
  private readonly switches = new Map(VIEWS.map((view) => [view, button(view, () => this.open(view))]));
  private readonly player = button("Play from here", () => this.playFromHere(), "chief");
  private readonly place = el("span", { id: "book-place", className: "faint" });
  private readonly outdated = el("div", { className: "book-old", role: "status", hidden: true });
  private readonly problems = el("details", { className: "book-problems" });
  private view: View = "Map";
  private path = "";
  private sections: Section[] = [];
  private trackers: BookTracker[] = [];
  /** The text has changed since it was drawn, so its lines may have moved. */
  private isBehind = false;
  /** What the user asked for meanwhile. */
  private waiting: (() => void) | null = null;
  private here: Section | undefined;

  constructor(
    private readonly editor: Editor,
    engine: Engine,
  ) {
    [this.trial, this.endings] = [new Trial(engine), new EndingsView(engine)];
    const switches = el("div", { className: "switches", role: "group", ariaLabel: "View" }, ...this.switches.values());
    this.player.setAttribute("aria-describedby", this.place.id);
    this.element.append(
      el("div", { className: "row small book-bar" }, this.player, this.place, switches),
      this.outdated,
      this.map.element,
      this.list.element,
      this.trial.element,
      this.problems,
      this.endings.element,
    );
  }

  has(file: string | null): boolean {
    return this.sections.some((section) => section.file === file);
  }

  clear(): void {
    [this.sections, this.here, this.waiting] = [[], undefined, null];
    if (this.view === "Trial") this.view = "Map";
    this.trial.end();
    this.endings.clear();
  }

  /** Some file has changed, and `show` or `showOld` will follow. */
  expect(): void {
    this.isBehind = true;
    this.endings.expect();
    this.trial.expect();
  }

  show(path: string, draft: Draft): void {
    [this.path, this.sections, this.trackers] = [path, sectionsOf(draft), draft.trackers];
    this.showProblems(draft.problems);
    this.settle(false);
    this.endings.follow(path);
  }

  /** What is drawn stays, since the text cannot be read as it stands. */
  showOld(why: BookProblem | string, retry?: () => void): void {
    const reason = typeof why === "string" ? el("p", { className: "warning" }, ...sentence(why)) : this.link(why);
    const again = retry ? [el("div", { className: "small" }, button("Try again", retry))] : [];
    this.outdated.replaceChildren(el("strong", {}, "This map is from before your last edits."), reason, ...again);
    this.settle(true);
    this.endings.cancel("They wait for the text to be mended.");
  }

  followCursor(): void {
    if (this.isBehind || this.sections.length === 0) return;
    this.here = sectionAt(this.sections, this.editor.path, this.editor.cursorLine());
    this.place.textContent = this.here?.title ?? "";
    if (this.view === "Map") this.map.show(this.sections, this.here);
    if (this.view === "List") this.list.show(this.sections, this.here);
  }

  private settle(isOld: boolean): void {
    [this.isBehind, this.outdated.hidden, this.player.disabled] = [false, !isOld, isOld];
    this.element.classList.toggle("old", isOld);
    this.trial.element.inert = isOld;
    this.open(this.view);
    if (!isOld) this.waiting?.();
    this.waiting = null;
  }

  private open(view: View): void {
    this.view = view;
    for (const [own, opener] of this.switches) {
      opener.ariaPressed = String(own === view);
      opener.hidden = own === "Trial" && view !== own && !this.trial.hasBegun();
    }
    this.map.element.hidden = view !== "Map";
    this.list.element.hidden = view !== "List";
    this.trial.element.hidden = view !== "Trial";
    this.followCursor();
    if (!this.isBehind && this.outdated.hidden) this.trial.follow(this.trackers, view === "Trial");
  }

  private playFromHere(): void {
    if (this.isBehind) this.waiting = (): void => this.playFromHere();
    if (this.isBehind || !this.here) return;
    this.open("Trial");
    this.trial.begin(this.path, this.here);
  }

  private go(file: string, line: number): void {
    showPane("edit");
    this.editor.goTo(file, line);
  }

  private link({ file, line, text, isError }: BookProblem): HTMLElement {
    const place = file === this.editor.path ? `Line ${line}: ` : `${file.split("/").at(-1)}, line ${line}: `;
    const className = isError ? "problem" : "warning";
    return el("button", { type: "button", className, onclick: () => this.go(file, line) }, place, ...sentence(text));
  }

  private showProblems(problems: BookProblem[]): void {
    const items = problems.slice(0, MOST_PROBLEMS).map((problem) => el("li", {}, this.link(problem)));
    const count = `⚠ ${problems.length} ${problems.length === 1 ? "problem" : "problems"}`;
    this.problems.hidden = problems.length === 0;
    this.problems.replaceChildren(el("summary", { className: "fault" }, count), el("ul", {}, ...items));
  }
}
