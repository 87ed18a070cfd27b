// The workbench on a real folder, when nothing goes wrong.

import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { paste, table, typeAtEnd } from "../bench";
import { Folder, press } from "../support";
import { test } from "./vault";

const [INN, LOOT] = [table("Inn", "the Eel"), table("Loot", "gold")];

function options(page: Page) {
  return page.locator("#file option");
}

for (const hasObserver of [true, false]) {
  test(`it follows edits, additions, renames and removals, ${hasObserver ? "told" : "untold"}`, async ({
    page,
    vault,
  }) => {
    if (!hasObserver) await page.addInitScript(() => delete window.FileSystemObserver);
    await vault.open({ "a.md": INN, "z.md": "Prose.\n" });
    expect(await page.evaluate(() => "FileSystemObserver" in window)).toBe(hasObserver);
    await expect(page.locator(".result")).toHaveText("the Eel");
    await vault.write({ "a.md": table("Inn", "the Owl") });
    await expect(page.locator(".result")).toHaveText("the Owl");
    await expect(page.locator(".cm-content")).toContainText("the Owl");
    await vault.write({ "deep/down/b.md": LOOT });
    await expect(page.locator("#list h2")).toHaveText(["a.md", "b.md"]);
    await page.evaluate(async () => {
      const file = await (await vaultRig.folder("Vault")).getFileHandle("a.md");
      await (file as unknown as { move(name: string): Promise<void> }).move("inn.md");
    });
    await expect(options(page)).toHaveText(["deep/down/b.md", "inn.md", "z.md"]);
    await expect(page.locator("#file")).toHaveValue("inn.md");
    await vault.write({ deep: null });
    await expect(options(page)).toHaveText(["inn.md", "z.md"]);
    await vault.holds({ "inn.md": table("Inn", "the Owl"), "z.md": "Prose.\n" });
  });
}

test("many files reach each engine in one message, each with its own text, and an edit sends one", async ({
  page,
  vault,
}) => {
  await vault.visit();
  const sent = await page.evaluateHandle(async () => {
    const [sent, { postMessage }] = [[] as [string, string][][], Worker.prototype];
    Worker.prototype.postMessage = function (message: { files?: [string, Uint8Array | null][] }) {
      const notes = message.files?.filter(([path]) => path.startsWith("n/")) ?? [];
      if (notes.length > 0)
        sent.push(notes.map(([path, bytes]) => [path, new TextDecoder().decode(bytes ?? undefined)]));
      postMessage.call(this, message);
    };
    await Promise.all(Array.from({ length: 250 }, (_, at) => vaultRig.write(`Vault/n/${at}.md`, `n/${at}.md`)));
    return sent;
  });
  await vault.open({ "a.md": INN });
  await expect(page.locator(".result")).toHaveText("the Eel");
  const messages = await sent.evaluate((sent) => sent.splice(0));
  expect([...new Set(messages.map((files) => files.length))]).toEqual([250]);
  expect(messages.flat().filter(([path, text]) => path !== text)).toEqual([]);
  await vault.write({ "n/7.md": LOOT });
  await expect(page.locator("#list h2")).toHaveText(["a.md", "7.md"]);
  expect([...new Set((await sent.jsonValue()).map(String))]).toEqual([`n/7.md,${LOOT}`]);
});

test("hidden folders and node_modules are skipped, and a vault is still known by its mark", async ({ page, vault }) => {
  const files = {
    "notes/.obsidian/app.json": "{}",
    "notes/one/a.md": table("Inn", "`dice: [[b#^loot]]`"),
    "notes/two/b.md": `${LOOT}^loot\n`,
    ".trash/c.md": INN,
    "node_modules/x/d.md": INN,
    "map.png": "no text",
  };
  await vault.open(files);
  await expect(options(page)).toHaveText(["notes/one/a.md", "notes/two/b.md"]);
  await expect(page.locator(".result")).toHaveText("gold");
  await vault.holds(files);
});

for (const [kind, mark, encoding] of [
  ["UTF-16", "\ufeff", "utf16le"],
  ["Windows-1252", "", "latin1"],
] as const) {
  test(`typing is saved in ${kind}, with the file's line ends`, async ({ page, vault }) => {
    const text = mark + table("Café", "crêpe").replaceAll("\n", "\r\n");
    await vault.open({ "a.md": Buffer.from(text, encoding) });
    await expect(page.locator(".result")).toHaveText("crêpe");
    await typeAtEnd(page, "é\nx");
    await vault.holds({ "a.md": `${text}é\r\nx` }, encoding);
    await vault.isSaved();
  });
}

test("new files go into the folder, and over nothing", async ({ page, vault }, info) => {
  await page.addInitScript(() => delete window.FileSystemObserver);
  await vault.open({ "a.md": INN, "my TABLE.md": "Mine.\n" });
  await press(page, "Paste a table");
  await page.locator("textarea").fill(LOOT);
  // It comes when the page has chosen a name, and has not yet used it.
  await page.evaluate(
    () =>
      void navigator.locks.request("tablescript folders", () => new Promise((done) => Object.assign(window, { done }))),
  );
  await press(page, "Add");
  await expect(page.locator("#file")).toHaveValue("My table 2.md");
  await vault.write({ "My table 2.md": "Unseen.\n" });
  await page.evaluate("done()");
  await expect(page.locator("#file")).toHaveValue("My table 2 2.md");
  const files = { "a.md": INN, "my TABLE.md": "Mine.\n", "My table 2.md": "Unseen.\n", "My table 2 2.md": LOOT };
  await vault.holds(files);
  new Folder(info.outputPath()).write({ "a.md": table("Road", "mud") });
  await page.locator("#files-input").setInputFiles(info.outputPath("a.md"));
  await press(page, "Copy into the folder");
  await vault.holds({ ...files, "a 2.md": table("Road", "mud") });
});

test("the copies and their campaign stand aside, and come back whole", async ({ page, vault }) => {
  await vault.visit();
  await paste(page, LOOT);
  await expect(page.locator("#stage h2")).toHaveText("Loot");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveText([/gold/]);
  await vault.open({ "My table.md": INN });
  await expect(page.getByText("Your earlier log and kept values stay in this browser")).toBeVisible();
  await expect(page.locator(".result")).toHaveText("the Eel");
  await expect(page.locator("#log li")).toHaveCount(0);
  await expect(page.getByRole("button", { name: /^Remove/ })).toHaveCount(0);
  await press(page, "Roll");
  await typeAtEnd(page, "real");
  await press(page, "Close the folder");
  await expect(page.locator("#whereabouts")).toContainText("Copies");
  await expect(page.locator(".result")).toHaveText("gold");
  await expect(page.locator("#log li")).toHaveText([/gold/]);
  await vault.holds({ "My table.md": `${INN}real`, "campaign.md": expect.not.stringContaining("gold") });
  await page.reload();
  await expect(page.locator(".cm-content")).toContainText("gold");
  await press(page, "Open “Vault” again");
  await expect(page.locator("#log li")).toHaveText([/the Eel/]);
});

test("the folder is offered again, and opens by itself while that is allowed", async ({ page, vault }) => {
  await vault.open({ "a.md": INN });
  await expect(page.locator(".result")).toHaveText("the Eel");
  await page.reload();
  await expect(options(page)).toHaveText(["a.md"]);
  await page.evaluate(() => sessionStorage.setItem("permission", "prompt"));
  await page.reload();
  await expect(page.locator("#whereabouts")).toContainText("Copies");
  await page.locator("#notices").getByRole("button", { name: "Open “Vault” again" }).click();
  await expect(options(page)).toHaveText(["a.md"]);
});

test("an example goes into the folder only when it has been edited and is wanted", async ({ page, vault }) => {
  await vault.open({});
  await expect(page.locator("#list h2").first()).toBeVisible();
  await page.locator("#file").selectOption("notebook.md");
  await typeAtEnd(page, "an idea");
  await expect(page.getByText("notebook.md is an example")).toBeVisible();
  await vault.isSaved();
  expect(await vault.read()).toEqual({});
  await press(page, "Put it in the folder");
  await vault.holds({ "notebook.md": expect.stringMatching(/an idea$/) });
  await expect(options(page)).toHaveText(["notebook.md"]);
});

test("a folder can still be copied where there is a picker", async ({ page, vault }, info) => {
  new Folder(info.outputPath()).write({ "v/a.md": INN });
  await vault.visit();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Copy a folder")]);
  await chooser.setFiles(info.outputPath("v"));
  await expect(options(page)).toHaveText(["v/a.md"]);
  await expect(page.locator("#whereabouts")).toContainText("Copies");
});

test("with no picker a folder is copied, and all downloads as one zip", async ({ page, vault }, info) => {
  await page.addInitScript(() => delete window.showDirectoryPicker);
  const files = { "v/a.md": INN, "v/café/b.md": Buffer.from(table("Café", "crêpe"), "latin1") };
  new Folder(info.outputPath()).write({ ...files, "v/.obsidian/app.json": "{}", "v/node_modules/c.md": LOOT });
  await vault.visit();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open a folder")]);
  await chooser.setFiles(info.outputPath("v"));
  await expect(page.locator("#stage h2")).toHaveText("Inn");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveCount(1);
  await typeAtEnd(page, "typed");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download all")]);
  const zip = Object.entries(unzipSync(readFileSync(await download.path())));
  expect(Object.fromEntries(zip.map(([path, bytes]) => [path, Buffer.from(bytes).toString("latin1")]))).toEqual({
    "v/.obsidian/": "",
    "v/a.md": `${INN}typed`,
    "v/café/b.md": table("Café", "crêpe"),
    "campaign.md": expect.stringContaining("the Eel"),
  });
});
