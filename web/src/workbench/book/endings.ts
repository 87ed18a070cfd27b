// The chance of each ending. That can take minutes, so it has an engine of its own.

import type { Engine } from "../../engine/client";
import type { EndingChances, Endings } from "../../engine/protocol";
import { Stopped } from "../../engine/stopped";
import { button, el, sentence } from "../../ui/dom";
import { Helper } from "../helper";
import { ENDINGS } from "./sections";

const PLAYERS = ["Random play", "Best play"];

function row({ label, ending, isError, chances }: EndingChances): HTMLElement {
  const mark = ending && ending !== "plain" && el("span", { className: "faint" }, ` ${ENDINGS[ending].toLowerCase()}`);
  const cells = chances.map(([chance, percent]) => {
    const cell = el("td", {}, el("span", {}, percent));
    cell.style.setProperty("--share", `${100 * chance}%`);
    return cell;
  });
  const name = el("th", { scope: "row" }, ...(isError ? ["⚠ ", ...sentence(label)] : [label]), mark);
  return el("tr", { className: isError ? "fault" : "" }, name, ...cells);
}

export class EndingsView {
  private readonly state = el("span", { className: "faint", role: "status" });
  private readonly stopper = button("Stop", () => this.cancel("Stopped.", true));
  private readonly again = button("Work them out", () => this.follow(this.path));
  private readonly figures = el("div", { className: "figures" });
  readonly element = el(
    "details",
    { className: "book-endings", open: true },
    el("summary", {}, "Chances of each ending ", this.state),
    el("div", { className: "row small" }, this.stopper, this.again),
    this.figures,
  );
  private readonly helper: Helper;
  private path = "";
  /** It counts up, so that an answer which comes too late is dropped. */
  private asked = 0;

  constructor(private readonly main: Engine) {
    this.helper = new Helper(main.twin());
  }

  /** The rows stay, so that nothing jumps, but their numbers go. */
  expect(why = "Working them out…"): void {
    this.asked++;
    for (const cell of this.figures.querySelectorAll("td")) cell.replaceWith(el("td", {}, el("span", {}, "…")));
    for (const note of this.figures.querySelectorAll("p")) note.style.visibility = "hidden";
    this.state.textContent = why;
    this.element.ariaBusy = "true";
    [this.stopper.hidden, this.again.hidden] = [true, true];
  }

  cancel(why: string, mayResume = false): void {
    this.expect(why);
    if (this.helper.engine.isBusy()) this.helper.engine.stop();
    [this.element.ariaBusy, this.again.hidden] = ["false", !mayResume];
    if (mayResume) this.again.focus();
  }

  clear(): void {
    this.cancel("");
    this.figures.replaceChildren();
  }

  follow(path: string): void {
    const SLOW_MS = 2000;
    this.expect();
    this.path = path;
    const [asked, { engine }] = [this.asked, this.helper];
    const slow = setTimeout(() => {
      if (asked === this.asked) this.stopper.hidden = false;
    }, SLOW_MS);
    this.helper.schedule("odds", async () => {
      if (asked !== this.asked) return;
      engine.loadAs(this.main);
      const endings = await engine.ask("endings", { path }).catch((reason: Error) => reason);
      clearTimeout(slow);
      if (asked !== this.asked) return;
      if (endings instanceof Stopped) this.follow(path);
      else this.show(endings);
    });
  }

  private show(endings: Endings | Error): void {
    const note = (words: string): HTMLElement => el("p", { className: "faint" }, ...sentence(words));
    [this.element.ariaBusy, this.stopper.hidden] = ["false", true];
    if (endings instanceof Error) {
      this.state.textContent = "";
      this.figures.replaceChildren(note(`No chances: ${endings.message}`));
      return;
    }
    const players = PLAYERS.slice(0, endings.rows[0]?.chances.length);
    const head = el("tr", {}, ...["Ending", ...players].map((title) => el("th", { scope: "col" }, title)));
    const parts = [el("thead", {}, head), el("tbody", {}, ...endings.rows.map(row))];
    this.state.textContent = endings.isEstimate ? "Estimated" : "Exact";
    this.figures.replaceChildren(
      el("table", { ariaLabel: "Chances of each ending" }, ...parts),
      ...endings.notes.map(note),
    );
  }
}
