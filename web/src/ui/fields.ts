// A field for each parameter of a table. One with no default starts empty, since a guess would give a plausible wrong result.

import type { Parameter } from "../engine/protocol";
import { el } from "./dom";

/** Stands for any text that no table looks for. */
const OTHER = "anything else";

export interface Fields {
  elements: HTMLElement[];
  /** As far as the last one that has been filled in. A blank takes its default. */
  values: () => string[];
  /** The names of those that are blank and have no default. */
  missing: () => string[];
}

/** Its default, unless that has to be worked out. */
function firstValue(parameter: Parameter): string {
  const [, text, other] = /^(?:"([^"{\\]*)"|(-?[\d.]+|true|false))$/.exec(parameter.default ?? "") ?? [];
  return text ?? other ?? "";
}

function menu(parameter: Parameter, value: string): HTMLSelectElement {
  const others = parameter.hasNoOtherChoice ? [] : [OTHER];
  const choices = new Set([...(value === "" ? [""] : []), ...parameter.choices, value, ...others]);
  const blank = parameter.isOptional ? "as usual" : "choose…";
  const option = (choice: string): HTMLOptionElement =>
    el("option", { value: choice, selected: choice === value }, choice || blank);
  return el("select", { required: !parameter.isOptional }, ...[...choices].map(option));
}

/** There are none unless it is a number. */
export function endsOf(parameter: Parameter): [number, number] | null {
  const usual = Number.parseFloat(firstValue(parameter));
  const isNumber = String(usual) === parameter.default;
  const ends = [...(parameter.ends ?? []), ...(isNumber ? (usual === 0 ? [-10, 10] : [0, 20, usual]) : [])];
  if (ends.length === 0) return null;
  if (parameter.name === "hour") ends.push(0, 23);
  return [Math.floor(Math.min(...ends)), Math.ceil(Math.max(...ends))];
}

function input(parameter: Parameter, value: string): HTMLInputElement {
  const field = el("input", { value, required: !parameter.isOptional, placeholder: parameter.default ?? "", size: 6 });
  const ends = endsOf(parameter);
  if (ends === null) return field;
  // A phone's plain number pad may have no minus sign.
  return Object.assign(field, ends[0] < 0 ? { type: "number", step: "any" } : { inputMode: "decimal" });
}

function slider(parameter: Parameter, field: HTMLInputElement): HTMLInputElement | null {
  const ends = endsOf(parameter);
  if (ends === null) return null;
  const range = el("input", { type: "range", ariaLabel: `${parameter.name} slider` });
  const follow = (): void => {
    const value = Number.parseFloat(field.value || firstValue(parameter));
    const reach = Number.isFinite(value) ? [...ends, Math.round(value)] : ends;
    [range.min, range.max] = [String(Math.min(...reach)), String(Math.max(...reach))];
    range.value = String(Number.isFinite(value) ? value : ends[0]);
    range.classList.toggle("unset", !Number.isFinite(value));
  };
  range.oninput = (): void => {
    field.value = range.value;
    range.classList.remove("unset");
  };
  // Tapping an unset slider where it already stands changes nothing, and so tells no one.
  range.onclick = (): unknown => field.value === "" && range.dispatchEvent(new Event("input", { bubbles: true }));
  field.oninput = follow;
  follow();
  return range;
}

/** `given` has the values to start with, where they are known. */
export function fieldsFor(parameters: Parameter[], given: (string | undefined)[], hasSliders: boolean): Fields {
  const controls: (HTMLInputElement | HTMLSelectElement)[] = [];
  const elements = parameters.map((parameter, index) => {
    const value = given[index] ?? firstValue(parameter);
    const control = parameter.choices.length > 0 ? menu(parameter, value) : input(parameter, value);
    controls.push(control);
    const label = el("label", {}, el("span", {}, parameter.name), control);
    const slides = hasSliders && control instanceof HTMLInputElement;
    return el("div", { className: "field" }, label, slides && slider(parameter, control));
  });
  const isBlank = (index: number): boolean => !controls[index]?.value.trim();
  const values = (): string[] => {
    const all = controls.map((control) => control.value);
    return all.slice(0, all.findLastIndex((_, index) => !isBlank(index)) + 1);
  };
  const missing = (): string[] =>
    parameters.filter(({ isOptional }, index) => !isOptional && isBlank(index)).map(({ name }) => name);
  return { elements, values, missing };
}
