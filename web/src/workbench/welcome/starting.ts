// New: a small page of each kind, to make one's own.

import { el } from "../../ui/dom";
import { freePath } from "../files/paths";
import { encoded } from "../files/text";
import { ask, showPane } from "../shell";
import type { Workbench } from "../workbench";
import campaign from "./starters/campaign.md";
import gamebook from "./starters/gamebook.md";
import generator from "./starters/generator.md";
import table from "./starters/table.md";

const STARTERS = [
  { title: "A table", about: "Roll a die, and read the row", name: "My table", text: table },
  { title: "A generator", about: "A person or a place, made up from lists", name: "My generator", text: generator },
  { title: "A gamebook", about: "A story with choices, dice and endings", name: "My gamebook", text: gamebook },
  { title: "A solo campaign", about: "An oracle, moves and trackers", name: "My solo campaign", text: campaign },
] as const;

/** Adds a page under a name that no file has, and shows it: filled in if it is prose, or else by its first table. */
export async function addPage(
  { shelf, bench }: Workbench,
  name: string,
  bytes: Uint8Array,
  isProse = false,
): Promise<void> {
  await shelf.catchUp();
  const path = freePath(name, (path) => shelf.get(path) !== undefined);
  await bench.reload(shelf.put(path, bytes, "typed"), isProse ? "page" : "table");
}

export async function startSomething(workbench: Workbench): Promise<void> {
  let chosen: (typeof STARTERS)[number] = STARTERS[0];
  const name = el("input", { value: chosen.name, required: true });
  const kinds = STARTERS.map((starter) => {
    const onchange = (): void => {
      if (name.value === chosen.name) name.value = starter.name;
      chosen = starter;
    };
    const radio = el("input", { type: "radio", name: "starter", checked: starter === chosen, onchange });
    return el("label", {}, radio, el("strong", {}, starter.title), el("span", { className: "faint" }, starter.about));
  });
  const group = el("div", { className: "starters", role: "radiogroup", ariaLabel: "What to start from" }, ...kinds);
  if (!(await ask("Start something new", ["Start"], [group, el("label", {}, "Its name", name)]))) return;
  // These cannot be in a file's name on some system, or would hide it.
  const stem = name.value.replace(/[/\\:*?"<>|]/g, "").replace(/^[.\s]+|(\.md)?\s*$/gi, "") || chosen.name;
  showPane("edit");
  await addPage(workbench, `${stem}.md`, encoded(chosen.text), chosen.text === generator);
}
