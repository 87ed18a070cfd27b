import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { openBench, openEncounters, paste } from "./bench";
import { downloaded, HOSTILE, press, test } from "./support";

test("one part is rerolled, kept, and carried on with on the command line", async ({ page, folder }) => {
  await openBench(page, folder);
  await page.getByRole("searchbox").fill("{a: d1000000000, b: d1000000000}");
  await page.keyboard.press("Enter");
  const fields = page.locator(".result dd");
  await expect(fields).toHaveCount(2);
  const [a = "", b = ""] = await fields.allTextContents();
  await page.getByTitle("Reroll b").click();
  await expect(fields.last()).not.toHaveText(b);
  await expect(fields.first()).toHaveText(a);
  await press(page, "Undo");
  await expect(fields).toHaveText([a, b]);
  await press(page, "Keep");
  await page.getByLabel("Its name").fill("the pair");
  await page.keyboard.press("Enter");
  await expect(page.locator("#kept h3")).toHaveText("the-pair");
  await page.reload();
  await expect(page.locator("#kept dd")).toHaveText([a, b]);
  await expect(page.locator("#log li")).toHaveCount(2);
  await downloaded(page, folder, "c.md", () => press(page, "Download the campaign"));
  expect(folder.run("roll", "--campaign", "c.md", "hp := 7", "the-pair.a")).toBe(`${a}\n`);
  page.once("dialog", (dialog) => dialog.accept());
  await page.locator("#campaign-input").setInputFiles(join(folder.path, "c.md"));
  await expect(page.locator("#kept h3")).toHaveText(["the-pair", "hp"]);
});

test("the odds follow a slider", async ({ page, folder }) => {
  await openEncounters(page, folder);
  await press(page, /^Encounter/);
  await page.getByLabel("terrain").selectOption("road");
  const wolves = page.locator("#odds tr", { hasText: "wolves" }).locator("td");
  for (const hour of ["12", "23"]) {
    await page.getByLabel("hour slider").fill(hour);
    const exact = folder.run("odds", "examples/encounters.tbl", "--rows", `encounter(${hour}, "road")`);
    await expect(wolves).toHaveText(/wolves +([\d.]+%)/.exec(exact)?.[1] ?? "?");
  }
});

test("a dropped vault is searched, dealt from and shared", async ({ page, folder }) => {
  folder.write({
    "v/.obsidian/app.json": "{}",
    "v/inns/Inn.md": "## Guests\n\n| d2 | Who |\n|-|-|\n| 1 | a cooper |\n| 2 | `dice: [[Folk#^t]]` |\n",
    "v/lists/Folk.md": "| d1 | Folk |\n|-|-|\n| 1 | a nun |\n^t\n",
    "v/map.png": "not a note",
  });
  await openBench(page, folder);
  const data = { items: [], files: [join(folder.path, "v")], dragOperationsMask: 1 };
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", { type, x: 500, y: 70, data });
  await expect(page.locator("#list h2")).toHaveText(["Inn.md", "Folk.md"]);
  await page.getByRole("searchbox").fill("coop");
  await expect(page.locator("#list h2")).toHaveText(["Inn.md"]);
  await press(page, /^Guests/);
  const dealt = [];
  for (const left of [1, 0]) {
    await press(page, "Deal");
    await expect(page.getByText(`${left} left`)).toBeVisible();
    dealt.push(await page.locator(".result").textContent());
  }
  expect(dealt.sort()).toEqual(["a cooper", "a nun"]);
  await press(page, "Share");
  await expect(page.locator("dialog li")).toContainText(["v/inns/Inn.md", "v/lists/Folk.md"]);
  const shared = await downloaded(page, folder, "saved.html", () => press(page, "Save the page"));
  folder.share("v/inns/Inn.md", "-f", "v");
  // The command line has also loaded the note by name, which the page records.
  const bare = (html: string) => html.replace(/"load":\[.*?\]|"id":"\w{32}"/g, "");
  expect(bare(shared) === bare(readFileSync(join(folder.path, "page.html"), "utf8"))).toBe(true);
  await page.goto(folder.url("saved.html"));
  await expect(page.locator(".result")).toHaveText(/a (cooper|nun)/);
});

test("an edit is checked, rolled and kept, and not lost without a question", async ({ page, folder }) => {
  await openBench(page, folder);
  await paste(page, "| d2 | R |\n|-|-|\n| 1 | 🎲é {d1} |\n");
  await expect(page.locator("#messages")).toContainText("no row for 2");
  await expect(page.locator(".token-dice")).toHaveText("d1");
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("| 2 | 🎲é {d1} |");
  await expect(page.locator("#messages li")).toHaveCount(0);
  await expect(page.locator(".result")).toHaveText("🎲é 1");
  await page.reload();
  await expect(page.locator(".cm-content")).toContainText("| 2 | 🎲é");
  page.once("dialog", (dialog) => dialog.dismiss());
  await press(page, "Remove");
  expect(await downloaded(page, folder, "t.md", () => press(page, "Download"))).toContain("| 2 | 🎲é {d1} |");
});

test("hostile text stays text, and an endless roll can be stopped", async ({ page, folder }) => {
  await openBench(page, folder);
  await paste(page, `| d1 | ${HOSTILE} |\n|-|-|\n| 1 | {${JSON.stringify(HOSTILE).replaceAll("`", "")}} |\n`);
  await press(page, "Roll");
  await expect(page.locator("#log")).toContainText("<img src=x");
  await expect(page.locator("#panes :is(img, script)")).toHaveCount(0);
  await page.getByRole("searchbox").fill("(spin() :> spin(); spin())");
  await page.keyboard.press("Enter");
  await press(page, "Stop");
  await expect(page.getByRole("alert")).toHaveText("Stopped.");
  await page.getByRole("searchbox").fill("d6");
  await page.keyboard.press("Enter");
  await expect(page.locator("#log li")).toHaveCount(2);
});

test("on a phone, a tapped table is rolled and nothing is wider than the screen", async ({ page, folder }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await openBench(page, folder);
  await press(page, "Tables");
  await press(page, /^Market stalls/);
  await expect(page.locator(".result dt")).toHaveText(["Wares", "Seller", "Catch"]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("several lines from a keyboard at once change nothing else in a long file", async ({ page, folder }) => {
  await openBench(page, folder);
  const download = () => page.getByRole("button", { name: "Download", exact: true }).first().click();
  const before = await downloaded(page, folder, "before.md", download);
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("\n## Cellar\n\n- rats\n");
  await expect(page.locator("#list")).toContainText("Cellar");
  expect(await downloaded(page, folder, "after.md", download)).toBe(`${before}\n## Cellar\n\n- rats\n`);

  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText("## Attic\n\n- bats\n");
  await expect(page.locator("#list")).toContainText("Attic");
  expect(await downloaded(page, folder, "replaced.md", download)).toBe("## Attic\n\n- bats\n");

  // The editor's own cursor is still at the end.
  await page.locator(".cm-line", { hasText: "- bats" }).evaluate((line) => {
    getSelection()?.collapse(line, 0);
    const input = { inputType: "insertText", data: "- owls\n", bubbles: true, cancelable: true };
    line.dispatchEvent(new InputEvent("beforeinput", input));
  });
  expect(await downloaded(page, folder, "moved.md", download)).toBe("## Attic\n\n- owls\n- bats\n");
});
