// Shared pages as a player meets them, on a phone.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { type Folder, press, test } from "../support";

test.use({ viewport: { width: 360, height: 640 } });

const table = (title: string, row: string) => `## ${title}\n\n| d1 | R |\n|-|-|\n| 1 | ${row} |\n\n`;
const seedOf = (page: Page) => new URLSearchParams(page.url().split("#")[1]).get("seed") ?? "";

async function open(page: Page, folder: Folder, name: string, text: string, ...entries: string[]) {
  folder.write({ [name]: text });
  await page.goto(folder.share(name, ...entries));
}

async function copied(page: Page) {
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void Object.assign(document.body.dataset, { text });
  });
  await press(page, "Copy");
  return (await page.locator("body").getAttribute("data-text")) ?? "";
}

function cutOff(page: Page) {
  return page.evaluate(() =>
    [...document.querySelectorAll("html, main *")]
      .filter((element) => element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1)
      .map((element) => element.tagName),
  );
}

test("a seed in the address is for its own card alone", async ({ page, folder }) => {
  folder.write({ "t.md": table("One", "{d1000000000}") + table("Two", "{d1000000000}") });
  const [url, seen] = [folder.share("t.md"), new Set<string | null>()];
  for (let visit = 0; visit < 2; visit++) {
    await page.goto("about:blank");
    await page.goto(`${url}#seed=7&roll=one`);
    await expect(page.locator(".result").first()).toHaveText(folder.run("roll", "t.md", "one", "-s", "7"));
    await press(page, "Roll Two");
    await expect(page).toHaveURL(/roll=two/);
    seen.add(await page.locator(".result").last().textContent());
  }
  expect(seen.size).toBe(2);
});

test("a handout neither holds, shows nor copies comments, and copies no front matter", async ({ page, folder }) => {
  const note = "---\nplot: SECRET\nbeds: 12\n---\n# Inn\n\n<!--\nSECRET\n\nSECRET\n-->\n\n{beds} beds %%SECRET%%\n";
  await open(page, folder, "inn.md", `${note}\n${table("Plot", "SECRET")}`);
  await expect(page.locator(".handout > *")).toHaveText(["Inn", "12 beds"]);
  expect((await copied(page)).replace(/\s+/g, " ")).toBe("# Inn 12 beds ");
  expect(await page.locator("#contents").textContent()).not.toContain("SECRET");
});

test("a generator and a game hold only what they reach", async ({ page, folder }) => {
  const note = `---\nplot: SECRET\n---\n## Gate\n\nA {beast}. %%SECRET%%\n\n## Solution\n\nSECRET\n\n${table("Beast", "rat<!--SECRET-->")}`;
  const code = '```\n// SECRET\nunused := "SECRET";\nprint(passage("Gate")); confirm("Go on?")\n```\n';
  for (const [entries, shown] of [
    [[], "A rat."],
    [["beast"], "rat"],
  ] as const) {
    await page.goto("about:blank");
    await open(page, folder, "book.md", note + code, ...entries);
    await expect(page.locator(".printed, .result")).toHaveText(shown);
    expect(readFileSync(join(folder.path, "page.html"), "utf8")).not.toContain("SECRET");
  }
});

test("tables of every kind of file roll in a page", async ({ page, folder }) => {
  const foundry = '{"name": "Tide", "formula": "1d1", "results": [{"text": "<p>ebb</p>", "range": [1, 1]}]}';
  folder.write({ "v/a.csv": "d1,Fish\n1,café eel\n", "v/b.json": foundry, "v/c.txt": "d2 Hat\n1 cap\n2 cap\n" });
  await page.goto(folder.share("v"));
  await expect(page.locator(".card")).toHaveCount(3);
  for (const roller of await page.getByRole("button", { name: /^Roll/ }).all()) await roller.click();
  await expect(page.locator(".result")).toHaveText(["café eel", "ebb", "cap"]);
});

test("a page that could only show an error is not written", async ({ folder }) => {
  folder.write({ "a.md": "A {nosuch}.", "b.tbl": "f() :> d6 / 0; print(f())", "c.md": table("Loot", "{nosuch}") });
  expect(() => folder.share("a.md")).toThrow(/nosuch/);
  expect(() => folder.share("b.tbl")).toThrow(/zero/);
  expect(() => folder.share("c.md")).toThrow(/c\.md:5/);
  expect(existsSync(join(folder.path, "page.html"))).toBe(false);
});

test("a double tap answers one question", async ({ page, folder }) => {
  await open(page, folder, "g.tbl", 'ask() :> (print("Hm."); confirm("On?"); clear-screen(); ask()); ask()');
  const box = await page.getByRole("button", { name: "Yes" }).boundingBox();
  const tap = () => page.mouse.click((box?.x ?? 0) + 20, (box?.y ?? 0) + 20);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await tap();
  await expect(page.getByRole("button", { name: "Undo" })).toBeEnabled();
  await tap();
  await page.clock.resume();
  await press(page, "Undo");
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("a long passage is shown from its start, and numbers ask for their keyboard", async ({ page, folder }) => {
  const passage = (first: string) => `print("${first}\\n\\n${"Dust lies on it all.\\n\\n".repeat(30)}")`;
  await open(page, folder, "g.tbl", `${passage("Hall")}; confirm("On?"); ${passage("Crypt")}; input("Coins?")`);
  await expect(page.getByText("Hall")).toBeInViewport();
  await press(page, "Yes");
  await expect(page.getByText("Crypt")).toBeInViewport();
  await page.reload();
  await expect(page.getByText("Crypt")).toBeInViewport();
  await expect(page.getByLabel("Coins?")).toHaveAttribute("inputmode", "decimal");
});

test("printed lines stay apart, and wrapped prose is joined", async ({ page, folder }) => {
  const lines = [
    "You find a rusty sword with a jewelled pommel, worth 250 gold",
    "three potions of healing in a padded case of green leather",
    "Name: Aldric the Bold, a fighter of the far northern wastes.",
    "He is tired.",
  ].join("\n");
  const prose = "The road winds on through the hills and the rain does not stop. ".repeat(4).trim();
  await open(page, folder, "g.tbl", `print(${JSON.stringify(`${lines}\n`)}); print(wrap("${prose}", 72))`);
  await expect(page.locator(".printed")).toHaveCount(2);
  expect(await page.locator(".printed").allTextContents()).toEqual([lines, prose]);
  await page.goto("about:blank");
  await open(page, folder, "h.md", '{d1} item:\n\n```\nprint("rope"); print("lamp")\n```\n');
  expect(await page.locator(".handout p").last().innerText()).toBe("rope\nlamp");
});

test("a script that only prints is a report, whole on the screen, with its seed", async ({ page, folder }) => {
  await open(page, folder, "r.tbl", `print("Hex    {d1000000000}    ${"far and wide ".repeat(7)}END")`);
  await expect(page).toHaveURL(/#seed=\d+$/);
  const first = seedOf(page);
  await press(page, "Roll again");
  await expect(page).not.toHaveURL(new RegExp(`=${first}$`));
  const expected = folder.run("run", "r.tbl", "--seed", seedOf(page));
  await page.reload();
  await expect(page.locator(".present")).toHaveText(expected);
  await expect(page.getByRole("button")).toHaveText(["Roll again", "Copy"]);
  expect(await copied(page)).toBe(expected);
  expect(await cutOff(page)).toEqual([]);
});

test("a handout shows what Obsidian adds to Markdown", async ({ page, folder }) => {
  const note = `# The Eel of McRae

> [!warning]- Mind the step
> It is ==very **steep**== here, and 1 == 1 == {d1}.[^a] ^step

> [!tip]
> See [[Lair|the den]], and \`==code==\`.

| Ale | Cost |
|-|-|
| sour | 2 |
^prices

[^a]: Truly.
`;
  await open(page, folder, "inn.md", note);
  await expect(page).toHaveTitle("The Eel of McRae");
  await expect(page.locator("blockquote h4")).toHaveText(["Mind the step", "Tip"]);
  await expect(page.locator("blockquote p")).toHaveText([
    "It is very steep here, and 1 == 1 == 1.a",
    "See the den, and ==code==.",
  ]);
  await expect(page.locator("mark")).toHaveText("very steep");
  await expect(page.locator("sup")).toHaveText(["a", "a"]);
  await expect(page.locator(".handout p").last()).toHaveText("a Truly.");
  await expect(page.locator(".handout")).not.toContainText("^");
});

test("titles keep their capitals, and a search ignores accents and says when nothing fits", async ({
  page,
  folder,
}) => {
  const others = [..."abcdefgh"].map((letter) => table(`NPC ${letter}`, letter)).join("");
  await open(page, folder, "t.md", `# The Fens of McRae\n\n${others}${table("Café Menu", "eel")}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("The Fens of McRae");
  await expect(page.locator(".card h2").first()).toHaveText("NPC a");
  await page.getByLabel("Find a table").fill("zebra");
  await expect(page.getByText("No table's title has")).toBeVisible();
  await page.getByLabel("Find a table").fill("cafe");
  await expect(page.locator(".card:visible h2")).toHaveText(["Café Menu"]);
  await expect(page.getByText("No table's title has")).toBeHidden();
});
