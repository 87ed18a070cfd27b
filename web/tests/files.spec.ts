// The workbench loses no work, and locks none away.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { answering, openBench, openBenchOn, openTab, paste, pick, reloadOnceStored, table, typeAtEnd } from "./bench";
import { downloaded, press, test } from "./support";

const SPIN = "spin(n) :> spin(n + 1); spin(1)";

test("a script that never ends can be mended, before a Stop or after it", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "only.tbl": 'table t :> <"a", "b">;\n' });
  await typeAtEnd(page, SPIN);
  await press(page, "Play game");
  await press(page, "Stop");
  await expect(page.getByText("Stopped.")).toHaveCount(1);
  await reloadOnceStored(page);
  await expect(page.getByRole("button", { name: "Stop" })).toBeVisible();
  await expect(page.locator(".cm-content")).toContainText(SPIN);
  expect(await downloaded(page, folder, "got.tbl", () => press(page, "Download"))).toContain(SPIN);
  await page.locator(".cm-content").fill('print("mended")');
  await expect(page.locator("#stage")).toContainText("mended");
  await expect(page.locator(".working:visible")).toHaveCount(0);
  await reloadOnceStored(page);
  await expect(page.locator(".cm-content")).toHaveText('print("mended")');
});

test("Download and Remove act on a pasted script that never ends", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") });
  await paste(page, `\`\`\`tablescript\n${SPIN}\n\`\`\`\n`);
  await expect(page.getByRole("button", { name: "Stop" })).toBeVisible();
  expect(await downloaded(page, folder, "got.md", () => press(page, "Download"))).toContain(SPIN);
  expect(await answering(page, "accept", () => press(page, "Remove"))).toContain("My table.md");
  await expect(page.locator("#file option")).toHaveText(["a.md"]);
  await expect(page.locator(".result")).toHaveText("the Eel");
});

test("tabs follow one another's typing, and make no copies", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") });
  const other = await openTab(page);
  for (const [writer, reader, words] of [
    [page, other, "one "],
    [other, page, "two "],
    [page, other, "three"],
  ] as const) {
    await typeAtEnd(writer, words);
    await expect(reader.locator(".cm-content")).toContainText(words);
  }
  expect(await downloaded(other, folder, "got.md", () => press(other, "Download"))).toContain("one two three");
  await page.locator(".cm-content").fill(table("Inn", "the Crown"));
  await expect(other.locator(".result")).toHaveText("the Crown");
  await reloadOnceStored(page);
  await expect(page.locator("#file option")).toHaveText(["a.md"]);
});

test("a tab that has heard nothing still asks before it loses another's typing", async ({ page, folder }) => {
  await page.addInitScript(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") });
  const other = await openTab(page);
  await typeAtEnd(page, "an idea");
  await reloadOnceStored(page);
  expect(await answering(other, "dismiss", () => press(other, "Remove"))).toContain("what you typed in a.md");
  await pick(other, folder, { "a.md": table("Inn", "the Eel") });
  await expect(other.locator("dialog")).toContainText("a.md, which you have typed in");
  await press(other, "Cancel");
  await expect(other.locator(".cm-content")).toContainText("an idea");
});

test("typing in two tabs at the same time keeps both versions", async ({ page, folder }) => {
  await page.addInitScript(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") });
  const other = await openTab(page);
  await typeAtEnd(page, "mine");
  await reloadOnceStored(page);
  await typeAtEnd(other, "yours");
  await expect(other.locator("#file option")).toHaveText([/other tab/, "a.md"]);
  await expect(other.locator(".cm-content")).toContainText("yours");
  await other.locator("#file").selectOption({ index: 0 });
  await expect(other.locator(".cm-content")).toContainText("mine");
});

test("tabs follow one another's log, decks and removals", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel", "the Crown"), "b.md": table("Loot", "gold") });
  const other = await openTab(page);
  await press(page, "Deal");
  await expect(other.locator("#log li")).toHaveCount(1);
  await expect(other.getByText("1 left to deal")).toBeVisible();
  const campaign = await downloaded(other, folder, "c.md", () => press(other, "Download the campaign"));
  expect(campaign).toContain("*deal inn*");
  await press(page, "Remove");
  await expect(other.locator("#file option")).toHaveText(["b.md"]);
  await expect(other.locator("#stage h2")).toHaveText("Loot");
});

test("a different file of the same name is kept or replaced as the user says", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a/Tables.md": table("Inn", "the Eel") });
  await pick(page, folder, { "b/Tables.md": table("Loot", "gold") });
  await press(page, "Keep both");
  await expect(page.locator("#list [data-key] span")).toHaveText(["Loot", "Inn"]);
  await pick(page, folder, { "c/Tables.md": table("Road", "mud") });
  await press(page, "Replace");
  await expect(page.locator("#list [data-key] span")).toHaveText(["Loot", "Road"]);
});

test("files and their folder are listed once, whichever comes first", async ({ page, folder }) => {
  const files = { "v/a.md": table("Inn", "the Eel"), "v/deep/b.md": table("Loot", "gold") };
  await openBenchOn(page, folder, files);
  await page.locator("#folder-input").setInputFiles(join(folder.path, "v"));
  await expect(page.locator("#file option")).toHaveText(Object.keys(files));
  await pick(page, folder, { "v/deep/b.md": files["v/deep/b.md"] });
  await expect(page.getByText("Opened v/deep/b.md.")).toBeVisible();
  await expect(page.locator("#file option")).toHaveText(Object.keys(files));
});

test("the examples stay beside a note with no tables, and come back", async ({ page, folder }) => {
  const examples = ["inn.md", "lighthouse.md", "notebook.md", "tideway.md"];
  await openBench(page, folder);
  await pick(page, folder, { "diary.md": "Dear diary.\n" });
  await expect(page.locator("#file option")).toHaveText(["diary.md", ...examples]);
  await pick(page, folder, { "a.md": table("Inn", "the Eel") });
  await expect(page.locator("#list h2")).toHaveText(["a.md"]);
  expect(await answering(page, "dismiss", () => press(page, "Remove all"))).toContain("Remove every file");
  await expect(page.locator("#file option")).toHaveText(["a.md", "diary.md"]);
  await answering(page, "accept", () => press(page, "Remove all"));
  await expect(page.locator("#list h2")).toHaveText(examples);
  await answering(page, "accept", () => press(page, "Remove all"));
  await expect(page.locator("#file option")).toHaveCount(0);
  await press(page, "Show the examples");
  await expect(page.locator("#list h2")).toHaveText(examples);
});

const NOTE = table("Café", "crêpe");
const CRLF = NOTE.replaceAll("\n", "\r\n");
for (const [kind, text, encoding, end] of [
  ["UTF-8 with a mark", `\ufeff${CRLF}`, "utf8", "\r\n"],
  ["mixed line ends", NOTE.replace("|-|-|\n", "|-|-|\r\n"), "utf8", "\n"],
  ["UTF-16", `\ufeff${CRLF}`, "utf16le", "\r\n"],
  ["Windows-1252", CRLF, "latin1", "\r\n"],
] as const) {
  test(`typing changes no other byte of ${kind}`, async ({ page, folder }) => {
    await openBenchOn(page, folder, { "a.md": Buffer.from(text, encoding) });
    await typeAtEnd(page, "é\nx");
    await downloaded(page, folder, "got.md", () => press(page, "Download"));
    expect(readFileSync(join(folder.path, "got.md"))).toEqual(Buffer.from(`${text}é${end}x`, encoding));
  });
}
