// The table, move or page in hand: its fields, its buttons and its result.

import { freshSeed } from "../../engine/client";
import type { Action, Item, Parameter, Subject, Turn } from "../../engine/protocol";
import { button, copyButton, el, form, problem } from "../../ui/dom";
import { type Fields, fieldsFor } from "../../ui/fields";
import type { Attempt, Campaign } from "../campaign";
import type { Helper } from "../helper";
import type { OddsView } from "../odds/view";
import { ask, reporting } from "../shell";
import type { Pins } from "./pins";
import { ResultView, textOf } from "./result";

/** What a result was rolled from. */
export interface Source {
  item: Item;
  given: string[];
}

export interface Surroundings {
  campaign: Campaign;
  helper: Helper;
  odds: OddsView;
  pins: Pins;
  /** By the number of each result that can be gone back to. */
  sources: Map<number, Source>;
  /** Puts that table in hand. */
  goBack: (source: Source) => Promise<Roller | null>;
  titleOf: (name: string) => string | undefined;
}

export class Roller {
  readonly element: HTMLElement;
  private fields: Fields = fieldsFor([], [], true);
  private parameters: Parameter[] = [];
  /** The turn that is shown, if it is in the log. */
  private real: Turn | null = null;
  private text = "";
  /** It counts up, so that a trial which comes too late is dropped. */
  private asked = 0;
  private readonly heading = el("h2");
  private readonly controls = el("div", { className: "row" });
  private readonly result = new ResultView();
  private readonly trouble = el("div", { className: "trouble" });
  private readonly status = el("span", { className: "faint", role: "status" });
  private readonly deck = el("span", { className: "faint", role: "status" });
  private readonly keeper = button("Keep", () => reporting(() => this.keep()));
  private readonly pin = button("Pin", () => reporting(() => this.togglePin()));

  constructor(
    public item: Item,
    private readonly around: Surroundings,
  ) {
    const act = (kind: "roll" | "deal" | "reshuffle") => () => this.act({ do: kind, subject: this.subject() });
    const dealer = Object.assign(button("Deal", act("deal")), { title: "Roll a row that has not come up yet" });
    const shuffler = button("Reshuffle", act("reshuffle"));
    dealer.hidden = shuffler.hidden =
      /^(page|move):/.test(item.identity ?? "") || ("isSection" in item && item.isSection === true);
    const buttons = el("div", { className: "row" }, dealer, el("button", { className: "chief" }, "Roll"));
    const head = el("div", { className: "head" }, this.heading, buttons);
    const others = [copyButton("Copy", () => this.text), button("Undo", () => this.act({ do: "undo" })), shuffler];
    const actions = el("div", { className: "row small" }, this.keeper, ...others, this.pin, this.status, this.deck);
    const asking = form(act("roll"), "roller", head, this.controls);
    this.element = el(
      "div",
      { className: "roller" },
      asking,
      this.result.element,
      this.trouble,
      this.result.parts,
      actions,
    );
    this.controls.oninput = (): void => {
      this.trouble.replaceChildren();
      this.chart();
      if (!this.real) this.preview();
    };
    this.keeper.disabled = true;
  }

  /** What was typed in a field stays for as long as there is a parameter of that name and default. */
  update(item: Item, parameters: Parameter[], given?: string[]): void {
    this.item = item;
    this.heading.textContent = item.title;
    this.pin.ariaPressed = String(this.around.pins.has(item));
    this.trouble.replaceChildren();
    this.setParameters(parameters, given);
  }

  /** A deck that is in use waits to be told, since a roll from the whole of it may give a row that is out. */
  async begin(action: "roll" | "deal"): Promise<void> {
    if (this.fields.missing().length > 0) return this.preview();
    if (action === "deal" || !(await this.count())) await this.act({ do: action, subject: this.subject() });
    else if (!this.real) this.preview();
  }

  /** A roll that is not logged. */
  preview(): void {
    const [asked, missing] = [++this.asked, this.fields.missing()];
    if (missing.length > 0) {
      this.invite(`Fill in ${missing.join(" and ")}.`);
      return;
    }
    const isWanted = (): boolean => asked === this.asked && this.element.isConnected;
    const tryIt = async (): Promise<void> => {
      if (!isWanted()) return;
      const { campaign, helper } = this.around;
      const [action, attempt]: [Action, Attempt] = [
        { do: "roll", subject: this.subject() },
        { seed: freshSeed(), answers: [] },
      ];
      const turn = await campaign.tryOn(helper.engine, action, attempt).catch(problem);
      if (isWanted() && turn instanceof HTMLElement) await this.fail(turn);
      else if (isWanted() && !(turn instanceof HTMLElement)) this.showTrial(turn, action, attempt);
    };
    reporting(async () => {
      const isInUse = await this.count();
      if (!isWanted()) return;
      if (isInUse) this.invite("Deal the next row, or Roll from them all.");
      else this.around.helper.schedule("preview", tryIt, () => isWanted() && this.clear());
    });
  }

  /** Follows a campaign that has changed elsewhere. */
  followCampaign(): void {
    reporting(async () => {
      await this.followTrackers();
      if (!this.real) return this.preview();
      await this.count();
      if (this.real?.number === this.around.campaign.lastNumber) return;
      if (this.real) this.result.show(this.real, { answer: () => {}, act: null, titleOf: this.around.titleOf });
      this.keeper.disabled = true;
    });
  }

  /** A field that starts from a tracker starts from what that is now. */
  private async followTrackers(): Promise<void> {
    const subjects = [{ ...this.subject(), arguments: [] }];
    const [parameters = []] = await this.around.campaign.engine.ask("parameters", { subjects });
    this.setParameters(parameters);
  }

  private setParameters(parameters: Parameter[], given?: string[]): void {
    if (given || JSON.stringify(parameters) !== JSON.stringify(this.parameters)) {
      const keyOf = ({ name, default: usual }: Parameter): string => JSON.stringify([name, usual]);
      const typed = new Map(this.fields.values().map((value, at) => [keyOf(this.parameters[at] as Parameter), value]));
      this.parameters = parameters;
      this.fields = fieldsFor(parameters, given ?? parameters.map((own) => typed.get(keyOf(own))), true);
      this.controls.replaceChildren(...this.fields.elements);
    }
    this.chart();
  }

  /** Says whether any row is out. */
  private async count(): Promise<boolean> {
    const { left } = await this.around.campaign.turn({ do: "count", subject: this.subject() });
    this.showLeft(left);
    return left !== null;
  }

  private showLeft(left: number | null): void {
    this.deck.textContent = left === null ? "" : `${left} left to deal.`;
  }

  /** A whole page seldom comes out the same twice, so its odds would say nothing. */
  private chart(): void {
    const { parameters, fields, item } = this;
    if (this.element.isConnected && !item.identity?.startsWith("page:"))
      this.around.odds.follow({ title: item.title, subject: this.subject(), parameters, missing: fields.missing() });
  }

  private subject(): Subject {
    return { entry: this.item.entry, identity: this.item.identity, arguments: this.fields.values() };
  }

  /** Gives the turn, if it was taken. */
  private async act(action: Action, attempt: Attempt = { seed: freshSeed(), answers: [] }): Promise<Turn | null> {
    const { campaign, sources } = this.around;
    const [source, rolls] = [{ item: this.item, given: this.fields.values() }, /^(roll|deal)$/.test(action.do)];
    if (rolls) this.asked++;
    this.trouble.replaceChildren();
    try {
      const standing = campaign.standing;
      const turn = await campaign.turn(action, attempt);
      const { result, question, number, left, note } = turn;
      if (action.do === "undo") return await this.followUndo(turn);
      if (result || question) this.showReal(turn, action, attempt);
      else if (rolls) this.clear();
      if (number !== null && !sources.has(number)) sources.set(number, source);
      this.status.textContent = action.do === "keep" ? `Kept as ${action.name}.` : note;
      if (action.do === "deal" || action.do === "reshuffle") this.showLeft(left);
      if (action.do === "reshuffle" && !this.real) this.invite("Deal, or Roll.", note);
      if (campaign.standing !== standing) await this.followTrackers();
      return turn;
    } catch (reason) {
      if (rolls) await this.fail(problem(reason));
      else this.trouble.replaceChildren(problem(reason));
      return null;
    }
  }

  /** The result that is last again is shown under its own table. */
  private async followUndo(turn: Turn): Promise<null> {
    const source = turn.number === null ? undefined : this.around.sources.get(turn.number);
    const owner = source ? await this.around.goBack(source) : null;
    const roller = owner ?? this;
    roller.asked++;
    if (owner && turn.result) owner.showReal(turn, { do: "nothing" }, { seed: "", answers: [] });
    else roller.clear();
    roller.status.textContent = turn.note;
    await roller.followTrackers();
    await roller.count();
    return null;
  }

  private showReal(turn: Turn, action: Action, attempt: Attempt): void {
    this.show(turn, action, attempt, (next) => this.act(next));
    this.real = turn;
    this.keeper.disabled = turn.result === null;
    this.result.focus(null);
  }

  /** A tap on its words makes it real first: the same seed gives the same result. */
  private showTrial(turn: Turn, action: Action, attempt: Attempt): void {
    this.show(turn, action, attempt, async (next) => {
      const { result } = (await this.act(action, attempt)) ?? {};
      if (result && turn.result && textOf(result) === textOf(turn.result)) await this.act(next);
    });
    this.status.textContent = "A trial, which is not logged.";
  }

  private show(turn: Turn, action: Action, { seed, answers }: Attempt, tap: (next: Action) => Promise<unknown>): void {
    let isBusy = false;
    // A second tap would be aimed at words that are about to go.
    const once = async (work: () => Promise<unknown>): Promise<void> => {
      if (isBusy) return;
      isBusy = true;
      await work();
      isBusy = false;
    };
    this.clear();
    this.text = turn.result ? textOf(turn.result) : "";
    this.result.show(turn, {
      answer: (typed) => once(() => this.act(action, { seed, answers: [...answers, typed] })),
      act: (next) => once(() => tap(next)),
      titleOf: this.around.titleOf,
    });
  }

  private invite(words: string, note: string | null = null): void {
    this.clear(el("p", { className: "faint" }, words));
    this.status.textContent = note;
  }

  /** Dice with a name that has no value, as in `d20 >= ac`, are there for their chart. */
  private async fail(line: HTMLElement): Promise<void> {
    const [{ entry, identity }, { asked }] = [this.item, this];
    const hasDice = identity === null && /(^|[^\p{L}])d[\d%]/u.test(entry);
    const free = hasDice && !line.hidden ? await this.around.campaign.engine.ask("freeNames", { entry }) : [];
    if (asked !== this.asked) return;
    if (free.length > 0)
      return this.clear(
        el("p", { className: "faint charted" }, `To roll this, put a number in place of ${free.join(" and ")}.`),
      );
    this.clear();
    this.trouble.replaceChildren(line);
  }

  private clear(...nodes: Node[]): void {
    [this.real, this.text, this.keeper.disabled, this.status.textContent] = [null, "", true, ""];
    this.trouble.replaceChildren();
    this.result.clear(...nodes);
  }

  private async togglePin(): Promise<void> {
    await this.around.pins.toggle(this.item);
    this.pin.ariaPressed = String(this.around.pins.has(this.item));
  }

  private async keep(): Promise<void> {
    const name = el("input", { required: true, autocapitalize: "off", placeholder: "the-mayor" });
    if (!(await ask("Keep this result", ["Keep"], [el("label", {}, "Its name", name)]))) return;
    const chosen = name.value.trim().replace(/\s+/g, "-");
    const { kept, trackers } = await this.around.campaign.turn({ do: "nothing" });
    const isTaken = [...kept, ...trackers].some((own) => own.name === chosen);
    if (!isTaken || confirm(`Replace what is kept as ${chosen}?`)) await this.act({ do: "keep", name: chosen });
  }
}
