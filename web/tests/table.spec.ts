import { expect, type Page } from "@playwright/test";
import { NO_PART, ownersIn } from "../src/workbench/table/places";
import { openBench, openBenchOn, reloadOnceStored, table } from "./bench";
import { downloaded, HOSTILE, press, test } from "./support";

const GAME = `---
grit: 100
supply: 4
flood: 0
lamp: false
threads: [find the bell]
---
## Wade

| d6 + grit | Crossing |
|---|---|
| 100 or less | You sink. |
| 101+ | You cross. {supply -= 1} |

## Camp

The light goes on day {d1000000}.

- [[#Fire|Light a fire]] {supply -= 2}
- [[#Dark|Lie still]]

## Fire

You sleep well.

## Dark

You shiver. {flood += 1}

## Tide

{when flood >= 2} The sea comes in.
`;

function choose(page: Page, title: string) {
  return page.locator("#list [data-key]", { hasText: title }).click();
}

function tracker(page: Page, name: string) {
  return page.locator("#trackers").getByLabel(name, { exact: true });
}

function move(page: Page, name: string) {
  return page.getByRole("group", { name: "Moves" }).getByRole("button", { name });
}

test("a part has the words that it gave, and none where that is in doubt", () => {
  const shown = (text: string, ...parts: [string, number, boolean?][]) =>
    ownersIn(
      text,
      parts.map(([words, depth, isMade = false]) => ({ name: "", texts: [words], depth, isMade })),
    )
      .map((owner) => (owner === NO_PART ? "." : owner))
      .join("");
  expect(shown("3 of 3 rats", ["3", 0], ["3 rat", 0], ["3", 1])).toBe("0....211111");
  expect(shown("2 or 2", ["2", 0], ["2", 0])).toBe("0....1");
  expect(shown("2 or 2", ["2", 0])).toBe("......");
  expect(shown("2 or 2", ["2", 0, true], ["2", 0, true])).toBe("......");
  expect(shown("Al, al, Alan", ["Al", 0, true])).toBe("00..00......");
  expect(shown("a (b)", ["A: a, B: (b)", 0], ["a", 1], ["(b)", 1])).toBe("1.222");
});

test("a word of a page's first trial is rolled again alone, by tap or by keyboard", async ({ page, folder }) => {
  await openBenchOn(page, folder, {
    "hall.md": "# Hall\n\n**{Guest}** owes {d1000000000} pennies.\n\n## Guest\n\n- Sir {d999999999}\n",
  });
  const [guest, debt] = [page.locator(".result strong"), page.getByTitle("Reroll d1000000000")];
  const [who, owed] = [await guest.innerText(), await debt.innerText()];
  await debt.click();
  await expect(debt).not.toHaveText(owed);
  await expect(guest).toHaveText(who);
  await expect(debt).toBeFocused();
  const second = await debt.innerText();
  await page.keyboard.press("Enter");
  await expect(debt).not.toHaveText(second);
  await expect(guest).toHaveText(who);
  await expect(page.locator("#log li")).toHaveCount(3);
  await expect(page.locator("#log li").first()).toContainText(`${who} owes ${await debt.innerText()} pennies`);
});

test("dice and directions are carried out one at a time, and the earlier ones hold", async ({ page, folder }) => {
  const row = "2d100000 wolves with 3d100000 fleas. Roll on Weather.";
  await openBenchOn(page, folder, { "wild.md": table("Beasts", row, row) + table("Weather", "fog", "fog") });
  await choose(page, "Beasts");
  const result = page.locator(".result");
  await expect(page.locator("#log li")).toHaveCount(1);
  await press(page, "3d100000");
  await expect(result).toHaveText(/^2d100000 wolves with \d+ fleas. Roll on Weather.$/);
  const fleas = /\d+ fleas/.exec(await result.innerText())?.[0];
  await press(page, "Roll on Weather");
  await expect(result).toHaveText(`2d100000 wolves with ${fleas}. Roll on Weather → fog.`);
  await press(page, "2d100000");
  await expect(result).toHaveText(new RegExp(`^\\d+ wolves with ${fleas}. Roll on Weather → fog.$`));
  await expect(page.locator(".direction")).toHaveCount(0);
  const whole = await result.innerText();
  await press(page, "Keep");
  await page.getByLabel("Its name").fill("pack");
  await page.keyboard.press("Enter");
  await expect(page.locator("#kept .words")).toHaveText(whole);
});

test("dice in prose are rolled into the log", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "trap.md": "It does 2d6 damage at {d4} paces.\n" });
  await press(page, "2d6");
  await expect(page.locator("#log li").first()).toHaveText(/2d6: \d+$/);
  await expect(page.locator("#stage")).toContainText(/2d6: \d+/);
});

test("a property that a table reads is a field, and trying it changes no campaign", async ({ page, folder }) => {
  const rows = "- {if hour < 20} lark {d1000000} {d999999}\n- {if hour >= 20} owl {d1000000} {d999999}\n";
  await openBenchOn(page, folder, { "sky.md": `---\nhour: 9\n---\n## Bird\n\n${rows}` });
  await expect(page.locator(".result")).toContainText("lark");
  await page.getByLabel("hour slider").fill("21");
  await expect(page.locator(".result")).toContainText("owl");
  await choose(page, "Bird");
  const result = page.locator(".result");
  await expect(page.locator("#log li")).toHaveText([/lark/]);
  await page.getByLabel("hour slider").fill("22");
  await expect(page.locator("#odds tr", { hasText: "owl" }).first()).toContainText("100");
  await press(page, "Roll");
  await expect(result).toContainText("owl");
  await page.getByLabel("hour slider").fill("3");
  await page.getByTitle("Reroll d999999").click();
  await expect(page.locator("#log li")).toHaveText([/owl/, /owl/, /lark/]);
  expect(await downloaded(page, folder, "c.md", () => press(page, "Download the campaign"))).not.toContain("hour");
});

test("moves are buttons, which ask their choices and keep their changes", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "game.md": GAME });
  await expect(page.getByRole("group", { name: "Moves" }).getByRole("button")).toHaveText(["Wade", "Camp"]);
  await move(page, "Wade").click();
  await expect(tracker(page, "supply")).toHaveValue("3");
  await expect(page.locator("#stage")).toContainText("+100 for grit · supply 4 → 3");
  await expect(page.locator("#stage").getByLabel("grit", { exact: true })).toHaveValue("100");
  await move(page, "Camp").click();
  await expect(page.getByRole("button", { name: "Light a fire", exact: true })).toBeFocused();
  const day = /day \d+/.exec(await page.locator(".result").innerText())?.[0] ?? "?";
  await expect(page.locator("#log li")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(page.locator(".result")).toContainText("You sleep well.");
  await expect(page.locator("#log li").first()).toContainText(day);
  await expect(tracker(page, "supply")).toHaveValue("1");
  await press(page, "Undo");
  await expect(tracker(page, "supply")).toHaveValue("3");
});

test("trackers change by their buttons, set off clocks, and reach the program", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "game.md": GAME });
  await move(page, "Wade").click();
  await expect(tracker(page, "supply")).toHaveValue("3");
  await press(page, "Take 1 from grit");
  await expect(page.locator("#stage").getByLabel("grit", { exact: true })).toHaveValue("99");
  await tracker(page, "lamp").check();
  await page.getByLabel("Add to threads").fill(`{d6} "${HOSTILE}`);
  await page.keyboard.press("Enter");
  await press(page, "Take find the bell from threads");
  await expect(page.locator(".items li")).toHaveText([`{d6} "${HOSTILE}×`]);
  await press(page, "Add 1 to flood");
  await expect(tracker(page, "flood")).toHaveValue("1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("The sea comes in.");
  await press(page, "Close");
  await reloadOnceStored(page);
  await expect(tracker(page, "flood")).toHaveValue("2");
  await downloaded(page, folder, "c.md", () => press(page, "Download the campaign"));
  expect(folder.run("roll", "game.md", "--campaign", "c.md", "<grit, flood, lamp>")).toBe("<99, 2, true>\n");
});

test("the journal takes notes and scenes, and keeps one that it cannot read", async ({ page, folder }) => {
  await openBench(page, folder);
  const field = page.getByLabel("A note for the log");
  await field.fill("The sea wall");
  await press(page, "New scene");
  await expect(page.locator("#log h4")).toHaveText("The sea wall");
  await field.fill(`I count {d1 + 2} loaves. ${HOSTILE}`);
  await field.press("Enter");
  await expect(page.locator("#log li").first()).toContainText("I count 3 loaves. </script><img src=x");
  await expect(field).toHaveValue("");
  await field.fill("I meet {nobody}");
  await field.press("Enter");
  await expect(page.locator(".journal .problem")).toContainText("nobody");
  await expect(field).toHaveValue("I meet {nobody}");
});

test("a pinned table is one tap away on a phone, after a reload too", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "wild.md": table("Beasts", "wolf", "wolf") + table("Weather", "fog", "fog") });
  await choose(page, "Weather");
  await expect(page.locator(".result")).toHaveText("fog");
  await press(page, "Pin");
  await choose(page, "Beasts");
  await expect(page.locator("#log li")).toHaveCount(2);
  await page.setViewportSize({ width: 375, height: 700 });
  await reloadOnceStored(page);
  const pinned = page.getByRole("group", { name: "Pinned" });
  await pinned.getByRole("button", { name: "Weather" }).click();
  await expect(page.locator(".result")).toHaveText("fog");
  await page.getByRole("button", { name: "Pin", pressed: true }).click();
  await expect(pinned).toHaveCount(0);
});
