// A turn that is not a roll, but may set off a section that has something to say or to ask.

import { freshSeed } from "../../engine/client";
import type { Action } from "../../engine/protocol";
import { button, el, problem } from "../../ui/dom";
import type { Campaign } from "../campaign";
import { ResultView } from "./result";

/** Says whether it happened, which it does not if a question is left unanswered. */
export async function happen(campaign: Campaign, action: Action): Promise<boolean> {
  const [seed, view] = [freshSeed(), new ResultView()];
  const dialog = el("dialog", { ariaLabel: "What comes of it" });
  const closer = button("Close", () => dialog.close());
  let isDone = false;
  async function take(answers: string[]): Promise<boolean> {
    const turn = await campaign.turn(action, { seed, answers });
    isDone = turn.question === null;
    if (isDone) campaign.onReplaced();
    const answer = (typed: string): unknown => {
      view.clear();
      return take([...answers, typed]).catch((reason: unknown) => view.clear(problem(reason)));
    };
    view.show(turn, { answer, act: null, titleOf: () => undefined });
    closer.textContent = isDone ? "Close" : "Cancel";
    closer.focus();
    view.focus(null);
    return !isDone || turn.result !== null;
  }
  if (!(await take([]))) return true;
  dialog.append(el("div", { className: "card" }, view.element, el("div", { className: "row" }, closer)));
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return isDone;
}
