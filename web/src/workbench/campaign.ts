// Kept values, dealt rows and the log, which are the text of a campaign file.

import { type Engine, freshSeed } from "../engine/client";
import type { Action, Kept, Tracker, Turn } from "../engine/protocol";
import { button, byId, copyButton, download, el, lines, markup, plainText } from "../ui/dom";
import { askForLastingStorage } from "../ui/lasting";
import type { CampaignText } from "./files/campaign-text";
import { notify, reporting } from "./shell";
import { changer, redraw, stepper } from "./table/trackers";

function now(): { date: string; time: string } {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString();
  return { date: local.slice(0, 10), time: local.slice(11, 16) };
}

/** A turn that stops at a question is taken again, with the same seed and one more answer. */
export interface Attempt {
  seed: string;
  answers: string[];
}

function fresh(): Attempt {
  return { seed: freshSeed(), answers: [] };
}

export class Campaign {
  trackers: Tracker[] = [];
  /** It differs whenever a tracker or a kept value does. */
  standing = "";
  /** Of the result that can be kept or rolled again. */
  lastNumber: number | null = null;
  onTurn = (): void => {};
  /** Hears of a change that the table in hand did not make. */
  onReplaced = (): void => {};
  private hasEntries = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly engine: Engine,
    private readonly text: CampaignText,
  ) {
    const input = byId<HTMLInputElement>("campaign-input");
    byId("download-campaign").onclick = (): Promise<void> =>
      reporting(async () => download("campaign.md", await this.text.read()));
    byId("open-campaign").onclick = (): void => input.click();
    input.onchange = async (): Promise<void> => {
      await reporting(async () => this.open(input.files?.[0]));
      input.value = "";
    };
    text.onChanged = (): Promise<void> => reporting(() => this.turn({ do: "nothing" }).then(this.onReplaced));
  }

  /** Each turn starts from the text that the last one left, here or in another tab. */
  turn(action: Action, attempt: Attempt = fresh(), opened?: string): Promise<Turn> {
    const take = async (): Promise<Turn> => {
      const stored = await this.text.read();
      const turn = await this.engine.ask("turn", { action, campaign: opened ?? stored, ...now(), ...attempt });
      if (turn.campaign !== stored && !(await this.text.replace(stored, turn.campaign))) return take();
      this.show(turn);
      return turn;
    };
    const turn = this.queue.then(take, take);
    this.queue = turn;
    return turn;
  }

  /** Lets another engine's odds and trials use what is kept. */
  async lendTo(engine: Engine): Promise<void> {
    await this.tryOn(engine, { do: "nothing" }, fresh());
  }

  /** A turn that leaves the campaign as it is. */
  async tryOn(engine: Engine, action: Action, attempt: Attempt): Promise<Turn> {
    return engine.ask("turn", { action, campaign: await this.text.read(), ...now(), ...attempt });
  }

  private async open(file: File | undefined): Promise<void> {
    if (!file) return;
    const text = new TextDecoder("utf-8", { fatal: true });
    const opened = await file
      .arrayBuffer()
      .then((bytes) => text.decode(bytes))
      .catch(() => null);
    if (opened === null) throw new Error(`${file.name} is not UTF-8. Save it as UTF-8, and open it again.`);
    const question = "Replace the log and the kept values? Download them first if you want them.";
    if (!this.hasEntries || confirm(question))
      await this.turn({ do: "nothing" }, fresh(), opened).then(this.onReplaced);
  }

  private card({ name, lines: value, isNumber }: Kept): HTMLElement {
    const remove = async (): Promise<void> => {
      await this.turn({ do: "forget", name }).then(this.onReplaced);
      notify(`Removed ${name}. Undo brings it back.`);
    };
    const remover = Object.assign(
      button("Remove", () => reporting(remove)),
      { ariaLabel: `Remove ${name}` },
    );
    const copier = copyButton("Copy", () => plainText(value));
    const buttons = el("div", { className: "row" }, copier, remover);
    const head = el("div", { className: "head small" }, el("h3", {}, name), buttons);
    return el(
      "div",
      { className: "card" },
      head,
      isNumber ? stepper(name, lines(value), changer(this, name)) : lines(value),
    );
  }

  private show({ kept, log, trackers, number }: Turn): void {
    const standing = JSON.stringify([kept, trackers]);
    this.hasEntries = kept.length + log.length > 0;
    if (this.hasEntries) askForLastingStorage();
    const none = el("p", { className: "faint" }, "Keep a result, and it stays here under a name.");
    if (standing !== this.standing)
      redraw(byId("kept"), kept.length > 0 ? kept.map((value) => this.card(value)) : [none]);
    byId("log").replaceChildren(...log.map((line) => el("li", {}, markup(line))));
    [this.trackers, this.standing, this.lastNumber] = [trackers, standing, number];
    this.onTurn();
  }
}
