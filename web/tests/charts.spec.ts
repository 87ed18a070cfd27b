import { expect, type Page } from "@playwright/test";
import { openBench, openBenchOn, search, table } from "./bench";
import { downloaded, type Folder, HOSTILE, press, test } from "./support";

const ROAD = 'table meet(hour) :> ( (3) : "a {red|tan} pedlar" (1 + 4 * (hour >= 20)) : "{2d4} wolves" );';

async function picture(page: Page) {
  return decodeURIComponent((await page.locator("#chart img").getAttribute("src")) ?? "");
}

async function setRange(page: Page, low: number, high: number) {
  await page.getByRole("spinbutton", { name: "from", exact: true }).fill(String(low));
  await page.getByRole("spinbutton", { name: "to", exact: true }).fill(String(high));
  await expect(page.locator("#chart tbody th")).toHaveCount(high - low + 1);
  await expect(page.locator("#chart tbody th").first()).toHaveText(String(low));
}

async function compareWith(page: Page, words: string) {
  await page.getByLabel("A table or dice to compare with").fill(words);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: `Take ${words} off the chart` })).toBeVisible();
}

function chartFile(page: Page, folder: Folder) {
  return downloaded(page, folder, "odds.svg", () => press(page, "Download chart"));
}

test("a slider gives a line chart, with its value marked and its numbers in a table", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "road.tbl": ROAD });
  await expect(page.locator("#chart tbody th")).toHaveCount(24);
  await page.getByLabel("hour slider").fill("21");
  await expect.poll(() => picture(page)).toContain(">hour = 21<");
  await expect(page.locator("#odds th")).toHaveText(["a ‹red / tan› pedlar", "2d4 wolves"]);
  await setRange(page, 19, 20);
  await page.getByText("The numbers").press("Enter");
  await expect(page.locator("#chart").getByRole("columnheader")).toHaveText(["hour", /pedlar/, "2d4 wolves"]);
  await expect(page.locator("#chart").getByRole("cell")).toHaveText(["75.00%", "25.00%", "37.50%", "62.50%"]);
  const drawn = folder.run("odds", "road.tbl", "meet", "--rows", "--for", "hour=19..20", "--format", "svg");
  expect(await chartFile(page, folder)).toBe(drawn.replaceAll("meet:", "Meet:"));
  await page.locator(".cm-content").fill(ROAD.replace("(3)", "(1)"));
  await expect(page.locator("#chart td").first()).toHaveText("50.00%");
  await page.getByRole("spinbutton", { name: "to", exact: true }).fill("3");
  await expect(page.locator("#chart")).toContainText("the lower one first");
  await expect(page.locator("#chart img")).toHaveCount(0);
});

test("expressions with a free name share the very chart that the terminal draws", async ({ page, folder }) => {
  await openBench(page, folder);
  await search(page, "d20 + 5 >= ac");
  await expect(page.locator("#chart th").first()).toHaveText("ac");
  await setRange(page, 10, 20);
  const others = ["2d20h + 5 >= ac", "d6 / (ac - 12)"];
  for (const other of others) await compareWith(page, other);
  await expect(page.locator("#chart thead th")).toHaveText(["ac", "d20 + 5 >= ac", ...others]);
  await expect(page.locator("#chart tbody tr").nth(2).locator("td")).toHaveText(["70.00%", "91.00%", "error"]);
  await press(page, "Take d6 / (ac - 12) off the chart");
  await expect(page.locator("#chart thead th")).toHaveCount(3);
  const words = ["d20 + 5 >= ac", "2d20h + 5 >= ac", "--for", "ac=10..20", "--format", "svg"];
  expect(await chartFile(page, folder)).toBe(folder.run("odds", ...words));
});

test("a second free name is asked for, and either can run across", async ({ page, folder }) => {
  await openBench(page, folder);
  await search(page, "d20 + bonus >= ac");
  await expect(page.locator("#chart")).toContainText("Fill in ac to see the chart.");
  await page.getByLabel("What runs across").selectOption("ac");
  await page.locator("#chart").getByLabel("bonus").fill("5");
  await setRange(page, 15, 16);
  await expect(page.locator("#chart td")).toHaveText(["55.00%", "50.00%"]);
});

test("a table of numbers can give its mean, and another table joins it", async ({ page, folder }) => {
  const tables = "table pay(rank) :> ((rank): 10 (1): 0);\ntable fee(rank) :> ((1): rank * 2);";
  await openBenchOn(page, folder, { "a.tbl": tables });
  await page.getByLabel("What is drawn").selectOption("results");
  await setRange(page, 3, 4);
  await compareWith(page, "Fee");
  await expect(page.locator("#chart td")).toHaveText(["7.50", "6.00", "8.00", "8.00"]);
});

test("things with no parameter stand side by side", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "eel", "owl") + table("Pub", "owl") });
  await compareWith(page, "Pub");
  await expect(page.locator("#chart td")).toHaveText(["50.00%", "–", "50.00%", "100.00%"]);
  await search(page, "2d4");
  await expect(page.locator("#chart table")).toHaveCount(0);
  await compareWith(page, "d8");
  await expect(page.locator("#chart thead th")).toHaveText(["result", "2d4", "d8"]);
  await expect(page.locator("#chart")).toContainText("d8: mean 4.5");
  expect(await chartFile(page, folder)).toBe(folder.run("odds", "2d4", "d8", "--format", "svg"));
});

test("a chart that takes long holds up neither a roll nor the bars", async ({ page, folder }) => {
  const slow = 'spin(n) :> spin(n + 1);\ntable t(n = 0) :> ((((n > 0): spin(1) ( ): 1)): "calm");';
  await openBenchOn(page, folder, { "a.tbl": slow });
  await expect(page.locator("#odds th")).toHaveText("calm");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveCount(1);
  await page.locator(".cm-content").fill(slow.replace("calm", "still"));
  await expect(page.locator("#odds th")).toHaveText("still");
  await expect(page.locator("#chart img")).toHaveCount(0);
  await press(page, "Stop");
  await expect(page.locator("#chart")).toContainText("The chart was not worked out.");
});

test("a row's text stays text in a chart, which fits a phone", async ({ page, folder }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await openBench(page, folder);
  folder.write({ "a.tbl": `table t(n = 1) :> ((n): ${JSON.stringify(HOSTILE)} (1): "b");` });
  await page.locator("#files-input").setInputFiles(`${folder.path}/a.tbl`);
  await expect(page.locator("#chart thead th").nth(1)).toHaveText(HOSTILE);
  const image = page.locator("#chart img");
  await expect.poll(() => image.evaluate((own: HTMLImageElement) => own.naturalWidth)).toBeGreaterThan(300);
  expect(await image.evaluate((own: HTMLImageElement) => own.naturalWidth)).toBeLessThan(375);
  expect(await picture(page)).not.toContain("<script");
});

test("a page's property runs across for its table and for an expression alike", async ({ page, folder }) => {
  await openBench(page, folder);
  await press(page, /^Guest/);
  await expect(page.locator("#odds th")).toHaveText([
    "pedlar counting buttons / needles / debts",
    "off-duty watchman",
    "unsmiling stranger in wet boots",
  ]);
  await setRange(page, 20, 21);
  const [stage, odds, chart] = await Promise.all(
    ["#stage", "#odds", "#chart"].map((id) => page.locator(id).boundingBox()),
  );
  expect([odds?.y, chart?.x]).toEqual([stage?.y, stage?.x]);
  await compareWith(page, "Guest + 1");
  await expect(page.locator("#chart details")).toContainText("did you mean guest");
  await press(page, "Take Guest + 1 off the chart");
  await compareWith(page, 'guest() = "off-duty watchman"');
  const [early, late] = [
    ["42.86%", "57.14%", "0.00%", "57.14%"],
    ["37.50%", "50.00%", "12.50%", "50.00%"],
  ];
  await expect(page.locator("#chart td")).toHaveText([...early, ...late]);
  await search(page, "hour + 0");
  await expect(page.locator("#odds th")).toHaveText(["19"]);
});

test("what is compared takes the fields of what is in hand", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.tbl": 'table toll(way) on way :> (("ford"): d2 ("bridge"): 5);' });
  await page.locator("#stage select").selectOption("ford");
  await compareWith(page, "toll(way) + 1");
  await expect(page.locator("#chart td")).toHaveText(["50.00%", "–", "50.00%", "50.00%", "–", "50.00%"]);
});
