// The chart of a table's chances.

import type { Chart } from "../../engine/protocol";
import { byId, el, sentence } from "../../ui/dom";

const WAITING = "Working out the odds…";

/** A row's label, with its placeholders set apart. */
export function worded(label: string): (HTMLElement | string)[] {
  return label.split(/(‹[^‹›]*›)/).map((piece, index) => (index % 2 === 1 ? el("i", {}, piece) : piece));
}

/** A table's bars stay, so that a slider does not make them flicker, but they no longer claim to be its odds. */
export function expectOdds(): void {
  const caption = byId("odds").querySelector("caption");
  if (caption) caption.textContent = WAITING;
  else showOdds(WAITING);
  byId("odds").ariaBusy = "true";
}

/** Text says why there is no chart. */
export function showOdds(odds: Chart | string | null): void {
  byId("odds").ariaBusy = "false";
  if (odds === null || typeof odds === "string") {
    byId("odds").replaceChildren(odds === null ? "" : el("p", { className: "faint" }, ...sentence(odds)));
    return;
  }
  // Bars keep one scale while they can, so that a slider shows a row grow.
  const scale = Math.max(...odds.bars.map((bar) => bar.chance)) > 0.25 ? 1 : 0.25;
  const rows = odds.bars.map(({ label, chance, percent, isError }) => {
    const name = el("th", { scope: "row" }, ...(isError ? sentence(label) : worded(label)));
    const row = el("tr", { className: isError ? "failing" : chance === 0 ? "never" : "" }, name, el("td", {}, percent));
    row.style.setProperty("--share", `${(100 * chance) / scale}%`);
    return row;
  });
  const title = el("caption", {}, odds.isEstimate ? "Estimated odds" : "Exact odds");
  const notes = odds.notes.map((note) => el("p", { className: "faint" }, note));
  byId("odds").replaceChildren(el("table", {}, title, el("tbody", {}, ...rows)), ...notes);
}
