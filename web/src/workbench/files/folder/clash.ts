// The choice between two versions of a file.

import { el } from "../../../ui/dom";
import { ask } from "../../shell";
import { textOf } from "../text";
import type { Clash, Folder } from "./folder";

const MOST_LINES = 200;

/** From a line before the first that differs to a line after the last, with those that `other` lacks marked. */
function excerpt(title: string, text: string, other: string): HTMLElement {
  const [lines, others] = [text.split("\n"), other.split("\n")];
  const shorter = Math.min(lines.length, others.length);
  let [before, after] = [0, 0];
  while (before < shorter && lines[before] === others[before]) before++;
  while (before + after < shorter && lines.at(-1 - after) === others.at(-1 - after)) after++;
  const [differing, shared] = [lines.slice(Math.max(before - 1, 0), lines.length - after + 1), new Set(others)];
  const shown = differing
    .slice(0, MOST_LINES)
    .flatMap((line) => [shared.has(line) ? line : el("mark", {}, line), "\n"]);
  const more = differing.length > MOST_LINES && `and ${differing.length - MOST_LINES} more lines`;
  const words = el("pre", { tabIndex: 0, role: "group", ariaLabel: title }, ...shown, more);
  return el("div", { className: "version" }, el("h3", {}, title), words);
}

export async function choose(folder: Folder, clash: Clash): Promise<void> {
  const mine = textOf(clash.mine) ?? "";
  if (!clash.theirs) {
    const why = el("p", {}, "It was removed or renamed before what you typed was saved.");
    const body = [why, excerpt("Yours", mine, "")];
    const answer = await ask(`${clash.path} has gone`, ["Put it back", "Discard mine"], body);
    if (answer) await folder.settle(clash, answer === "Put it back" ? "mine" : "theirs");
    return;
  }
  const theirs = textOf(clash.theirs) ?? "It is no longer text.";
  const why = el("p", {}, "It was changed elsewhere before what you typed was saved. This is where they differ.");
  const body = [why, excerpt("Yours", mine, theirs), excerpt("The folder’s", theirs, mine)];
  const answer = await ask(`Two versions of ${clash.path}`, ["Keep both", "Keep mine", "Keep the folder’s"], body);
  if (answer) await folder.settle(clash, answer === "Keep both" ? "both" : answer === "Keep mine" ? "mine" : "theirs");
}
