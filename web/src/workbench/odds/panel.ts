// The chart under what is in hand: a line for each value of a parameter, or else several things side by side.

import type { Charted, Plotted } from "../../engine/protocol";
import { Stopped } from "../../engine/stopped";
import { button, byId, el, sentence } from "../../ui/dom";
import type { Campaign } from "../campaign";
import type { Helper } from "../helper";
import { Controls } from "./controls";
import { Figure } from "./figure";
import { Others } from "./others";
import { axesOf, charted, type Ends, inputsOf, itemsOf, lacking, type Member, titleOf, type Values } from "./plan";
import { ChartWorker, type Turn } from "./turns";
import type { InHand } from "./view";

/** A narrower change of width is not worth drawing again. */
const SLACK_PX = 20;

export class ChartPanel {
  private inHand: InHand | null = null;
  private drawnWidth: number | null = null;
  private readonly element = el("section", { id: "chart", ariaLabel: "Chart", hidden: true });
  private readonly reason = el("p", { className: "faint" });
  private readonly controls = new Controls(() => this.redraw());
  private readonly figure = new Figure();
  private readonly others: Others;
  private readonly worker: ChartWorker;

  constructor(helper: Helper, campaign: Campaign) {
    this.worker = new ChartWorker(helper, campaign);
    this.others = new Others(helper.engine, () => this.redraw());
    const actions = el("div", { className: "head small" }, this.others.form, this.figure.downloader);
    this.element.append(this.reason, this.controls.element, this.figure.element, this.others.list, actions);
    byId("odds").after(this.element);
    this.clear();
    new ResizeObserver(() => {
      if (this.drawnWidth !== null && Math.abs(this.element.clientWidth - this.drawnWidth) > SLACK_PX) this.redraw();
    }).observe(this.element);
  }

  clear(): void {
    [this.inHand, this.drawnWidth] = [null, null];
    this.element.hidden = true;
    this.worker.cancel();
    this.worker.forget();
    this.controls.clear();
    this.others.clear();
    this.reason.replaceChildren();
    this.figure.showWords();
  }

  follow(inHand: InHand): void {
    // If no field has changed, something else has: a file, a tracker or what is kept.
    const fieldsOf = (own: InHand | null): string => JSON.stringify(own?.subject.arguments);
    if (fieldsOf(inHand) === fieldsOf(this.inHand)) this.worker.forget();
    this.inHand = inHand;
    this.element.hidden = false;
    this.redraw();
  }

  private redraw(): void {
    const { inHand } = this;
    if (inHand === null) return;
    this.drawnWidth = null;
    this.figure.expect();
    this.worker.start(
      (turn) => this.draw(inHand, turn),
      (reason) => this.fail(reason),
    );
  }

  private fail(reason: unknown): void {
    if (reason instanceof Error && !(reason instanceof Stopped))
      this.figure.showWords(...sentence(`No chart: ${reason.message}`));
    else if (this.controls.isIdle() && this.others.items.length === 0) this.figure.showWords();
    else
      this.figure.showWords(
        "The chart was not worked out. ",
        button("Try again", () => this.redraw()),
      );
  }

  private async draw({ title, subject, parameters }: InHand, turn: Turn): Promise<void> {
    const members = [await turn.member({ ...subject, title }, parameters)];
    for (const other of this.others.items) members.push(await turn.member(other));
    if (!turn.isWanted()) return;
    const inputs = inputsOf(members);
    const axes = axesOf(inputs);
    const across = this.controls.offerAxes([...axes.keys()]);
    const isFree = across !== null && members[0]?.free.includes(across);
    this.reason.replaceChildren(
      ...(isFree ? [el("code", {}, across), " has no value to roll with, so here it takes each in turn."] : []),
    );
    const hasNoField = (name: string): boolean => name !== across && parameters.every((own) => own.name !== name);
    const values = this.controls.offerFields(inputs.filter(({ name }) => hasNoField(name)));
    for (const [index, { name }] of parameters.entries()) values.set(name, subject.arguments[index] ?? "");
    const missing = lacking(members, values).filter((name) => name !== across);
    const ends = across === null ? undefined : axes.get(across);
    const present = Number(values.get(across ?? "")?.trim() || Number.NaN);
    const reach = [...(ends ?? []), ...(Number.isFinite(present) ? [present] : [])];
    const range = ends && this.controls.offerRange([Math.floor(Math.min(...reach)), Math.ceil(Math.max(...reach))]);
    if (across === null && members.length === 1) {
      this.controls.clear();
      this.figure.showWords();
    } else if (missing.length > 0) this.figure.showWords(`Fill in ${missing.join(" and ")} to see the chart.`);
    else if (across !== null && range) await this.drawLines(members, values, { across, range, present }, turn);
    else await this.drawBars(members, values, turn);
  }

  private async drawLines(
    members: Member[],
    values: Values,
    { across, range, present }: { across: string; range: Ends; present: number },
    turn: Turn,
  ): Promise<void> {
    const [items, rows] = [itemsOf(range).map(String), this.controls.wantsRows()];
    if (items.length === 0) return this.figure.showWords("Give two whole numbers for the range, the lower one first.");
    const series: Plotted[] = [];
    for (const member of members) {
      const points: string[] = [];
      for (const item of items) {
        const point = turn.point({ charted: charted(member, new Map(values).set(across, item)), rows });
        const onPaused = (reason: unknown): never => {
          if (turn.isWanted())
            this.figure.showProgress(series.length * items.length + points.length, members.length * items.length);
          throw reason;
        };
        points.push(await point.catch(onPaused));
      }
      series.push({ title: titleOf(member, values, across), points });
    }
    const [width, marked] = [this.element.clientWidth, Number.isFinite(present) ? present : null];
    const drawing = await turn.engine.ask("draw", { name: across, items, series, width, present: marked });
    if (!turn.isWanted()) return;
    this.drawnWidth = width;
    this.controls.offerRows(drawing.hasRows);
    this.figure.showLines(drawing, across, items);
  }

  private async drawBars(members: Member[], values: Values, turn: Turn): Promise<void> {
    const titled = members.map((own): [string, Charted] => [titleOf(own, values, null), charted(own, values)]);
    const comparison = await turn.engine.ask("compare", { titled, rows: this.controls.wantsRows() });
    if (!turn.isWanted()) return;
    this.controls.offerRows(comparison.hasRows);
    this.figure.showBars(
      comparison,
      titled.map(([title]) => title),
    );
  }
}
