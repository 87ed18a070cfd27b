// What the workbench's tests do again and again.

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { type Folder, press } from "./support";

export const WORKBENCH = join(import.meta.dirname, "../dist/workbench.html");

export function table(title: string, ...rows: string[]) {
  const lines = rows.map((row, index) => `| ${index + 1} | ${row} |\n`);
  return `## ${title}\n\n| d${rows.length} | R |\n|-|-|\n${lines.join("")}\n`;
}

/** Every roll of the inn, on which a first visit opens, has these words. */
export const OF_THE_INN = "For the price of a drink";

export async function openBench(page: Page, folder: Folder) {
  copyFileSync(WORKBENCH, join(folder.path, "bench.html"));
  await page.goto(folder.url("bench.html"));
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
}

export async function openTab(first: Page) {
  const page = await first.context().newPage();
  await page.goto(first.url());
  await expect(page.locator("#stage :is(.result, .handout)").first()).not.toBeEmpty();
  return page;
}

export async function pick(page: Page, folder: Folder, files: Record<string, string | Buffer>) {
  folder.write(files);
  await page.locator("#files-input").setInputFiles(Object.keys(files).map((name) => join(folder.path, name)));
}

/** The workbench, on files that have tables and come in order. */
export async function openBenchOn(page: Page, folder: Folder, files: Record<string, string | Buffer>) {
  await openBench(page, folder);
  await pick(page, folder, files);
  await expect(page.locator("#list h2")).toHaveText(Object.keys(files).map((path) => path.replace(/.*\//, "")));
  await expect(page.locator("#stage")).not.toContainText(OF_THE_INN);
}

/** The workbench, on a script whose tables have parameters. */
export function openEncounters(page: Page, folder: Folder) {
  return openBenchOn(page, folder, { "encounters.tbl": readFileSync(join(folder.path, "examples/encounters.tbl")) });
}

export async function paste(page: Page, text: string) {
  await press(page, "Paste a table");
  await page.locator("textarea").fill(text);
  await press(page, "Add");
  await expect(page.locator("#file")).toHaveValue(/My table/);
}

export async function typeAtEnd(page: Page, text: string) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(text);
}

export async function search(page: Page, words: string) {
  await page.getByRole("searchbox").fill(words);
  await page.keyboard.press("Enter");
}

export function wouldAskBeforeLeaving(page: Page) {
  return page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
}

export async function reloadOnceStored(page: Page) {
  await expect.poll(() => wouldAskBeforeLeaving(page)).toBe(false);
  await page.reload();
}

/** Gives the question that `act` brings up. */
export async function answering(page: Page, answer: "accept" | "dismiss", act: () => Promise<unknown>) {
  const asked = page.waitForEvent("dialog").then((dialog) => dialog[answer]().then(() => dialog.message()));
  await act();
  return asked;
}
