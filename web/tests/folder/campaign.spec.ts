// The campaign of a real folder.

import { expect } from "@playwright/test";
import { paste, table } from "../bench";
import { press } from "../support";
import { test } from "./vault";

const INN = table("Inn", "the Eel → north");

test("a page of the user's own stays whole, in its encoding, and is untouched until a roll", async ({
  page,
  vault,
}) => {
  const own = "# Château\r\n\r\nMy own words.\r\n";
  await vault.open({ "a.md": INN, "Campaign.md": Buffer.from(own, "latin1") });
  await expect(page.locator(".result")).toContainText("the Eel");
  expect((await vault.read("latin1"))["Campaign.md"]).toBe(own);
  await press(page, "Deal");
  await expect(page.locator("#log li")).toHaveCount(1);
  await vault.isSaved();
  const { "Campaign.md": text = "", ...others } = await vault.read("latin1");
  expect(Object.keys(others)).toEqual(["a.md"]);
  expect(text.slice(0, own.length)).toBe(own);
  expect(text).toContain("the Eel &#8594; north\r\n");
  expect(text).not.toMatch(/[^\r]\n/);
  await page.reload();
  await expect(page.getByText("0 left to deal")).toBeVisible();
});

test("what another program writes in it is followed and kept, and Undo takes out only its line", async ({
  page,
  vault,
}) => {
  await vault.open({ "a.md": INN });
  await expect(page.locator(".result")).toContainText("the Eel");
  await press(page, "Roll");
  await vault.holds({ "a.md": INN, "campaign.md": expect.stringContaining("the Eel") });
  const edited = `My words.\n\n${(await vault.read())["campaign.md"]?.replace("-kept\n", "-kept\nhp := 7;\n")}`;
  await vault.write({ "campaign.md": edited });
  await expect(page.locator("#kept h3")).toHaveText("hp");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveCount(2);
  await press(page, "Undo");
  await expect(page.locator("#log li")).toHaveCount(1);
  await vault.holds({ "a.md": INN, "campaign.md": edited });
});

test("opening another campaign keeps the page that it replaces", async ({ page, vault }) => {
  await vault.open({ "a.md": INN, "campaign.md": "My own words.\n" });
  await expect(page.locator(".result")).toContainText("the Eel");
  await page.locator("#campaign-input").setInputFiles(`${import.meta.dirname}/../fixtures/campaign-1.md`);
  await vault.holds({
    "a.md": INN,
    "campaign.md": expect.stringContaining("snow"),
    "campaign (replaced).md": "My own words.\n",
  });
});

test("the browser's campaign is copied into the folder only when that is asked for", async ({ page, vault }) => {
  await vault.visit();
  await paste(page, table("Loot", "gold"));
  await expect(page.locator("#stage h2")).toHaveText("Loot");
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveCount(1);
  await vault.open({ "a.md": INN });
  await expect(page.locator("#log li")).toHaveCount(0);
  await press(page, "Copy them into the folder");
  await expect(page.locator("#log li")).toHaveText([/gold/]);
  await vault.holds({ "a.md": INN, "campaign.md": expect.stringContaining("gold") });
});

test("two tabs that roll at once lose no line", async ({ page, vault }) => {
  await vault.open({ "a.md": INN });
  await expect(page.locator(".result")).toContainText("the Eel");
  const other = await vault.inAnotherTab();
  await expect(other.page.locator(".result")).toContainText("the Eel");
  const roll = (button: HTMLElement) => [1, 2, 3, 4].map(() => button.click());
  await Promise.all([page, other.page].map((tab) => tab.locator("#stage .chief").evaluate(roll)));
  await expect.poll(async () => (await vault.read())["campaign.md"]?.match(/the Eel/g)?.length).toBe(8);
  for (const tab of [vault, other]) {
    await expect(tab.page.locator("#log li")).toHaveCount(8);
    await tab.isSaved();
  }
});
