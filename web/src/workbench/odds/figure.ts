// A chart as it is shown: lines with a table of their numbers, or bars side by side.

import type { Comparison, Drawing } from "../../engine/protocol";
import { button, download, el, sentence } from "../../ui/dom";
import { worded } from "./bars";

function notesOf(notes: string[]): HTMLElement[] {
  return notes.map((note) => el("p", { className: "faint" }, ...(note.includes("`") ? sentence(note) : [note])));
}

function tableOf(caption: string, headings: string[], rows: [string, HTMLElement[]][]): HTMLElement {
  const head = el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)));
  const body = rows.map(([label, cells]) => el("tr", {}, el("th", { scope: "row" }, ...worded(label)), ...cells));
  const table = el("table", {}, el("caption", {}, caption), el("thead", {}, head), el("tbody", {}, ...body));
  return el("div", { className: "sheet", role: "group", ariaLabel: "The chart's numbers", tabIndex: 0 }, table);
}

export class Figure {
  readonly element = el("div", { className: "figure" });
  readonly downloader = button("Download chart", () => this.file && download("odds.svg", this.file));
  private file = "";
  private readonly picture = el("img");
  private readonly summary = el("summary", { className: "faint" }, "The numbers");
  private readonly numbers = el("details", {}, this.summary);
  private readonly status = el("p", { className: "faint progress" });

  /** What is shown stays, so that a slider does not make it flicker, but it fades if the wait is long. */
  expect(): void {
    this.element.ariaBusy = "true";
    this.downloader.disabled = true;
  }

  showProgress(done: number, all: number): void {
    this.status.textContent = `Working out the chart… ${done} of ${all}`;
    if (!this.status.isConnected) this.element.prepend(this.status);
  }

  showWords(...words: ReturnType<typeof sentence>): void {
    this.show("", words.length > 0 ? [el("p", { className: "faint small" }, ...words)] : []);
  }

  showLines({ heading, picture, file, curves, notes }: Drawing, name: string, items: string[]): void {
    this.picture.src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
    this.picture.alt = `A line chart. ${heading}. Its numbers follow.`;
    if (file !== this.file) {
      const cells = (index: number): HTMLElement[] => curves.map(([, figures]) => el("td", {}, figures[index] ?? ""));
      const rows = items.map((item, index): [string, HTMLElement[]] => [item, cells(index)]);
      const table = tableOf(heading, [name, ...curves.map(([label]) => label)], rows);
      this.numbers.replaceChildren(this.summary, table, ...notesOf(notes));
    }
    this.status.remove();
    this.show(file, this.picture.isConnected ? null : [this.picture, this.numbers]);
  }

  showBars({ file, lines, notes, hasRows }: Comparison, titles: string[]): void {
    const highest = Math.max(...lines.flatMap(([, shares]) => shares.map(([chance]) => chance)));
    const cell = ([chance, percent]: [number, string]): HTMLElement => {
      const bar = el("td", { className: chance > 0 ? "share" : "share never" }, chance > 0 ? percent : "–");
      bar.style.setProperty("--share", `${(100 * chance) / highest}%`);
      return bar;
    };
    const rows = lines.map(([label, shares]): [string, HTMLElement[]] => [label, shares.map(cell)]);
    this.show(file, [tableOf("Side by side", [hasRows ? "row" : "result", ...titles], rows), ...notesOf(notes)]);
  }

  private show(file: string, children: HTMLElement[] | null): void {
    this.file = file;
    this.element.ariaBusy = "false";
    Object.assign(this.downloader, { hidden: file === "", disabled: false });
    if (children) this.element.replaceChildren(...children);
  }
}
