// What a chart is of: its tables and expressions, the name that runs across, and the points to work out.

import type { Charted, Item, Parameter } from "../../engine/protocol";
import { endsOf } from "../../ui/fields";

const MOST_STEPS = 100;
const FARTHEST = 1e9;
/** For a name of which nothing is known. */
const USUAL_ENDS: Ends = [0, 20];

export type Ends = [number, number];

/** A table or an expression on the chart. */
export interface Member extends Item {
  parameters: Parameter[];
  /** The names in a typed expression that have no value. */
  free: string[];
}

/** What was typed for each name. */
export type Values = Map<string, string>;

/** Each name that some member takes, once. */
export function inputsOf(members: Member[]): Parameter[] {
  const asParameter = (name: string): Parameter => ({
    name,
    isOptional: false,
    default: null,
    choices: [],
    hasNoOtherChoice: false,
    ends: USUAL_ENDS,
  });
  const all = members.flatMap(({ parameters, free }) => [...parameters, ...free.map(asParameter)]);
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

/** Those that could run across, with the ends of their sliders. */
export function axesOf(inputs: Parameter[]): Map<string, Ends> {
  const entries = inputs.flatMap((input): [string, Ends][] => {
    const ends = input.choices.length === 0 ? endsOf(input) : null;
    return ends ? [[input.name, ends]] : [];
  });
  return new Map(entries);
}

/** The names that a member cannot do without, and has no value for. */
export function lacking(members: Member[], values: Values): string[] {
  const needed = members.flatMap(({ parameters, free }) => [
    ...parameters.filter(({ isOptional }) => !isOptional).map(({ name }) => name),
    ...free,
  ]);
  return [...new Set(needed)].filter((name) => !values.get(name)?.trim());
}

/** Every whole number from one end to the other, or round ones if those are too many. There are none for a bad range. */
export function itemsOf([low, high]: Ends): number[] {
  if (![low, high].every((end) => Number.isInteger(end) && Math.abs(end) <= FARTHEST) || low >= high) return [];
  const least = Math.max(1, (high - low) / MOST_STEPS);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5].map((size) => size * magnitude).find((size) => size >= least) ?? 10 * magnitude;
  const items = [low];
  for (let item = (Math.floor(low / step) + 1) * step; item < high; item += step) items.push(item);
  return [...items, high];
}

/** With the fields that hold it still, as in `Encounter (terrain = road)`. */
export function titleOf({ title, parameters, free }: Member, values: Values, across: string | null): string {
  const names = [...parameters.map(({ name }) => name), ...free];
  const held = names.filter((name) => name !== across && values.get(name)?.trim());
  return held.length > 0 ? `${title} (${held.map((name) => `${name} = ${values.get(name)}`).join(", ")})` : title;
}

/** An expression is given every value, since it may read one as a property or as what is kept. */
export function charted({ entry, identity, parameters }: Member, values: Values): Charted {
  const isTyped = identity === null && parameters.length === 0;
  return {
    subject: { entry, identity, arguments: parameters.map(({ name }) => values.get(name) ?? "") },
    given: isTyped ? [...values].filter(([, typed]) => typed.trim() !== "") : [],
  };
}
