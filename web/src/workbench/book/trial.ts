// A game from the middle of a book. It is only a seed and some answers in this view, and is never stored or saved.

import { type Engine, freshSeed } from "../../engine/client";
import type { BookTracker, Game } from "../../engine/protocol";
import { Stopped } from "../../engine/stopped";
import { button, el, form, problem, warnings } from "../../ui/dom";
import { gameScreen, takeOneTapAtATime, tell } from "../../ui/game";
import type { Section } from "./sections";

const SLOW_MS = 1000;
const SKIPPED = "If a section that this trial skipped would have set it, give it a value under “Set the trackers”.";
const WENT_BACK = "Your edit changed the choices, so the trial has gone back to where they differ.";

interface Answer {
  typed: string;
  /** As the game showed it. */
  label: string;
}

export class Trial {
  private readonly engine: Engine;
  private readonly screen = gameScreen();
  private readonly title = el("h3", { tabIndex: -1 });
  private readonly start = el("p", { className: "faint" });
  private readonly fields = el("div", { className: "fields" });
  private readonly setter = el(
    "details",
    {},
    el("summary", {}, "Set the trackers"),
    form(() => this.restart(), "small", this.fields, el("button", {}, "Play with these")),
  );
  private readonly trouble = el("div");
  private readonly undo = button("Undo", () => this.play(this.answers.slice(0, -1)));
  private readonly stopper = button("Stop", () => this.engine.stop());
  private readonly game = el("div", { className: "game" }, ...Object.values(this.screen), this.trouble);
  readonly element = el(
    "section",
    { className: "book-trial", ariaLabel: "Trial" },
    el(
      "div",
      { className: "head small" },
      this.title,
      el(
        "div",
        { className: "row" },
        this.stopper,
        this.undo,
        button("Start again", () => this.restart()),
      ),
    ),
    el("div", { className: "pages" }, this.start, this.setter, this.game),
  );
  private from: { path: string; section: string } | null = null;
  private trackers: BookTracker[] = [];
  /** By name, what the writer has put in place of a tracker's start. */
  private readonly changed = new Map<string, string>();
  private settings: string[] = [];
  private seed = "";
  private answers: Answer[] = [];
  /** The text has changed since the answers were given. */
  private isBehind = false;
  /** It counts up, so that a game which comes too late is dropped. */
  private asked = 0;

  constructor(private readonly main: Engine) {
    this.engine = main.twin();
    takeOneTapAtATime(this.game);
  }

  hasBegun(): boolean {
    return this.from !== null;
  }

  begin(path: string, { key, title }: Section): void {
    this.from = { path, section: key };
    this.title.textContent = `Trial from “${title}”`;
    for (const part of Object.values(this.screen)) part.replaceChildren();
    this.title.focus();
    this.restart();
  }

  end(): void {
    this.abandon();
    [this.from, this.trackers] = [null, []];
    this.changed.clear();
    this.fields.replaceChildren();
  }

  /** Until `follow`, the choices that are shown may not be the book's. */
  expect(): void {
    this.isBehind = true;
  }

  /** Gives the same answers to the book as it is now. */
  follow(trackers: BookTracker[], isShown: boolean): void {
    if (JSON.stringify(trackers) !== JSON.stringify(this.trackers)) {
      this.trackers = trackers;
      this.fields.replaceChildren(...trackers.map((tracker) => this.field(tracker)));
    }
    this.setter.hidden = trackers.length === 0;
    this.settings = this.settings.filter((setting) => trackers.some(({ name }) => setting.startsWith(`${name}=`)));
    if (isShown && this.isBehind) this.play(this.answers, false);
  }

  private field({ name, start }: BookTracker): HTMLElement {
    const [isThing, known] = [start === "true" || start === "false", this.changed.get(name)];
    const input = isThing
      ? el("input", { type: "checkbox", checked: (known ?? start) === "true" })
      : el("input", { value: known ?? "", placeholder: start ?? "", autocomplete: "off" });
    input.oninput = (): void => {
      const value = isThing ? String(input.checked) : input.value.trim();
      if (value === "" || value === start) this.changed.delete(name);
      else this.changed.set(name, value);
    };
    return el("label", {}, input, name.replaceAll("-", " "));
  }

  private restart(): void {
    const set = [...this.changed].filter(([name]) => this.trackers.some((tracker) => tracker.name === name));
    [this.settings, this.seed, this.answers] = [set.map((setting) => setting.join("=")), freshSeed(), []];
    this.setter.open = false;
    this.play([]);
  }

  private abandon(): void {
    this.asked++;
    if (this.engine.isBusy()) this.engine.stop();
  }

  private async play(wanted: Answer[], takesFocus = true): Promise<void> {
    if (!this.from) return;
    this.abandon();
    const [asked, wasBehind, request] = [
      this.asked,
      this.isBehind,
      { ...this.from, settings: this.settings, seed: this.seed },
    ];
    const replay = (answers: Answer[]): Promise<Game> =>
      this.engine.ask("trial", { ...request, answers: answers.map(({ typed }) => typed) });
    const slow = setTimeout(() => {
      if (asked === this.asked) this.stopper.hidden = false;
    }, SLOW_MS);
    [this.stopper.hidden, this.isBehind] = [true, false];
    this.engine.loadAs(this.main);
    try {
      let game = await replay(wanted);
      // A choice's number may now be that of another.
      const differs = ({ label }: Answer, at: number): boolean => game.exchanges[at]?.answer !== label;
      const misfit = wasBehind ? wanted.findIndex(differs) : -1;
      const answers = misfit < 0 ? wanted : wanted.slice(0, misfit);
      if (misfit >= 0) game = await replay(answers);
      if (asked === this.asked) this.show(game, answers, misfit < 0 ? [] : [WENT_BACK], takesFocus);
    } catch (reason) {
      this.isBehind ||= wasBehind;
      if (asked === this.asked) this.fail(reason instanceof Stopped ? "Stopped." : reason);
    }
    clearTimeout(slow);
    if (asked === this.asked) this.stopper.hidden = true;
  }

  private fail(reason: unknown): void {
    for (const part of Object.values(this.screen)) part.replaceChildren();
    this.trouble.replaceChildren(problem(reason));
  }

  private show(game: Game, answers: Answer[], notices: string[], takesFocus: boolean): void {
    const said = this.settings.map((setting) => {
      const [name = "", ...value] = setting.split("=");
      const words = name.replaceAll("-", " ");
      return { true: words, false: `no ${words}` }[value.join("=")] ?? `${words} ${value.join("=")}`;
    });
    const but = said.length > 0 ? `, but with ${said.join(", ")}` : "";
    this.start.textContent = `The trackers are as the book starts them${but}. A trial is not saved.`;
    [this.answers, this.undo.disabled] = [answers, answers.length === 0];
    const isUnset = game.error?.includes("is used before it is set") ?? false;
    this.trouble.replaceChildren(...warnings(isUnset ? [SKIPPED] : []));
    if (isUnset) this.setter.open = true;
    tell(game, this.screen, notices, (typed) => {
      const label = game.question?.options.find(([own]) => own === typed)?.[1] ?? typed;
      if (!this.engine.isBusy()) this.play([...answers, { typed, label }]);
    });
    if (!takesFocus) return;
    (this.screen.present.querySelector<HTMLElement>("input, button") ?? this.title).focus({ preventScroll: true });
    (answers.length > 0 ? this.screen.present : this.start).scrollIntoView({ block: "start" });
  }
}
