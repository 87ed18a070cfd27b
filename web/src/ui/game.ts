// A game, played by running it again with each new answer.

import { type Engine, freshSeed } from "../engine/client";
import type { Fields, Game, Question } from "../engine/protocol";
import { Stopped } from "../engine/stopped";
import { button, copyButton, download, el, form, problem, warnings } from "./dom";
import { passage, showStatus } from "./passage";
import { printed } from "./printed";
import { forgetGame, type Progress, type Slot, savedAs, storedGame, storedText, storeGame } from "./stored-game";

const KEYS = new Map([
  ["ArrowUp", "up"],
  ["ArrowDown", "down"],
  ["ArrowLeft", "left"],
  ["ArrowRight", "right"],
  ["Enter", "enter"],
  ["Escape", "escape"],
]);

type Move = Omit<Fields<"play">, "path">;

interface Manner {
  accepts?: (game: Game) => boolean;
  /** Shown with the game. */
  notice?: string;
  /** Shown in place of the engine's error. */
  excuse?: string;
}

const DOUBLE_TAP_MS = 450;
const CARRIED_ON = "This page has changed since you last played. Your game carries on from the same answers.";
const MISFIT =
  "This page has changed since you last played, and your game no longer fits it. It is kept, and Restart begins a new one.";
const FOLLOWED = "This game went on in another tab, so here is where it stands.";
const UNSTORED = "This browser cannot store the game, so save it to a file before you leave.";

function keypad(text: string, answer: (typed: string) => void): HTMLElement {
  const field = el("input", { ariaLabel: text || "Press a key", placeholder: "Press a key", autocapitalize: "off" });
  field.oninput = (): void => answer(field.value);
  field.onkeydown = (event: KeyboardEvent): void => {
    const name = KEYS.get(event.key);
    if (name) answer(name);
  };
  const keys = [...KEYS.values()].map((name) => button(name, () => answer(name)));
  return el("div", { className: "row keypad" }, field, ...keys);
}

export function controls({ text, wants, options }: Question, answer: (typed: string) => void): HTMLElement {
  if (wants === "key") return keypad(text, answer);
  if (wants === "choice") {
    const choices = options.map(([typed, label]) => button(label, () => answer(typed)));
    return el("div", { className: "choices", role: "group", ariaLabel: text }, ...choices);
  }
  const field = el("input", { ariaLabel: text || "Your answer", autocomplete: "off" });
  if (wants === "number") field.inputMode = "decimal";
  return form(() => answer(field.value), "row", field, el("button", { className: "chief" }, "Answer"));
}

/** The second half of a double tap, or a key that is held down, would answer a question that has not been read. */
export function takeOneTapAtATime(game: HTMLElement): void {
  game.onclick = ({ target, detail }: MouseEvent): void => {
    const isTap = detail > 0 && target instanceof HTMLButtonElement;
    if (!isTap || target.closest(".keypad") || !target.closest(".present")) return;
    game.classList.add("settling");
    setTimeout(() => game.classList.remove("settling"), DOUBLE_TAP_MS);
  };
  game.onkeydown = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  };
}

/** A run that asked nothing is a report, and its seed is all that there is to keep of it. */
function seedOfReport(game: Game): string | null {
  const isReport = game.answered === 0 && game.question === null && game.passages.length === 0;
  return isReport ? JSON.parse(/^seed: (.*)$/m.exec(game.saved)?.[1] ?? "null") : null;
}

interface Screen {
  status: HTMLElement;
  past: HTMLElement;
  present: HTMLElement;
}

export function gameScreen(): Screen {
  return {
    status: el("ul", { className: "status", ariaLabel: "Trackers", hidden: true }),
    past: el("div", { className: "past" }),
    present: el("div", { className: "present", ariaLive: "polite" }),
  };
}

/** Shows the game so far, and its question or its end. */
export function tell(
  game: Game,
  { status, past, present }: Screen,
  notices: string[],
  answer: (typed: string) => void,
  isReport = false,
): void {
  const exchanges = game.exchanges.flatMap((exchange) => [
    ...exchange.passages.map(passage),
    ...printed(exchange.printed),
    el("p", { className: "answered" }, `${exchange.question.trim()} `, el("strong", {}, exchange.answer)),
  ]);
  past.replaceChildren(...exchanges);
  showStatus(status, game.status);
  const end = game.passages.at(-1)?.ending ?? "The end.";
  const last = !isReport ? end : game.printed.trim() === "" ? "This printed nothing." : "";
  const className = game.passages.length > 0 ? "asked" : "faint";
  const ending = game.error ? problem(game.error) : el("p", { className, hidden: !last }, last);
  const asked = game.question && [el("p", { className: "asked" }, game.question.text), controls(game.question, answer)];
  const cautions = warnings([...game.warnings, ...notices]);
  present.replaceChildren(...game.passages.map(passage), ...printed(game.printed), ...cautions, ...(asked ?? [ending]));
}

/** With a `seed`, every start is the same. `onShown` hears the seed of each report, and `null` for a game. */
export function gameView(
  engine: Engine,
  path: string,
  slot: Slot,
  seed: string | null,
  onShown: (seed: string | null) => void = () => {},
): HTMLElement {
  const stored = storedGame(slot);
  if (stored === "newer") return problem("This game was saved by a newer page, so it is left as it is.");
  const fresh = (used: string | null): Move => ({
    start: { seed: used ?? freshSeed() },
    answers: [],
    takesBack: false,
  });
  /** Until a stored game has been opened, it may hold any number of answers. */
  let hasAnswers = stored !== null;
  let saved = stored && "saved" in stored.start ? stored.start.saved.text : null;
  /** What the slot held when this view last looked. */
  let seen = storedText(slot);
  let [isRunning, report] = [false, ""];
  const { status, past, present } = gameScreen();
  const trouble = el("div");
  const mayLose = (question: string): boolean => !hasAnswers || confirm(`${question} This game will be lost.`);
  const playOn = (answers: string[], takesBack: boolean): unknown =>
    saved !== null && play({ start: savedAs(saved), answers, takesBack });
  const undo = button("Undo", () => playOn([], true));
  const restart = button("Restart", () => mayLose("Start again?") && play(fresh(seed)));
  const saver = button("Save to a file", () => download(path.replace(/(\.[^./]*)?$/, ".game"), saved ?? ""));
  const picker = el("input", { type: "file", hidden: true });
  picker.onchange = async (): Promise<void> => {
    const file = picker.files?.[0];
    if (!file) return;
    try {
      const start = { saved: { name: file.name, text: await file.text() } };
      await play({ start, answers: [], takesBack: false }, { accepts: () => mayLose(`Open ${file.name}?`) });
    } catch (reason) {
      trouble.replaceChildren(problem(reason));
    }
    picker.value = "";
  };

  function show(game: Game, notices: string[]): void {
    const isReport = seedOfReport(game) !== null;
    [reportBar.hidden, bar.hidden, report] = [!isReport, isReport, game.printed];
    tell(game, { status, past, present }, notices, (typed) => playOn([typed], false), isReport);
  }

  /** Says whether nothing is lost by leaving the page. */
  function keep(game: Game): boolean {
    const reportSeed = seedOfReport(game);
    [saved, hasAnswers] = [game.saved, game.answered > 0];
    if (reportSeed !== null) forgetGame(slot);
    const isKept = reportSeed !== null || storeGame(slot, game.saved, hasAnswers);
    seen = storedText(slot);
    onShown(reportSeed);
    return isKept;
  }

  /** The game in hand is replaced only if the move can be played, and `accepts` the outcome. */
  async function play(move: Move, { accepts, notice, excuse }: Manner = {}): Promise<void> {
    if (isRunning) return;
    isRunning = true;
    trouble.replaceChildren();
    try {
      const game = await engine.ask("play", { path, ...move });
      if (textFromOtherTab() === null && (accepts?.(game) ?? true)) {
        const isFirst = !present.hasChildNodes();
        const notices = [notice, !keep(game) && UNSTORED].filter((text) => typeof text === "string");
        show(game, notices);
        if (!isFirst && !bar.hidden)
          (present.querySelector<HTMLElement>("input, button") ?? restart).focus({ preventScroll: true });
        if (hasAnswers || (!isFirst && !bar.hidden)) present.scrollIntoView({ block: "start" });
      }
    } catch (reason) {
      trouble.replaceChildren(problem(excuse && !(reason instanceof Stopped) ? excuse : reason));
    }
    undo.disabled = !present.hasChildNodes() || !hasAnswers;
    saver.disabled = saved === null;
    isRunning = false;
    followOtherTab();
  }

  function textFromOtherTab(): string | null {
    const text = storedText(slot);
    return text === seen ? null : text;
  }

  /** A move in a tab that has fallen behind is dropped, since it answers a question that is past. */
  function followOtherTab(): void {
    const text = textFromOtherTab();
    if (text === null || isRunning) return;
    [seen, saved] = [text, text];
    play({ start: savedAs(text), answers: [], takesBack: false }, { notice: FOLLOWED });
  }

  function resume({ start, answers, isFromOtherEdition }: Progress): void {
    function accepts(game: Game): boolean {
      if (game.answered >= answers.length) return true;
      throw new Error(game.error ?? "The stored game's answers no longer fit the script, so it is left as it is.");
    }
    const manner = isFromOtherEdition ? { accepts, notice: CARRIED_ON, excuse: MISFIT } : { accepts };
    play({ start, answers, takesBack: false }, manner);
  }

  const opener = button("Open a saved game", () => picker.click());
  const files = el("div", { className: "row small" }, saver, opener, picker);
  const bar = el("div", { className: "head bar" }, el("div", { className: "row" }, undo, restart), files);
  const again = button("Roll again", () => play(fresh(null)), "chief");
  const reportBar = el(
    "div",
    { className: "row bar", hidden: true },
    again,
    copyButton("Copy", () => report),
  );
  const whole = el("div", { className: "game" }, reportBar, status, past, present, trouble, bar);
  takeOneTapAtATime(whole);
  addEventListener("storage", function follow(): void {
    if (whole.isConnected) followOtherTab();
    else removeEventListener("storage", follow);
  });
  saver.disabled = saved === null;
  if (stored) resume(stored);
  else play(fresh(seed));
  return whole;
}
