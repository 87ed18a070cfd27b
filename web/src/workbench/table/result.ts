// What a turn has to show: its story, and then a question or a result whose words can be tapped.

import type { Action, Part, Shown, Turn } from "../../engine/protocol";
import { el, lines, markup, plainText, warnings } from "../../ui/dom";
import { controls } from "../../ui/game";
import { passage } from "../../ui/passage";
import { printed } from "../../ui/printed";
import { occurrences, ownersIn } from "./places";
import { type Tap, Words } from "./words";

export interface Hands {
  answer: (typed: string) => unknown;
  /** There is none if the result can no longer be changed. */
  act: ((action: Action) => Promise<unknown>) | null;
  /** The heading of the table that has this name. */
  titleOf: (name: string) => string | undefined;
}

export function textOf({ page, printed, lines }: Shown): string {
  return page?.markdown ?? printed + plainText(lines);
}

/** `stout|elderly` as "stout or elderly", and `1-4` as "1 to 4". */
function labelOf({ name }: Part, titleOf: Hands["titleOf"]): string {
  if (name === "table") return "choice";
  const choices = name.replace(/\s*\^[\d.]+/g, "").replace(/[{}]/g, "");
  if (/^\d+-\d+$/.test(name)) return name.replace("-", " to ");
  if (choices.includes("|"))
    return choices
      .split(/\s*\|\s*/)
      .map((one) => one || "nothing")
      .join(" or ");
  return titleOf(name) ?? (/^\d*d[\d%F]/.test(name) ? name : name.replaceAll("-", " "));
}

export class ResultView {
  readonly element = el("div", { className: "result", ariaLive: "polite" });
  /** For those that have no words of their own. */
  readonly parts = el("div", { className: "parts", role: "group", ariaLabel: "Reroll one part" });

  clear(...nodes: Node[]): void {
    this.element.replaceChildren(...nodes);
    this.parts.replaceChildren();
  }

  show({ story, question, result }: Turn, hands: Hands): void {
    const past = story.flatMap((exchange) => [
      ...exchange.passages.map(passage),
      ...printed(exchange.printed),
      el("p", { className: "answered" }, `${exchange.question.trim()} `, el("strong", {}, exchange.answer)),
    ]);
    this.clear(...past);
    if (question) {
      const [passages, output, asked] = question;
      const prompt = el("p", { className: "asked" }, asked.text);
      this.element.append(...passages.map(passage), ...printed(output), prompt, controls(asked, hands.answer));
    } else if (result) {
      const body = result.page
        ? el("article", { className: "handout" }, markup(result.page.nodes))
        : lines(result.lines);
      this.element.append(result.printed && el("pre", {}, result.printed), body, ...warnings(result.warnings));
      if (hands.act) this.offerTaps(body, result, hands.act, hands.titleOf);
    }
  }

  /** Puts the keyboard on the question, or back on what was tapped. */
  focus(key: string | null): void {
    const all = [this.element, this.parts].flatMap((place) => [...place.querySelectorAll<HTMLElement>("[data-tap]")]);
    const asking = this.element.querySelector<HTMLElement>("button, input");
    (asking ?? (key === null ? null : (all.find(({ dataset }) => dataset.tap === key) ?? all[0])))?.focus();
  }

  private offerTaps(body: HTMLElement, result: Shown, act: NonNullable<Hands["act"]>, titleOf: Hands["titleOf"]): void {
    const tap = (key: string, className: string, title: string, action: Action): Tap => ({
      key,
      className,
      title,
      act: () => act(action).then(() => this.focus(key)),
    });
    const words = new Words(body);
    const [first, ...others] = result.parts;
    // Rerolling the part that holds all the others is just another roll.
    const isWhole = !result.page && others.every((part) => part.depth > 0);
    const rerolls = result.parts.map((part, index) =>
      isWhole && part === first
        ? undefined
        : tap(`${index}`, "word", `Reroll ${labelOf(part, titleOf)}`, { do: "reroll", part: index + 1 }),
    );
    const taps = ownersIn(words.text, result.parts).map((owner) => rerolls[owner]);
    for (const direction of [...result.directions].sort((left, right) => left.length - right.length))
      for (const [start, end] of occurrences(words.text, direction))
        taps.fill(tap(direction, "direction", "Roll this", { do: "carryOut", words: direction }), start, end);
    const wired = words.wire(taps);
    for (const [index, part] of result.parts.entries()) {
      const reroll = rerolls[index];
      if (!reroll || wired.has(reroll)) continue;
      const text = part.texts.join(", ");
      const properties = { type: "button" as const, onclick: reroll.act, ariaLabel: `${reroll.title}: ${text}` };
      const chip = el("button", properties, el("small", {}, `↻ ${labelOf(part, titleOf)}`), el("span", {}, text));
      chip.dataset.tap = reroll.key;
      this.parts.append(chip);
    }
  }
}
