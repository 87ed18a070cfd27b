// A game, played by running it again with each new answer.

import { type Engine, freshSeed } from "../engine/client";
import type { Game, Question } from "../engine/protocol";
import { button, el, form, problem, warnings } from "./dom";

const VERSION = 1;
const KEYS = new Map([
  ["ArrowUp", "up"],
  ["ArrowDown", "down"],
  ["ArrowLeft", "left"],
  ["ArrowRight", "right"],
  ["Enter", "enter"],
  ["Escape", "escape"],
]);

interface Saved {
  version: number;
  edition: string;
  seed: string;
  answers: string[];
}

function stored(key: string): Saved | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Prose that a script has wrapped for a terminal is wrapped again for the page. A map or a table keeps its columns. */
function printed(text: string): HTMLElement[] {
  const paragraphs = text.split(/\n\s*\n/).map((paragraph) => paragraph.replace(/^\n+|\s+$/g, ""));
  return paragraphs.filter(Boolean).map((paragraph) => {
    const isLaidOut = /\S {3,}\S|[^\p{L}\p{N}\s]{5}/u.test(paragraph);
    const rewrapped = paragraph.replace(/(?<=[^\n]{55})\n(?=[^\s\d*-])/g, " ");
    return isLaidOut ? el("pre", { tabIndex: 0 }, paragraph) : el("p", {}, rewrapped);
  });
}

function keypad(text: string, answer: (typed: string) => void): HTMLElement {
  const field = el("input", { ariaLabel: text || "Press a key", placeholder: "Press a key", autocapitalize: "off" });
  field.oninput = (): void => answer(field.value);
  field.onkeydown = (event: KeyboardEvent): void => {
    const name = KEYS.get(event.key);
    if (name) answer(name);
  };
  const keys = [...KEYS.values()].map((name) => button(name, () => answer(name)));
  return el("div", { className: "row" }, field, ...keys);
}

function controls({ text, wants, options }: Question, answer: (typed: string) => void): HTMLElement {
  if (wants === "key") return keypad(text, answer);
  if (wants === "choice") {
    const choices = options.map(([typed, label]) => button(label, () => answer(typed)));
    return el("div", { className: "choices", role: "group", ariaLabel: text }, ...choices);
  }
  const field = el("input", { ariaLabel: text || "Your answer", autocomplete: "off" });
  return form(() => answer(field.value), "row", field, el("button", { className: "chief" }, "Answer"));
}

/** It is stored under `key`, for one `edition` of its script. With a `seed`, every start is the same. */
export function gameView(
  engine: Engine,
  path: string,
  { key, edition }: { key: string; edition: string },
  seed: string | null,
): HTMLElement {
  const fresh = (): Saved => ({ version: VERSION, edition, seed: seed ?? freshSeed(), answers: [] });
  let saved = stored(key) ?? fresh();
  if (saved.version !== VERSION) return problem("This game was saved by a newer page, so it is left as it is.");
  if (saved.edition !== edition) saved = fresh();
  let isRunning = false;
  const [past, present] = [el("div", { className: "past" }), el("div", { ariaLive: "polite" })];
  const undo = button("Undo", () => play({ ...saved, answers: saved.answers.slice(0, -1) }));
  const restart = button("Restart", () => {
    if (saved.answers.length === 0 || confirm("Start again? This game will be lost.")) play(fresh());
  });

  function keep(): HTMLElement[] {
    try {
      localStorage.setItem(key, JSON.stringify(saved));
      return [];
    } catch {
      return warnings(["This browser will not store the game, so it ends when the page is closed."]);
    }
  }

  function show(game: Game): void {
    const turns = game.turns.flatMap((turn) => [
      ...printed(turn.printed),
      el("p", { className: "answered" }, `${turn.question.trim()} `, el("strong", {}, turn.answer)),
    ]);
    past.replaceChildren(...turns);
    const answer = (typed: string): Promise<void> => play({ ...saved, answers: [...saved.answers, typed] });
    const ending = game.error ? problem(game.error) : el("p", { className: "faint" }, "The end.");
    const asked = game.question && [
      el("p", { className: "asked" }, game.question.text),
      controls(game.question, answer),
    ];
    present.replaceChildren(...printed(game.printed), ...warnings(game.warnings), ...keep(), ...(asked ?? [ending]));
  }

  async function play(next: Saved, isFirst = false): Promise<void> {
    if (isRunning) return;
    isRunning = true;
    try {
      const game = await engine.ask("run", { path, seed: next.seed, answers: next.answers });
      saved = { ...next, answers: next.answers.slice(0, game.accepted) };
      show(game);
      if (!isFirst) (present.querySelector<HTMLElement>("input, button") ?? restart).focus({ preventScroll: true });
      if (saved.answers.length > 0) bar.scrollIntoView({ block: "end" });
    } catch (reason) {
      present.append(problem(reason));
    }
    undo.disabled = saved.answers.length === 0;
    isRunning = false;
  }

  const bar = el("div", { className: "row bar" }, undo, restart);
  play(saved, true);
  return el("div", { className: "game" }, past, present, bar);
}
