import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { openBench, pick, table, typeAtEnd } from "./bench";
import { type Folder, HOSTILE, press, test } from "./support";

const CRYPT = `---
hp: 4
---
# Gate

- {once} [[#Shed|Look in the shed]]
- {if brass key} [[#Vault|Unlock the door]]
- [[#Ghoul|Climb over]]

## Shed

A key. {hp -= 1} {gain brass key} [[#Gate]]

## Ghoul

It has seen you.

- [[#Fight|Fight]]
- {if brass key} [[#Vault|Throw the key]]
- [[#Gate|Run]] {hp -= 2}

## Fight

{if d6 >= 4} It runs off. [[#Vault]]

{else} It throws you back. {hp -= d4} [[#Gate]]

## Vault (win)

## Death (lose)

{when hp <= 0} The digging stops.
`;

const pane = (page: Page) => page.getByRole("region", { name: "Book", exact: true });
const map = (page: Page) => page.getByRole("group", { name: "Map of the sections" });
const place = (page: Page, title: string) => map(page).getByRole("button", { name: new RegExp(`^${title}(\\.|$)`) });
const here = (page: Page) => map(page).locator("[aria-current] .title");
const trial = (page: Page) => page.getByRole("region", { name: "Trial" });
const choices = (page: Page) => trial(page).locator(".choices button");
const choose = (page: Page, name: string) => trial(page).getByRole("button", { name, exact: true }).click();
const chances = (page: Page, ending: string) => pane(page).getByRole("row", { name: ending }).getByRole("cell");

async function write(page: Page, folder: Folder, text = CRYPT) {
  await openBench(page, folder);
  await pick(page, folder, { "crypt.md": text });
  await expect(page.locator("#file")).toHaveValue("crypt.md");
}

async function rewrite(page: Page, text: string) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** By random play and by best play, as the program gives them. */
function printedChances(folder: Folder, text: string, ending: string) {
  folder.write({ "now.md": text });
  const lines = folder.run("odds", "now.md").split("\n");
  return lines.find((line) => line.startsWith(ending))?.match(/[\d.]+%/g) ?? [];
}

test("the map tells its sections apart, follows the cursor, and leads to the text", async ({ page, folder }) => {
  await write(page, folder);
  await expect(place(page, "Gate")).toHaveAccessibleName(/^Gate\. Start\. Leads to Shed \(Look in the shed\), Vault/);
  await expect(place(page, "Death").locator("text")).toHaveText(["Death", "Lose, when hp <= 0"]);
  await expect(here(page)).toHaveText("Gate");
  await place(page, "Fight").click();
  await expect(here(page)).toHaveText("Fight");
  await page.keyboard.press("ArrowUp");
  await expect(here(page)).toHaveText("Ghoul");
  await place(page, "Gate").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.press("End");
  await page.keyboard.insertText(" door");
  await expect(page.locator(".cm-line", { hasText: "## Shed door" })).toHaveCount(1);
  await expect(here(page)).toHaveText("Shed door");
});

test("the map marks in words what check finds", async ({ page, folder }) => {
  const faulty = `# Gate

- [[#Pit|Jump]]
- [[#Hall|Walk]]
- [[#Celar|Go down]]
- {if crown} [[#Throne|Sit]]

## Pit

- {if 1 > 2} [[#Gate|Climb]]

## Hall

Round. [[#Hall]]

## Attic

Dust. [[#Gate]]

## Throne (win)
`;
  await write(page, folder, faulty);
  const marks = { Pit: "dead end", Hall: "no way out", Attic: "unreachable", Throne: "cannot be won" };
  for (const [title, mark] of Object.entries(marks)) {
    await expect(place(page, title).locator(".fault")).toHaveText(`⚠ ${mark}`);
    await expect(place(page, title)).toHaveAccessibleName(new RegExp(`Problem: ${mark}`));
  }
  await expect(place(page, "Gate").locator(".fault")).toHaveText(["⚠ broken link", "⚠ never gained"]);
  await pane(page).getByText("6 problems").click();
  await pane(page)
    .getByRole("button", { name: /^Line 16: Nothing leads to/ })
    .click();
  await expect(here(page)).toHaveText("Attic");
});

test("no words on the map overlap, and they stay text", async ({ page, folder }) => {
  await openBench(page, folder);
  await page.locator("#file").selectOption("lighthouse.md");
  await expect(page.getByRole("button", { name: "Show the map" })).toBeVisible();
  await typeAtEnd(page, `\n## \`${HOSTILE}\`\n\nLost. [[#The jetty]]\n`);
  await expect(map(page)).toContainText("<img src=x");
  await page.getByLabel("Name the choices").check();
  await expect(map(page).getByText("Wade in", { exact: true })).toHaveCount(1);
  const overlaps = await map(page).evaluate((picture) => {
    const boxes = [...picture.querySelectorAll(".box, .label rect")].map((box) => box.getBoundingClientRect());
    const meet = (a: DOMRect, b: DOMRect) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const spills = [...picture.querySelectorAll("text")].filter(
      (text) =>
        text.getBBox().width >
        (text.parentElement?.querySelector<SVGRectElement>(".box, .label rect")?.getBBox().width ?? 0),
    );
    return spills.length + boxes.filter((a) => boxes.some((b) => a !== b && meet(a, b))).length;
  });
  expect(overlaps).toBe(0);
  await press(page, "Fit");
  await expect(map(page)).toBeInViewport({ ratio: 0.99 });
});

test("the chances are the program's, and no old number outlives an edit", async ({ page, folder }) => {
  await write(page, folder);
  await expect(chances(page, "Vault")).toHaveText(printedChances(folder, CRYPT, "Vault"));
  const harder = CRYPT.replace("hp: 4", "hp: 1");
  await page.locator(".cm-content").evaluate((text) => {
    const note = () => text.setAttribute("data-seen", document.querySelector(".figures")?.textContent ?? "");
    const watcher = new MutationObserver(() => {
      note();
      watcher.disconnect();
    });
    watcher.observe(text, { childList: true, characterData: true, subtree: true });
  });
  await rewrite(page, harder);
  await expect(page.locator(".cm-content")).toHaveAttribute("data-seen", /^Ending[^%]*$/);
  await expect(chances(page, "Vault")).toHaveText(printedChances(folder, harder, "Vault"));
});

test("a half-typed book shows its error, and keeps its last map as an old one", async ({ page, folder }) => {
  await write(page, folder);
  await expect(chances(page, "Vault").first()).toContainText("%");
  await typeAtEnd(page, "\n## Loft\n\n{if hp >");
  await expect(pane(page).locator(".book-old")).toContainText("before your last edits");
  const lastLine = await page.locator(".cm-lineNumbers .cm-gutterElement").last().textContent();
  await expect(pane(page).locator(".book-old")).toContainText(`Line ${lastLine}: This { is never closed`);
  await expect(place(page, "Gate")).toBeVisible();
  await expect(place(page, "Loft")).toHaveCount(0);
  await expect(pane(page)).not.toContainText("%");
  await page.keyboard.insertText(" 1} Dust. [[#Gate]]");
  await expect(place(page, "Loft")).toBeVisible();
  await expect(pane(page).locator(".book-old")).toBeHidden();
  await expect(chances(page, "Vault").first()).toContainText("%");
  await rewrite(page, "Nothing.");
  await expect(pane(page)).toContainText("no longer reads as a gamebook");
});

test("a trial starts at the cursor, and leaves the real game alone", async ({ page, folder }) => {
  await write(page, folder);
  await page.locator("#stage").getByRole("button", { name: "Look in the shed" }).click();
  await expect(page.locator("#stage .status li")).toHaveText(["hp 3", "brass key"]);
  const stored = () => page.evaluate(() => JSON.stringify(localStorage));
  const before = await stored();
  await place(page, "Ghoul").click();
  await press(page, "Play from here");
  await expect(choices(page)).toHaveText(["Fight", "Run"]);
  await expect(trial(page)).toContainText("The trackers are as the book starts them.");
  await choose(page, "Run");
  await expect(trial(page).locator(".status li")).toHaveText(["hp 2"]);
  await choose(page, "Undo");
  await expect(trial(page).locator(".status li")).toHaveText(["hp 4"]);
  await trial(page).getByText("Set the trackers").click();
  await trial(page).getByLabel("hp").fill("9");
  await trial(page).getByLabel("brass key").check();
  await choose(page, "Play with these");
  await expect(trial(page)).toContainText("but with hp 9, brass key.");
  await choose(page, "Throw the key");
  await expect(trial(page)).toContainText("You win.");
  await expect(trial(page).getByRole("button", { name: /Save/ })).toHaveCount(0);
  expect(await stored()).toBe(before);
  await expect(page.locator("#stage .status li")).toHaveText(["hp 3", "brass key"]);
});

test("a trial asks for what a skipped section would have set", async ({ page, folder }) => {
  await write(page, folder, "# Den\n\n{foe := 2} [[#Brawl]]\n\n# Brawl\n\n{foe} left. [[#Out]]\n\n# Out (win)\n");
  await place(page, "Brawl").click();
  await press(page, "Play from here");
  await expect(trial(page)).toContainText("this trial skipped");
  await trial(page).getByLabel("foe").fill("5");
  await page.keyboard.press("Enter");
  await expect(trial(page)).toContainText("5 left.");
});

test("a trial follows the edits, and never gives an answer to another choice", async ({ page, folder }) => {
  await write(page, folder);
  await place(page, "Gate").click();
  await press(page, "Play from here");
  await choose(page, "Climb over");
  await expect(choices(page)).toHaveText(["Fight", "Run"]);
  await rewrite(page, CRYPT.replace("seen you", "smelt you"));
  await expect(trial(page).locator(".present")).toContainText("It has smelt you.");
  await expect(page.locator(".cm-content")).toBeFocused();
  await rewrite(page, CRYPT.replace("- {once}", "- [[#Fight|Shout]]\n- {once}"));
  await expect(choices(page)).toHaveText(["Shout", "Look in the shed", "Climb over"]);
  await expect(trial(page)).toContainText("has gone back");
});

test("a folder of notes is one book, from whichever note", async ({ page, folder }) => {
  folder.write({
    "tale/start.md": "A door.\n\n- [[hall|Open it]]\n- [[Home (lose)|Leave]]\n",
    "tale/hall.md": "A hall.\n\n- [[Gold (win)|Dig]]\n- [[Home (lose)|Give up]]\n",
    "tale/Gold (win).md": "Riches.\n",
    "tale/Home (lose).md": "Supper.\n",
  });
  await openBench(page, folder);
  await page.locator("#folder-input").setInputFiles(join(folder.path, "tale"));
  await page.locator("#file").selectOption("tale/hall.md");
  await expect(here(page)).toHaveText("hall");
  await expect(chances(page, "Gold")).toHaveText(["25.00%", "100.00%"]);
  await press(page, "Play from here");
  await expect(choices(page)).toHaveText(["Dig", "Give up"]);
  await press(page, "Map");
  await place(page, "Gold").click();
  await expect(page.locator("#file")).toHaveValue("tale/Gold (win).md");
  await expect(here(page)).toHaveText("Gold");
});

test("a large book is drawn round the cursor, and listed whole", async ({ page, folder }) => {
  const room = (at: number) => `## S${at}\n\n- [[#S${at + 1}|On]]\n- [[#S${Math.min(at + 7, 400)}|Leap]]\n\n`;
  await write(page, folder, `${Array.from({ length: 400 }, (_, at) => room(at)).join("")}## S400 (win)\n`);
  await expect(pane(page)).toContainText("The list has all 401.");
  await expect(place(page, "S300")).toHaveCount(0);
  await press(page, "List");
  const listed = page.getByRole("list", { name: "Sections" }).locator("button");
  await expect(listed).toHaveCount(401);
  await listed.nth(300).click();
  await press(page, "Map");
  await expect(here(page)).toHaveText("S300");
  await expect(place(page, "S307")).toHaveCount(1);
});

test("chances that take long hold up nothing, and can be stopped", async ({ page, folder }) => {
  const slow =
    "---\na: 0\nb: 0\n---\n# Top\n\n{a += d100} {b += d100}\n\n- [[#Top|Again]]\n- {if a * b > 90000000} [[#End|Leave]]\n\n# End (win)\n";
  await write(page, folder, slow);
  const stop = pane(page).getByRole("button", { name: "Stop" });
  await expect(stop).toBeVisible({ timeout: 45_000 });
  await page.getByRole("searchbox").fill("3d1");
  await page.keyboard.press("Enter");
  await expect(page.locator("#stage .result")).toHaveText("3");
  await stop.click();
  await expect(pane(page).getByRole("button", { name: "Work them out" })).toBeVisible();
  await rewrite(page, CRYPT);
  await expect(chances(page, "Vault").first()).toContainText("%");
});

test("the pane has the room only while a book is in the editor", async ({ page, folder }) => {
  await write(page, folder);
  await expect(pane(page)).toBeVisible();
  const widths = await Promise.all([pane(page), page.locator("#edit-pane")].map((part) => part.boundingBox()));
  expect(widths.reduce((sum, box) => sum + (box?.width ?? 0), 0)).toBeGreaterThan(1000);
  await press(page, "Hide the map");
  await expect(page.locator("#log-pane")).toBeVisible();
  await press(page, "Show the map");
  await pick(page, folder, { "loot.md": table("Loot", "gold") });
  await expect(pane(page)).toBeHidden();
  await expect(page.locator("#log-pane")).toBeVisible();
});

test("on a phone the book has a tab of its own", async ({ page, folder }) => {
  await write(page, folder);
  await page.setViewportSize({ width: 375, height: 667 });
  await press(page, "Book");
  await place(page, "Ghoul").click();
  await expect(page.locator(".cm-content")).toBeFocused();
  await expect(pane(page)).toBeHidden();
  await press(page, "Book");
  await press(page, "Play from here");
  await expect(choices(page)).toHaveText(["Fight", "Run"]);
  expect(await pane(page).evaluate((part) => part.scrollWidth)).toBe(375);
});
