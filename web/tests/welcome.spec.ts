// A newcomer's first minutes: the inn, the tutorial, and New.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { answering, OF_THE_INN, openBench, openBenchOn, reloadOnceStored, table, typeAtEnd } from "./bench";
import { test as inVault } from "./folder/vault";
import { downloaded, press, test } from "./support";

const MANUAL = readFileSync(join(import.meta.dirname, "../../docs/tutorial.md"), "utf8");
const EXAMPLES = ["inn.md", "lighthouse.md", "notebook.md", "tideway.md"];

async function goToStep(page: Page, number: number) {
  await press(page, "Tutorial");
  for (let step = 1; step < number; step++) await press(page, "Next");
  await expect(page.locator("#lesson")).toContainText(`Step ${number} of`);
}

test("on a phone, the invitation leads to an edit that shows, and then goes", async ({ page, folder }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await openBench(page, folder);
  await press(page, /^Change “pennies”/);
  await page.keyboard.type("groats");
  await page.locator("#tabs [data-pane=roll]").click();
  await expect(page.locator("#stage")).toContainText("groats");
  await expect(page.locator("#invitation")).toBeHidden();
  await reloadOnceStored(page);
  await expect(page.locator("#stage")).toContainText("groats");
  await expect(page.locator("#invitation")).toBeHidden();
});

test("the examples say nothing of a terminal, and are sound together", async ({ page, folder }) => {
  await openBench(page, folder);
  await expect(page.locator("#file option")).toHaveText(EXAMPLES);
  for (const name of EXAMPLES) {
    await page.locator("#file").selectOption(name);
    const text = await downloaded(page, folder, `got/${name}`, () => press(page, "Download"));
    expect(text).not.toMatch(/tablescript|%%/);
  }
  folder.run("check", "--strict", "got");
  for (const entry of await page.locator("#list [data-key]", { hasText: "The whole page" }).all()) {
    const logged = await page.locator("#log li").count();
    await entry.click();
    await expect(page.locator("#log li")).toHaveCount(logged + 1);
  }
});

test("someone with the old examples keeps them, and can get the new", async ({ page, folder }) => {
  const script = readFileSync(join(folder.path, "examples/encounters.tbl"), "utf8");
  const old = [
    { path: "encounters.tbl", text: script, origin: "example", wasExample: false },
    { path: "notebook.md", text: table("Weather", "my own sleet"), origin: "typed", wasExample: true },
  ];
  await openBench(page, folder);
  await reloadOnceStored(page);
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
  await page.evaluate(async (old) => {
    const opening = indexedDB.open("tablescript workbench");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const writing = opening.result.transaction("files", "readwrite");
    writing.objectStore("files").clear();
    for (const { text, ...file } of old)
      writing.objectStore("files").put({ ...file, bytes: new TextEncoder().encode(text), stamp: "1" });
    await new Promise((resolve) => writing.addEventListener("complete", resolve));
  }, old);
  await page.reload();
  await expect(page.locator("#list h2")).toHaveText(["encounters.tbl", "notebook.md"]);
  await press(page, "Show the examples");
  await expect(page.locator("#list h2")).toHaveText(["encounters.tbl", ...EXAMPLES]);
  await page.locator("#list [data-key*='notebook.md#weather']").click();
  await expect(page.locator(".result")).toHaveText("my own sleet");
});

test("each step of the manual's tutorial is live", async ({ page, folder }) => {
  const titles = [...MANUAL.matchAll(/^## \d+\. (.+)/gm)].map(([, title = ""]) => title);
  const shown: [string, RegExp, string | null][] = [
    ["- black dog", /wolf|adder|black dog/, "33.33%"],
    ["wolf ^3", /wolf|adder|black dog/, "60.00%"],
    ["## Tracks", /traces of|bones of|dropped purse/, "33.33%"],
    ["## Guide", /(Maud|Osric|Brokka|Dunmar) the|cousins/, "50.00%"],
    ["hour: 12", /shepherd|wolf/, "66.67%"],
    ["## Reaction", /knife|walking|meal/, "16.67%"],
    ["## Moor", /The fog is coming down/, null],
    ["candles: 3", /draught|shrine/, "75.00%"],
  ];
  expect(titles).toHaveLength(shown.length);
  await openBench(page, folder);
  await press(page, "Tutorial");
  await expect(page.getByRole("button", { name: "Back", exact: true })).toBeDisabled();
  for (const [index, [text, result, odds]] of shown.entries()) {
    await expect(page.locator("#lesson h2")).toHaveText(titles[index] ?? "");
    await expect(page.locator(".lesson-words")).toContainText("Try it:");
    await expect(page.locator(".lesson-words")).not.toContainText(/`|\*\*|\]\(|terminal/);
    await expect(page.locator(".cm-content")).toContainText(text);
    await expect(page.locator("#stage")).toContainText(result);
    await expect(page.locator(odds ? "#odds" : "#book-pane")).toContainText(odds ?? "75.00%");
    await expect(page.locator("#messages li, .notice, .problem")).toHaveCount(0);
    await press(page, index === shown.length - 1 ? "Finish" : "Next");
  }
  await expect(page.locator("#lesson")).toBeHidden();
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
});

test("typing in a step outlasts other steps and a reload, until it is given up", async ({ page, folder }) => {
  await openBench(page, folder);
  await goToStep(page, 1);
  await typeAtEnd(page, "- wild boar\nand its young\n");
  await press(page, "Next");
  await expect(page.locator("#odds")).toContainText("60.00%");
  await expect(page.locator("#odds")).not.toContainText("wild boar");
  await press(page, "Back");
  await expect(page.locator("#odds")).toContainText("wild boar");
  await reloadOnceStored(page);
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
  await expect(page.locator("#file option")).toHaveText(EXAMPLES);
  await goToStep(page, 1);
  await answering(page, "dismiss", () => press(page, "Start this page again"));
  await press(page, "Copy to my files");
  await expect(page.locator("#file option")).toHaveText(["beasts.md"]);
  await expect(page.locator("#odds")).toContainText("wild boar");
  await goToStep(page, 1);
  await answering(page, "accept", () => press(page, "Start this page again"));
  await expect(page.locator("#odds")).toContainText("33.33%");
  await expect(page.locator(".cm-content")).not.toContainText("wild boar");
});

test("the tutorial and the user's files know nothing of each other's names or rolls", async ({ page, folder }) => {
  const own = table("Omen", "a {Beast}") + table("Hoard", "gems");
  await openBenchOn(page, folder, { "a.md": own, "tracks.md": table("Beast", "dragon") });
  await press(page, /^Hoard/);
  await expect(page.locator("#log li")).toHaveCount(1);
  await goToStep(page, 3);
  await expect(page.locator("#stage h2")).toHaveText("Tracks");
  await expect(page.locator("#log li")).toHaveCount(0);
  await press(page, "Roll");
  await expect(page.locator("#log li")).toContainText("tracks");
  await typeAtEnd(page, "- {Hoard}\n");
  await expect(page.locator("#messages")).toContainText("Hoard");
  await press(page, "Close the tutorial");
  await expect(page.locator("#stage h2")).toHaveText("Hoard");
  await expect(page.locator("#log li")).toHaveText([/gems/]);
  await expect(page.locator("#file option")).toHaveText(["a.md", "tracks.md"]);
  await press(page, /^Omen/);
  await expect(page.locator(".result")).toHaveText("a dragon");
});

inVault("the tutorial writes nothing in a real folder, and New does", async ({ page, vault }) => {
  const files = { "a.md": table("Inn", "the Eel") };
  await vault.open(files);
  await expect(page.locator(".result")).toContainText("the Eel");
  await goToStep(page, 1);
  await typeAtEnd(page, "- wild boar\n");
  await expect(page.locator("#odds")).toContainText("wild boar");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveCount(1);
  await expect(page.locator("#notices")).not.toContainText("tutorial");
  await press(page, "New");
  await press(page, "Start");
  await expect(page.locator("#stage h2")).toHaveText("On the road");
  const added = { ...files, "My table.md": expect.stringContaining("## On the road") };
  await vault.holds(added);
  await press(page, "Roll");
  await vault.holds({ ...added, "campaign.md": expect.not.stringContaining("beast") });
});

test("New adds each kind of page under a free name, and each passes check", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "My table.md": table("Inn", "the Eel") });
  for (const [kind, name, words] of [
    ["A table", "My table 2.md", /On the road/],
    ["A generator", "My generator.md", /traveller with/],
    ["A gamebook", "My gamebook.md", /The miller's goat/],
    ["A solo campaign", "My solo campaign.md", /Ask the oracle/],
  ] as const) {
    await press(page, "New");
    await page.getByRole("radio", { name: kind }).check();
    await press(page, "Start");
    await expect(page.locator("#file")).toHaveValue(name);
    await expect(page.locator("#stage")).toContainText(words);
    await downloaded(page, folder, `got/${name}`, () => press(page, "Download"));
    folder.run("check", "--strict", `got/${name}`);
  }
  folder.run("check", "--strict", "got");
  await press(page, /^Inn/);
  await expect(page.locator(".result")).toHaveText("the Eel");
});

test("a plain list rolls while it is being written", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "a.md": table("Inn", "the Eel") });
  await typeAtEnd(page, "## Pets\n\n- a newt\n- a newt\n");
  await expect(page.locator("#stage h2")).toHaveText("Pets");
  await expect(page.locator(".result")).toHaveText("a newt");
  await page.locator(".cm-content").fill("## Pets\n\n- a toad\n- a toad\n");
  await reloadOnceStored(page);
  await expect(page.locator(".result")).toHaveText("a toad");
});

test("among many notes, an edit sends one file, and a new page is still noticed", async ({ page, folder }) => {
  await page.addInitScript(() => {
    const [post, sent] = [Worker.prototype.postMessage, new Set<string>()];
    Object.assign(window, { sent });
    Worker.prototype.postMessage = function (message: { files?: [string][] }) {
      for (const [path] of message.files ?? []) sent.add(path);
      post.call(this, message);
    };
  });
  const notes = Array.from({ length: 250 }, (_, number) => [`v/n${number}.md`, "Dear diary.\n"]);
  folder.write({ ...Object.fromEntries(notes), "v/a.md": table("Inn", "the Eel") });
  await openBench(page, folder);
  await page.locator("#folder-input").setInputFiles(join(folder.path, "v"));
  await expect(page.locator(".result")).toHaveText("the Eel");
  await page.evaluate("sent.clear()");
  await page.locator(".cm-content").fill(table("Inn", "the Crown"));
  await expect(page.locator(".result")).toHaveText("the Crown");
  expect(await page.evaluate("[...sent]")).toEqual(["v/a.md"]);
  await page.locator("#file").selectOption("v/n7.md");
  await typeAtEnd(page, "\nI walked {d1 + 40} miles.\n");
  await expect(page.locator("#stage")).toContainText("I walked 41 miles.");
});
