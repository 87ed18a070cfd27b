// What the workbench shows is true.

import { expect, type Page } from "@playwright/test";
import { openBench, openBenchOn, openEncounters, paste, reloadOnceStored, search, table, typeAtEnd } from "./bench";
import { press, test } from "./support";

async function keepAs(page: Page, name: string) {
  await press(page, "Keep");
  await page.getByLabel("Its name").fill(name);
  await page.keyboard.press("Enter");
}

test("a pasted table may have the name of an example", async ({ page, folder }) => {
  await openBench(page, folder);
  await paste(
    page,
    "## Weather\n\n| Weight (hour) | R |\n|-|-|\n| {hour < 22} | a carter |\n| {hour >= 22} | a ghost |\n",
  );
  await expect(page.locator("#stage h2")).toHaveText("Weather");
  await page.getByLabel("hour slider").fill("9");
  await expect(page.locator(".result")).toHaveText("a carter");
  await search(page, "weather(23)");
  await expect(page.locator(".result")).toHaveText("a ghost");
  await press(page, "Show the examples");
  await page.getByRole("searchbox").fill("");
  await expect(page.locator("#list h2")).toHaveCount(5);
  await page.locator("#list [data-key*='notebook.md#weather']").click();
  await expect(page.locator("#odds")).toContainText("Steady rain");
  await expect(page.getByLabel("hour slider")).toHaveCount(0);
  await page.locator("#list [data-key*='My table.md']").click();
  await page.getByLabel("hour slider").fill("23");
  await expect(page.locator(".result")).toHaveText("a ghost");
});

test("a kept value cannot take a table's name, and can be removed", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Weather", "rain", "sun") });
  await press(page, "Roll");
  await keepAs(page, "weather");
  await expect(page.getByRole("alert")).toHaveText(/^[^\n^]*weather[^\n^]*$/);
  await expect(page.locator("#kept h3")).toHaveCount(0);
  await keepAs(page, "today");
  await expect(page.locator("#kept h3")).toHaveText("today");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await press(page, "Remove today");
  await expect(page.locator("#kept h3")).toHaveCount(0);
  await press(page, "Undo");
  await expect(page.locator("#kept h3")).toHaveText("today");
});

test("a value that was kept before its table came does not stand in for it", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") });
  await press(page, "Roll");
  await keepAs(page, "weather");
  await expect(page.locator("#kept h3")).toHaveText("weather");
  await typeAtEnd(page, table("Day", "a day of {weather}") + table("Weather", "rain", "rain"));
  await press(page, /^Weather/);
  await expect(page.locator("#log li").first()).toContainText("weather: rain");
  await press(page, "Deal");
  await expect(page.getByText("1 left to deal")).toBeVisible();
  await press(page, "Reshuffle");
  await expect(page.getByText("Put back: 1.")).toBeVisible();
  await press(page, /^Day/);
  await expect(page.locator(".result")).toHaveText("a day of rain");
  await expect(page.locator("#kept .words")).toHaveText("the Eel");
});

test("the odds use what is kept", async ({ page, folder }) => {
  await openBench(page, folder);
  await search(page, "d1 + 6");
  await expect(page.locator("#log li")).toHaveCount(1);
  await keepAs(page, "hp");
  await expect(page.locator("#kept h3")).toHaveText("hp");
  await search(page, "d2 + hp");
  await expect(page.locator("#odds th")).toHaveText(["8", "9"]);
});

test("Undo shows a result under its own table", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") + table("Loot", "gold") });
  await press(page, /^Inn/);
  await expect(page.locator("#log li")).toHaveCount(1);
  await press(page, /^Loot/);
  await expect(page.locator(".result")).toHaveText("gold");
  await press(page, "Undo");
  await expect(page.locator(".result")).toHaveText("the Eel");
  await expect(page.locator("#stage h2")).toHaveText("Inn");
  await expect(page.locator("#odds th")).toHaveText("the Eel");
  await press(page, "Undo");
  await expect(page.locator(".result")).toBeEmpty();
});

test("a chart goes with its table, and one Stop gives one notice", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") });
  await expect(page.locator("#odds caption")).toHaveText("Exact odds");
  await search(page, "(spin(n) :> spin(n + 1); spin(1))");
  await expect(page.locator("#stage h2")).toContainText("spin");
  await expect(page.locator("#odds table")).toHaveCount(0);
  await page.getByRole("searchbox").fill("inn");
  await press(page, "Stop");
  await expect(page.getByText(/stopped/i)).toHaveCount(1);
  await search(page, "eel");
  await expect(page.locator(".result")).toHaveText("the Eel");
  await expect(page.getByText(/stopped/i)).toHaveCount(0);
});

test("one Stop ends both the odds and the trial of a table that never ends", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.tbl": 'spin(n) :> spin(n + 1); table t :> ((spin(1)): "a" (1): "b");' });
  await expect(page.locator("#odds")).toHaveText("Working out the odds…");
  await press(page, "Stop");
  await expect(page.locator("#odds")).toHaveText("The odds were not worked out.");
  await page.waitForTimeout(1000);
  await expect(page.locator(".working:visible")).toHaveText("Stopped.");
  await page.locator(".cm-content").fill('table t :> <"mended">;');
  await expect(page.locator(".result")).toHaveText("mended");
});

test("a deck is dealt from with no roll, and is as it was after a reload", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") + table("Rumours", "ghosts", "gold") });
  await press(page, "Deal from Rumours");
  await expect(page.getByText("1 left to deal")).toBeVisible();
  const first = await page.locator(".result").textContent();
  await reloadOnceStored(page);
  await expect(page.getByText("1 left to deal")).toBeVisible();
  await press(page, /^Rumours/);
  await expect(page.locator(".result")).toContainText("Deal the next row");
  await press(page, "Deal");
  await expect(page.locator(".result")).toHaveText(first === "gold" ? "ghosts" : "gold");
  await expect(page.locator("#log li")).toHaveText([/deal rumours/, /deal rumours/]);
  await press(page, "Deal");
  await expect(page.getByRole("alert")).toHaveText(/^Every row of rumours .* Reshuffle puts them back/);
  await press(page, "Reshuffle");
  await expect(page.getByText("Put back: 2.")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.getByText("left to deal")).toHaveCount(0);
});

test("what has no default is asked for", async ({ page, folder }) => {
  await openEncounters(page, folder);
  await press(page, /^Distance/);
  await expect(page.locator(".result")).toHaveText("Fill in hour and terrain.");
  await expect(page.getByLabel("terrain")).toHaveValue("");
  await expect(page.locator("#odds table, #log li")).toHaveCount(0);
  await page.getByLabel("hour slider").fill("12");
  await expect(page.locator(".result")).toHaveText("Fill in terrain.");
  await page.getByLabel("terrain").fill("road");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toContainText('distance(12, "road")');
});

test("a cleared field takes its default, and a slider reaches the last row", async ({ page, folder }) => {
  const rows = '((1..17): "young {a} {b}" (18..90): "old {a} {b}")';
  await openBenchOn(page, folder, { "a.tbl": `table stage(age, a = 3, b = 4) on age :> ${rows};` });
  await expect(page.getByLabel("age", { exact: true })).toHaveAttribute("inputmode", "decimal");
  await page.getByLabel("age slider").fill("90");
  await page.getByLabel("a", { exact: true }).fill("");
  await page.getByLabel("b", { exact: true }).fill("7");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toContainText("old 3 7");
});

test("a slip is one plain line, which goes when it is mended", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the {nosuch}") });
  await expect(page.getByRole("alert")).toHaveText(/^[^\n^]*nosuch[^\n^]*\(a\.md, line 5\)$/);
  await typeAtEnd(page, table("Nosuch", "Eel"));
  await expect(page.locator(".result")).toHaveText("Eel");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await search(page, "2d6 +");
  await expect(page.getByRole("alert")).toHaveText(/^[^\n^<]+$/);
});

test("search ignores accents, and says when nothing matches", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") + table("NPC Bêtes", "a boar") });
  await page.getByRole("searchbox").fill("dragon");
  await expect(page.locator("#list p")).toHaveText("No table has “dragon” in it.");
  await search(page, "betes");
  await expect(page.locator("#stage h2")).toHaveText("NPC Bêtes");
  await expect(page.locator("#list p")).toHaveCount(0);
});

test("a gap is one row of the chart", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.tbl": 'table t on d200 :> ((1..40): "a" (41..80): "b");' });
  await expect(page.locator("#odds th")).toHaveText(["a", "b", "The table t has no row for 81 to 200"]);
});
