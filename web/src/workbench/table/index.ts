// What stands round the roller in play: buttons for pins and moves, the trackers, and the journal's own notes.

import type { Item, Move } from "../../engine/protocol";
import { button, byId, el, form, problem } from "../../ui/dom";
import type { Campaign } from "../campaign";
import { type Choice, fileOf, lineOf } from "../list";
import { reporting, showPane } from "../shell";
import type { Workbench } from "../workbench";
import { happen } from "./happening";
import type { Pins } from "./pins";
import { showTrackers } from "./trackers";

const MOST_MOVES = 40;

function setUpJournal(campaign: Campaign): void {
  const field = el("input", { ariaLabel: "A note for the log", placeholder: "What happened?", autocomplete: "off" });
  const trouble = el("div");
  const write = async (isScene: boolean): Promise<void> => {
    const text = field.value;
    if (text.trim() === "") return field.focus();
    trouble.replaceChildren();
    try {
      const isDone = await happen(campaign, isScene ? { do: "scene", title: text } : { do: "note", text });
      if (isDone && field.value === text) field.value = "";
    } catch (reason) {
      trouble.replaceChildren(problem(reason));
    }
  };
  const scene = Object.assign(
    button("New scene", () => write(true)),
    { title: "Start a scene with this title" },
  );
  const buttons = el("div", { className: "row small" }, el("button", {}, "Add note"), scene);
  byId("log").before(form(() => write(false), "journal", field, buttons, trouble));
  addEventListener("beforeunload", (event) => field.value.trim() !== "" && event.preventDefault());
}

export function setUpTable({ engine, shelf, stage, bench }: Workbench, campaign: Campaign, pins: Pins): void {
  // An example's game would only be in the way of someone who has not picked it up.
  const isInPlay = ({ file }: { file: string }): boolean =>
    shelf.get(file)?.origin !== "example" || (stage.chosen !== null && fileOf(stage.chosen) === file);

  const play = (choice: Choice): Promise<void> =>
    reporting(async () => {
      showPane("roll");
      if (fileOf(choice) !== null) bench.editor.show(fileOf(choice), lineOf(choice));
      await (await stage.choose(choice))?.begin("roll");
    });

  function moveButton({ title, file, lines: [first, last] }: Move): HTMLElement {
    const own = { title, entry: title, identity: `move:${file}`, file, line: first };
    const table = (): Choice | undefined =>
      stage.tables.find((one) => one.file === file && one.line >= first && one.line <= last);
    return button(title, () => play(table() ?? own));
  }

  function pinButton(item: Item): HTMLElement[] {
    const now = stage.choiceFor(item);
    return now ? [button("title" in now ? now.title : item.title, () => play(stage.choiceFor(item) ?? now))] : [];
  }

  let drawn = "";
  function draw(): void {
    const groups = new Map([
      ["Pinned", pins.items.flatMap(pinButton)],
      ["Moves", stage.moves.filter(isInPlay).slice(0, MOST_MOVES).map(moveButton)],
    ]);
    const rows = [...groups].flatMap(([name, buttons]) =>
      buttons.length === 0
        ? []
        : [
            el(
              "div",
              { className: "row", role: "group", ariaLabel: name },
              el("span", { className: "faint" }, name),
              ...buttons,
            ),
          ],
    );
    // Drawing the same again would take the keyboard off the button that was pressed.
    const now = JSON.stringify([rows.map((row) => row.textContent), stage.moves, pins.items]);
    if (now !== drawn) byId("quick").replaceChildren(...rows);
    drawn = now;
    showTrackers(campaign.trackers.filter(isInPlay), campaign, play);
  }

  stage.onTables = (): Promise<void> =>
    reporting(async () => {
      [stage.moves] = await Promise.all([engine.ask("moves", {}), pins.catchUp()]);
      stage.onMoves();
      await campaign.turn({ do: "nothing" });
    });
  stage.onChosen = pins.onChanged = campaign.onTurn = draw;
  setUpJournal(campaign);
}
