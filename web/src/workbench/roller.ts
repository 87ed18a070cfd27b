// The table in hand: its fields and buttons, its result, and the parts of that.

import type { Action, Item, Parameter, Rolled, Subject } from "../engine/protocol";
import { button, copyButton, el, form, lines, plainText, problem, warnings } from "../ui/dom";
import { type Fields, fieldsFor } from "../ui/fields";
import type { Campaign } from "./campaign";
import type { Helper } from "./helper";
import type { OddsView } from "./odds/view";
import { ask, reporting } from "./shell";

/** What a result was rolled from. */
export interface Source {
  item: Item;
  given: string[];
}

export interface Surroundings {
  campaign: Campaign;
  helper: Helper;
  odds: OddsView;
  /** By the number of each result that can be gone back to. */
  sources: Map<number, Source>;
  /** Puts that table in hand. */
  goBack: (source: Source) => Promise<Roller | null>;
}

export class Roller {
  readonly element: HTMLElement;
  private fields: Fields = fieldsFor([], [], true);
  private parameters: Parameter[] = [];
  private text = "";
  /** The result that is shown is in the log. */
  private isReal = false;
  /** Each counts up, so that an answer which comes too late is dropped. */
  private readonly asked = { result: 0 };
  private readonly heading = el("h2");
  private readonly controls = el("div", { className: "row" });
  private readonly result = el("div", { className: "result", ariaLive: "polite" });
  private readonly trouble = el("div", { className: "trouble" });
  private readonly parts = el("div", { className: "parts", role: "group", ariaLabel: "Reroll one part" });
  private readonly status = el("span", { className: "faint", role: "status" });
  private readonly deck = el("span", { className: "faint", role: "status" });
  private readonly keeper = button("Keep", () => reporting(() => this.keep()));

  constructor(
    public item: Item,
    private readonly around: Surroundings,
  ) {
    const act = (kind: "roll" | "deal" | "reshuffle") => () => this.act({ do: kind, subject: this.subject() });
    const dealer = Object.assign(button("Deal", act("deal")), { title: "Roll a row that has not come up yet" });
    const buttons = el("div", { className: "row" }, dealer, el("button", { className: "chief" }, "Roll"));
    const head = el("div", { className: "head" }, this.heading, buttons);
    const others = [
      copyButton("Copy", () => this.text),
      button("Undo", () => this.act({ do: "undo" })),
      button("Reshuffle", act("reshuffle")),
    ];
    const actions = el("div", { className: "row small" }, this.keeper, ...others, this.status, this.deck);
    this.element = form(act("roll"), "roller", head, this.controls, this.result, this.trouble, this.parts, actions);
    this.controls.oninput = (): void => {
      this.trouble.replaceChildren();
      this.chart();
      if (!this.isReal) this.preview();
    };
    this.keeper.disabled = true;
  }

  /** What was typed in a field stays for as long as there is a parameter of that name and default. */
  update(item: Item, parameters: Parameter[], given?: string[]): void {
    this.item = item;
    this.heading.textContent = item.title;
    this.trouble.replaceChildren();
    if (given || JSON.stringify(parameters) !== JSON.stringify(this.parameters)) {
      const namesOf = (all: Parameter[]): string => JSON.stringify(all.map((own) => [own.name, own.default]));
      const typed = namesOf(parameters) === namesOf(this.parameters) ? this.fields.values() : [];
      this.parameters = parameters;
      this.fields = fieldsFor(parameters, given ?? typed, true);
      this.controls.replaceChildren(...this.fields.elements);
    }
    this.chart();
  }

  /** A deck that is in use waits to be told, since a roll from the whole of it may give a row that is out. */
  async begin(action: "roll" | "deal"): Promise<void> {
    if (this.fields.missing().length > 0) return this.preview();
    if (action === "deal" || !(await this.count())) return this.act({ do: action, subject: this.subject() });
    if (!this.isReal) this.preview();
  }

  /** A roll that is not logged. */
  preview(): void {
    const [asked, missing] = [++this.asked.result, this.fields.missing()];
    if (missing.length > 0) {
      this.invite(`Fill in ${missing.join(" and ")}.`);
      return;
    }
    const isWanted = (): boolean => asked === this.asked.result && this.element.isConnected;
    const tryIt = async (): Promise<void> => {
      if (!isWanted()) return;
      const { campaign, helper } = this.around;
      const rolling = campaign
        .lendTo(helper.engine)
        .then(() => helper.engine.ask("roll", { subject: this.subject(), seed: null }));
      const result = await rolling.catch(problem);
      if (!isWanted()) return;
      if (result instanceof HTMLElement) return this.fail(result);
      this.show(result, false);
      this.status.textContent = "A trial, which is not logged.";
    };
    reporting(async () => {
      const isInUse = await this.count();
      if (!isWanted()) return;
      if (isInUse) this.invite("Deal the next row, or Roll from them all.");
      else this.around.helper.schedule("preview", tryIt, () => isWanted() && this.show(null, false));
    });
  }

  /** Follows a campaign that has changed elsewhere. */
  followCampaign(): void {
    this.chart();
    if (this.isReal) reporting(() => this.count());
    else this.preview();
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

  private chart(): void {
    const { parameters, fields } = this;
    if (this.element.isConnected)
      this.around.odds.follow({
        title: this.item.title,
        subject: this.subject(),
        parameters,
        missing: fields.missing(),
      });
  }

  private subject(): Subject {
    return { entry: this.item.entry, identity: this.item.identity, arguments: this.fields.values() };
  }

  private async act(action: Action): Promise<void> {
    const [source, rolls] = [{ item: this.item, given: this.fields.values() }, /^(roll|deal)$/.test(action.do)];
    if (rolls) this.asked.result++;
    this.trouble.replaceChildren();
    try {
      const { result, number, left, note } = await this.around.campaign.turn(action);
      if (action.do === "undo") return await this.followUndo(result, number, note);
      if (result) this.show(result, true);
      if (number !== null && !this.around.sources.has(number)) this.around.sources.set(number, source);
      this.status.textContent = action.do === "keep" ? `Kept as ${action.name}.` : note;
      if (action.do === "keep") this.chart();
      if (action.do === "deal" || action.do === "reshuffle") this.showLeft(left);
      if (action.do === "reshuffle" && !this.isReal) this.invite("Deal, or Roll.", note);
    } catch (reason) {
      if (rolls) this.fail(problem(reason));
      else this.trouble.replaceChildren(problem(reason));
    }
  }

  /** The result that is last again is shown under its own table. */
  private async followUndo(result: Rolled | null, number: number | null, note: string | null): Promise<void> {
    const source = number === null ? undefined : this.around.sources.get(number);
    const owner = source ? await this.around.goBack(source) : null;
    const roller = owner ?? this;
    roller.asked.result++;
    roller.show(owner && result, true);
    roller.status.textContent = note;
    roller.chart();
    await roller.count();
  }

  private invite(words: string, note: string | null = null): void {
    this.show(null, false);
    this.result.append(el("p", { className: "faint" }, words));
    this.status.textContent = note;
  }

  private fail(line: HTMLElement): void {
    this.show(null, false);
    this.trouble.replaceChildren(line);
  }

  private show(result: Rolled | null, isReal: boolean): void {
    this.isReal = result !== null && isReal;
    this.keeper.disabled = !this.isReal;
    this.text = result ? result.printed + plainText(result.lines) : "";
    this.status.textContent = "";
    this.trouble.replaceChildren();
    const shown = result
      ? [result.printed && el("pre", {}, result.printed), lines(result.lines), ...warnings(result.warnings)]
      : [];
    this.result.replaceChildren(...shown);
    const parts = (result?.parts ?? []).map((part, index) => {
      const reroll = async (): Promise<void> => {
        await this.act({ do: "reroll", part: index + 1 });
        this.parts.querySelectorAll("button")[index]?.focus();
      };
      const properties = { type: "button" as const, onclick: reroll, ariaLabel: `Reroll ${part.name}: ${part.text}` };
      return el("button", properties, el("small", {}, `↻ ${part.name}`), el("span", {}, part.text));
    });
    // Rerolling the only part is just another roll.
    this.parts.replaceChildren(...(parts.length > 1 ? parts : []));
  }

  private async keep(): Promise<void> {
    const name = el("input", { required: true, autocapitalize: "off", placeholder: "the-mayor" });
    if (!(await ask("Keep this result", ["Keep"], [el("label", {}, "Its name", name)]))) return;
    const chosen = name.value.trim().replace(/\s+/g, "-");
    const isTaken = (await this.around.campaign.turn({ do: "nothing" })).kept.some((kept) => kept.name === chosen);
    if (!isTaken || confirm(`Replace what is kept as ${chosen}?`)) await this.act({ do: "keep", name: chosen });
  }
}
