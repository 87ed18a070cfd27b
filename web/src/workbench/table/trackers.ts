// The trackers of the pages in play, and the controls that change them.

import type { How, Item, Tracker } from "../../engine/protocol";
import { button, byId, el, form } from "../../ui/dom";
import type { Campaign } from "../campaign";
import { reporting } from "../shell";
import { happen } from "./happening";

type Change = (how: How, value: string) => Promise<void>;

function labelled(label: string, ariaLabel: string, act: () => unknown): HTMLElement {
  return Object.assign(button(label, act), { ariaLabel });
}

export function changer(campaign: Campaign, name: string): Change {
  return (how, value) => reporting(() => happen(campaign, { do: "change", name, how, value }));
}

export function stepper(label: string, middle: HTMLElement, change: Change): HTMLElement {
  const less = labelled("−", `Take 1 from ${label}`, () => change("take", "1"));
  return el(
    "div",
    { className: "stepper small" },
    less,
    middle,
    labelled("+", `Add 1 to ${label}`, () => change("add", "1")),
  );
}

/** Draws these in place of what is there, and leaves the keyboard, and what is being typed, where they were. */
export function redraw(place: HTMLElement, nodes: HTMLElement[]): void {
  const { activeElement: active } = document;
  const label = place.contains(active) ? active?.ariaLabel : null;
  place.replaceChildren(...nodes);
  const twin = [...place.querySelectorAll<HTMLElement>("button, input")].find(
    (one) => label && one.ariaLabel === label,
  );
  if (
    twin instanceof HTMLInputElement &&
    active instanceof HTMLInputElement &&
    twin.defaultValue === active.defaultValue
  )
    twin.value = active.value;
  twin?.focus();
}

function list(label: string, items: string[], change: Change, pick: () => unknown): HTMLElement {
  const field = el("input", { ariaLabel: `Add to ${label}`, placeholder: "Add one", autocomplete: "off" });
  const add = (): void => {
    if (field.value.trim() !== "") change("add", field.value.trim());
    field.value = "";
  };
  const rows = items.map((item) =>
    el(
      "li",
      {},
      item,
      labelled("×", `Take ${item} from ${label}`, () => change("take", item)),
    ),
  );
  const head = el(
    "div",
    { className: "tracker" },
    label,
    items.length > 0 && labelled("Pick", `Pick from ${label}`, pick),
  );
  return el("div", { className: "items small" }, head, el("ul", {}, ...rows), form(add, "", field));
}

function row({ name, value }: Tracker, campaign: Campaign, play: (item: Item) => unknown): HTMLElement {
  const [label, change] = [name.replaceAll("-", " "), changer(campaign, name)];
  if ("items" in value)
    return list(label, value.items, change, () => play({ title: label, entry: name, identity: null }));
  const field = el("input", { ariaLabel: label, autocomplete: "off" });
  if ("held" in value) Object.assign(field, { type: "checkbox", checked: value.held });
  else field.defaultValue = "number" in value ? value.number : value.text;
  field.onchange = (): unknown => {
    const typed = "held" in value ? String(field.checked) : field.value.trim();
    const fits = "number" in value ? /^[-+]?(0|[1-9]\d*)(\.\d+)?$/.test(typed) : typed !== "";
    field.setCustomValidity(fits ? "" : "number" in value ? "Type a number." : "Type something.");
    return field.reportValidity() && change("set", typed);
  };
  return el("div", { className: "tracker" }, label, "number" in value ? stepper(label, field, change) : field);
}

let drawn = "";

export function showTrackers(trackers: Tracker[], campaign: Campaign, play: (item: Item) => unknown): void {
  if (JSON.stringify(trackers) === drawn) return;
  drawn = JSON.stringify(trackers);
  const rows = trackers.flatMap((tracker, index) => [
    ...(tracker.file === trackers[index - 1]?.file
      ? []
      : [el("h2", { title: tracker.file }, tracker.file.replace(/.*\/|\.\w+$/g, ""))]),
    row(tracker, campaign, play),
  ]);
  redraw(byId("trackers"), rows);
}
