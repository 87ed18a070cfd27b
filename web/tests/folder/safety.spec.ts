// Neither the user's typing nor another program's change is ever lost.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";
import { answering, table, typeAtEnd, wouldAskBeforeLeaving } from "../bench";
import { HOSTILE, press } from "../support";
import { test, type Vault } from "./vault";

const INN = table("Inn", "the Eel");
const [MINE, THEIRS] = [`${INN}mine`, INN + HOSTILE];

test.beforeEach(async ({ page, vault }) => {
  await vault.open({ "a.md": INN });
  await expect(page.locator(".result")).toHaveText("the Eel");
});

async function clash(vault: Vault) {
  await vault.race("a.md", THEIRS);
  await typeAtEnd(vault.page, "mine");
  await expect(vault.page.getByRole("alert")).toContainText("a.md was changed elsewhere");
}

/** The tab goes with no warning, once what was typed has reached the browser's store. */
async function closeAndReturn(vault: Vault) {
  const count = () =>
    new Promise((done) => {
      const opening = indexedDB.open("tablescript folders");
      opening.onsuccess = () => {
        const counting = opening.result.transaction("drafts").objectStore("drafts").count();
        counting.onsuccess = () => done(counting.result);
      };
    });
  expect(await vault.page.evaluate(count)).toBe(1);
  await vault.page.close();
  return vault.inAnotherTab();
}

for (const [answer, files] of [
  ["Keep both", { "a.md": THEIRS, "a (my version).md": MINE }],
  ["Keep mine", { "a.md": MINE }],
  ["Keep the folder’s", { "a.md": THEIRS }],
] as const) {
  test(`a change made just before a save is not written over: ${answer}`, async ({ page, vault }) => {
    await clash(vault);
    await expect(page.locator("#whereabouts")).toContainText("Not saved: a.md");
    expect(await vault.read()).toEqual({ "a.md": THEIRS });
    await press(page, "Choose what to keep");
    await expect(page.locator("dialog mark")).toHaveText(["mine", HOSTILE]);
    await press(page, answer);
    await vault.holds(files);
    await vault.isSaved();
    await expect(page.locator(".cm-content")).toContainText(answer === "Keep mine" ? "mine" : HOSTILE);
  });
}

test("a change of the same size and time is noticed", async ({ page, vault }) => {
  await page.addInitScript(() => {
    delete window.FileSystemObserver;
    Object.defineProperty(File.prototype, "lastModified", { value: 1 });
  });
  await page.reload();
  await expect(page.locator(".result")).toHaveText("the Eel");
  await vault.race("a.md", table("Inn", "the Owl"));
  await typeAtEnd(page, "mine");
  await expect(page.getByRole("alert")).toContainText("changed elsewhere");
  expect(await vault.read()).toEqual({ "a.md": table("Inn", "the Owl") });
});

test("Keep mine does not write over a change that came after the question", async ({ page, vault }) => {
  await clash(vault);
  await press(page, "Choose what to keep");
  await expect(page.locator("dialog")).toBeVisible();
  await vault.write({ "a.md": `${INN}later` });
  await press(page, "Keep mine");
  await press(page, "Choose what to keep");
  await expect(page.locator("dialog mark")).toHaveText(["mine", "later"]);
  expect(await vault.read()).toEqual({ "a.md": `${INN}later` });
});

test("both versions outlast the tab", async ({ vault }) => {
  await clash(vault);
  const later = await closeAndReturn(vault);
  await press(later.page, "Choose what to keep");
  await press(later.page, "Keep both");
  await later.holds({ "a.md": THEIRS, "a (my version).md": MINE });
});

test("typing is saved on the next visit if the tab closed before it was", async ({ page, vault }) => {
  await page.evaluate(() => void navigator.locks.request("tablescript folders", () => new Promise(() => {})));
  await typeAtEnd(page, "mine");
  expect(await wouldAskBeforeLeaving(page)).toBe(true);
  expect(await vault.read()).toEqual({ "a.md": INN });
  const later = await closeAndReturn(vault);
  await expect(later.page.getByText("What you typed in a.md had not been saved")).toBeVisible();
  await later.holds({ "a.md": MINE });
});

test("lost permission is told of, and typing and rolls wait for it", async ({ page, vault }) => {
  await vault.rig({ permission: "prompt" });
  await typeAtEnd(page, "mine");
  await expect(page.getByRole("alert")).toContainText("no longer lets this page save");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveCount(1);
  await press(page, "Allow it");
  await vault.holds({ "a.md": MINE, "campaign.md": expect.stringContaining("the Eel") });
  await vault.isSaved();
});

test("a full disk is told of, and the save is tried again", async ({ page, vault }) => {
  await vault.rig({ fault: "QuotaExceededError" });
  await typeAtEnd(page, "mine");
  await expect(page.getByRole("alert")).toContainText("a.md could not be saved: the disk is full");
  await vault.rig({ fault: null });
  await vault.holds({ "a.md": MINE });
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("typing that is left when the folder is closed can be downloaded, and is saved later", async ({ page, vault }) => {
  await vault.rig({ fault: "InvalidStateError" });
  await typeAtEnd(page, "mine");
  await press(page, "Close the folder");
  await expect(page.getByRole("alert")).toContainText("has not been saved in “Vault”");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download my typing")]);
  expect(Buffer.from(unzipSync(readFileSync(await download.path()))["a.md"] ?? []).toString()).toBe(MINE);
  await vault.rig({ fault: null });
  await press(page, "Open a folder");
  await vault.holds({ "a.md": MINE });
});

test("typing that neither the disk nor the browser will take is not let go unasked", async ({ page, vault }) => {
  await vault.rig({ fault: "InvalidStateError" });
  await page.evaluate(() => void indexedDB.open("tablescript folders", 2));
  await typeAtEnd(page, "mine");
  await expect(page.getByRole("alert")).toContainText("only in this tab");
  expect(await answering(page, "dismiss", () => press(page, "Close the folder"))).toContain("Lose what you typed");
  await expect(page.locator(".cm-content")).toContainText("mine");
});

test("a file that is removed under typing is put back only if the user says", async ({ page, vault }) => {
  await vault.race("a.md", null);
  await typeAtEnd(page, "mine");
  await press(page, "Choose what to keep");
  expect(await vault.read()).toEqual({});
  await press(page, "Put it back");
  await vault.holds({ "a.md": MINE });
});

test("typing follows a folder that has been moved", async ({ page, vault }) => {
  await vault.write({ "a.md": INN }, "Moved");
  await page.evaluate(() => vaultRig.write("Vault", null));
  await expect(page.getByRole("alert")).toContainText("“Vault” has been moved or removed");
  await typeAtEnd(page, "mine");
  await vault.rig({ picks: "Moved" });
  await press(page, "Find it");
  await expect.poll(() => vault.read("utf8", "Moved")).toEqual({ "a.md": MINE });
  await vault.isSaved();
});

test("two tabs follow one another, and keep both versions when they type at once", async ({ page, vault }) => {
  const other = await vault.inAnotherTab();
  await expect(other.page.locator(".result")).toHaveText("the Eel");
  await typeAtEnd(page, "one ");
  await expect(other.page.locator(".cm-content")).toContainText("one");
  await vault.rig({ fault: "InvalidStateError" });
  await typeAtEnd(page, "mine");
  await typeAtEnd(other.page, "yours");
  await vault.holds({ "a.md": `${INN}one yours` });
  await vault.rig({ fault: null });
  await press(page, "Choose what to keep");
  await press(page, "Keep both");
  await vault.holds({ "a.md": `${INN}one yours`, "a (my version).md": `${INN}one mine` });
  await expect(other.page.locator("#file option")).toHaveCount(2);
});
