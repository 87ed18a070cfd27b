// What the user can set on a chart: what runs across, how far, what is drawn, and any names that have no other field.

import type { Parameter } from "../../engine/protocol";
import { el } from "../../ui/dom";
import { type Fields, fieldsFor } from "../../ui/fields";
import type { Ends, Values } from "./plan";

export class Controls {
  readonly element: HTMLElement;
  /** The ranges that the user has given, which a slider's no longer replace. */
  private readonly ranges = new Map<string, [string, string]>();
  private readonly typed: Values = new Map();
  private inputs: Parameter[] = [];
  private fields: Fields = fieldsFor([], [], false);
  private readonly onlyName = el("strong");
  private readonly names = el("select", { ariaLabel: "What runs across" });
  private readonly low = el("input", { type: "number" });
  private readonly high = el("input", { type: "number" });
  private readonly range = el("div", { className: "row", role: "group", ariaLabel: "The chart's range" });
  private readonly others = el("div", { className: "row" });
  private readonly drawn = el(
    "select",
    { ariaLabel: "What is drawn" },
    el("option", { value: "rows" }, "Each row"),
    el("option", { value: "results" }, "The results"),
  );

  constructor(onChanged: () => void) {
    this.range.append(this.onlyName, this.names, el("label", {}, "from", this.low), el("label", {}, "to", this.high));
    this.element = el("div", { className: "row controls" }, this.range, this.others, this.drawn);
    this.element.oninput = ({ target }: Event): void => {
      if (target === this.low || target === this.high)
        this.ranges.set(this.names.value, [this.low.value, this.high.value]);
      const values = this.fields.values();
      for (const [index, { name }] of this.inputs.entries()) this.typed.set(name, values[index] ?? "");
      onChanged();
    };
    this.clear();
  }

  clear(): void {
    this.ranges.clear();
    this.typed.clear();
    this.drawn.value = "rows";
    this.offerAxes([]);
    this.offerFields([]);
    this.offerRows(false);
  }

  isIdle(): boolean {
    return this.names.options.length === 0;
  }

  wantsRows(): boolean {
    return this.drawn.value === "rows";
  }

  offerRows(hasRows: boolean): void {
    this.drawn.hidden = !hasRows && this.wantsRows();
  }

  /** Gives the one that is chosen. */
  offerAxes(names: string[]): string | null {
    const chosen = this.names.value;
    if (names.join() !== [...this.names.options].map(({ value }) => value).join())
      this.names.replaceChildren(...names.map((value) => el("option", { value, selected: value === chosen }, value)));
    this.onlyName.textContent = this.names.value;
    [this.range.hidden, this.onlyName.hidden] = [names.length === 0, names.length > 1];
    this.names.hidden = !this.onlyName.hidden;
    return names.length > 0 ? this.names.value : null;
  }

  /** Gives the user's range for what runs across, or else this one. */
  offerRange(usual: Ends): Ends {
    const [low, high] = this.ranges.get(this.names.value) ?? [String(usual[0]), String(usual[1])];
    // Setting a field that is being typed in would lose a lone minus sign.
    if (this.low.value !== low) this.low.value = low;
    if (this.high.value !== high) this.high.value = high;
    return [this.low.valueAsNumber, this.high.valueAsNumber];
  }

  /** Gives what they hold. */
  offerFields(inputs: Parameter[]): Values {
    if (JSON.stringify(inputs) !== JSON.stringify(this.inputs)) {
      const typed = inputs.map(({ name }) => this.typed.get(name));
      [this.inputs, this.fields] = [inputs, fieldsFor(inputs, typed, false)];
      this.others.replaceChildren(...this.fields.elements);
    }
    const values = this.fields.values();
    return new Map(inputs.map(({ name }, index) => [name, values[index] ?? ""]));
  }
}
