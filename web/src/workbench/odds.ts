// The chart of a table's chances.

import type { Odds } from "../engine/protocol";
import { byId, el } from "../ui/dom";

function percentage(chance: number): string {
  if (chance > 0 && chance < 0.001) return "<0.1%";
  return chance < 1 && chance > 0.999 ? ">99.9%" : `${(100 * chance).toFixed(1)}%`;
}

/** Text says why there is no chart. */
export function showOdds(odds: Odds | string | null): void {
  if (odds === null || typeof odds === "string") {
    byId("odds").replaceChildren(odds === null ? "" : el("p", { className: "faint" }, odds));
    return;
  }
  // Bars keep one scale while they can, so that a slider shows a row grow.
  const scale = Math.max(...odds.rows.map((row) => row.chance)) > 0.25 ? 1 : 0.25;
  const rows = odds.rows.map(({ label, chance, isError }) => {
    const name = el("th", { scope: "row" }, isError ? `Error: ${label}` : label);
    const row = el(
      "tr",
      { className: isError ? "failing" : chance === 0 ? "never" : "" },
      name,
      el("td", {}, percentage(chance)),
    );
    row.style.setProperty("--share", `${(100 * chance) / scale}%`);
    return row;
  });
  const title = odds.samples === null ? "Exact odds" : `Odds, estimated from ${odds.samples.toLocaleString()} rolls`;
  const more = odds.unlisted > 0 ? el("p", { className: "faint" }, `And ${odds.unlisted.toLocaleString()} more.`) : "";
  byId("odds").replaceChildren(el("table", {}, el("caption", {}, title), el("tbody", {}, ...rows)), more);
}
