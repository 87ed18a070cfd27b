// The sections of a gamebook, and its trackers.

import type { Passage } from "../engine/protocol";
import { el } from "./dom";

function paragraphs(runs: Passage["runs"]): HTMLElement[] {
  const all = [el("p", { className: "told" })];
  for (const [text, isBold, isItalic] of runs) {
    for (const [index, words] of text.split("\n\n").entries()) {
      if (index > 0) all.push(el("p", { className: "told" }));
      const slanted = isItalic ? el("em", {}, words) : words;
      all.at(-1)?.append(isBold ? el("strong", {}, slanted) : slanted);
    }
  }
  return all.filter((paragraph) => paragraph.textContent?.trim());
}

export function passage({ title, runs, changes }: Passage): HTMLElement {
  const heading = title === null ? [] : [el("h3", {}, title)];
  const told = changes.length > 0 ? [el("p", { className: "changes" }, changes.join(" · "))] : [];
  return el("section", { className: "passage" }, ...heading, ...paragraphs(runs), ...told);
}

export function showStatus(list: HTMLElement, status: string[]): void {
  list.replaceChildren(...status.map((tracker) => el("li", {}, tracker)));
  list.hidden = status.length === 0;
}
