// A field for each parameter of a table.

import type { Parameter } from "../engine/protocol";
import { el } from "./dom";

/** Stands for any text that no table looks for. */
const OTHER = "anything else";

export interface Fields {
  elements: HTMLElement[];
  /** As far as the last one that has been filled in. */
  values: () => string[];
}

function firstValue(parameter: Parameter): string {
  const written = parameter.default?.replace(/^"(.*)"$/, "$1");
  const isLiteral = written !== parameter.default || /^(-?[\d.]+|true|false)$/.test(written ?? "");
  if (written !== undefined) return isLiteral ? written : "";
  if (parameter.choices[0] !== undefined) return parameter.choices[0];
  return parameter.isOptional ? "0" : parameter.name === "hour" ? "12" : "1";
}

function menu(parameter: Parameter, value: string): HTMLSelectElement {
  const choices = new Set([...parameter.choices, value, ...(parameter.hasNoOtherChoice ? [] : [OTHER])]);
  const option = (choice: string): HTMLOptionElement =>
    el("option", { value: choice, selected: choice === value }, choice || "as usual");
  return el("select", {}, ...[...choices].map(option));
}

function slider(parameter: Parameter, field: HTMLInputElement): HTMLInputElement {
  const value = Number(field.value);
  const usual = parameter.name === "hour" ? [0, 23] : parameter.isOptional && value === 0 ? [-10, 10] : [0, 20];
  const [min, max] = [Math.min(...usual, value), Math.max(...usual, 2 * value - 1)];
  const range = el("input", {
    type: "range",
    min: String(min),
    max: String(max),
    ariaLabel: `${parameter.name} slider`,
  });
  range.value = field.value;
  range.oninput = (): void => {
    field.value = range.value;
  };
  field.oninput = (): void => {
    range.value = field.value;
  };
  return range;
}

/** `given` has the values to start with, where they are known. */
export function fieldsFor(parameters: Parameter[], given: string[], hasSliders: boolean): Fields {
  const controls: (HTMLInputElement | HTMLSelectElement)[] = [];
  const elements = parameters.map((parameter, index) => {
    const value = given[index] ?? firstValue(parameter);
    const control =
      parameter.choices.length > 0
        ? menu(parameter, value)
        : el("input", { value, required: !parameter.isOptional, placeholder: parameter.default ?? "", size: 6 });
    controls.push(control);
    const slides = hasSliders && control instanceof HTMLInputElement && /^-?\d+$/.test(value);
    const label = el("label", {}, el("span", {}, parameter.name), control);
    return el("div", { className: "field" }, label, slides && slider(parameter, control));
  });
  const values = (): string[] => {
    const all = controls.map((control) => control.value);
    return all.slice(0, all.findLastIndex((value) => value !== "") + 1);
  };
  return { elements, values };
}
