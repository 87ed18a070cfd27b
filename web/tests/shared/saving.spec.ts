import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { downloaded, type Folder, press, test } from "../support";

const GAME = readFileSync(join(import.meta.dirname, "../fixtures/toll.tbl"), "utf8");
/** What a page of that game stored in format 1, and the part of its key that names the page. */
const FORMAT_1: { id: string; stored: string } = JSON.parse(
  readFileSync(join(import.meta.dirname, "../fixtures/stored-game-1.json"), "utf8"),
);
const AT_COINS = 'tablescript saved game 1\nseed: "5"\n\n"Way? (1 north, 2 south) " -> "2"\n';

async function open(page: Page, folder: Folder) {
  folder.write({ "toll.tbl": GAME });
  await page.goto(folder.share("toll.tbl"));
  await expect(page.getByRole("button", { name: "north" })).toBeVisible();
}

async function reloadWith(page: Page, stored: string, edition = FORMAT_1.id) {
  const key = JSON.stringify(["tablescript game", new URL(page.url()).pathname, edition, null]);
  await page.evaluate(([key = "", stored = ""]) => localStorage.setItem(key, stored), [key, stored]);
  await page.reload();
  return () => page.evaluate((key) => localStorage.getItem(key), key);
}

async function pick(page: Page, folder: Folder, name: string) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open a saved game")]);
  await chooser.setFiles(join(folder.path, name));
}

test("a game goes from a page to the terminal and back", async ({ page, folder }) => {
  await open(page, folder);
  await press(page, "south");
  const toll = /The toll is \d+/.exec((await page.getByText("The toll is").textContent()) ?? "")?.[0] ?? "?";
  await downloaded(page, folder, "my.game", () => press(page, "Save to a file"));
  const said = folder.answer("3\ny\n", "run", "toll.tbl", "--save", "my.game");
  expect(said).toContain(toll);
  page.once("dialog", (dialog) => dialog.dismiss());
  await pick(page, folder, "my.game");
  await expect(page.locator("input[type=file]")).toHaveValue("");
  await expect(page.getByLabel("Coins?")).toBeVisible();
  page.once("dialog", (dialog) => dialog.accept());
  await pick(page, folder, "my.game");
  await expect(page.getByText("The end.")).toBeVisible();
  await page.reload();
  await expect(page.locator(".answered strong")).toHaveText(["south", "3", "Yes"]);
  await expect(page.locator(".game")).toContainText(/You find \d+/.exec(said)?.[0] ?? "?");
});

test("a file that does not fit is refused, and the game goes on", async ({ page, folder }) => {
  await open(page, folder);
  await press(page, "north");
  await expect(page.getByLabel("Coins?")).toBeVisible();
  folder.write({ "newer.game": AT_COINS.replace("game 1", "game 3"), "other.game": AT_COINS.replace("Way", "Door") });
  for (const [name, why] of [
    ["newer.game", "format 3"],
    ["other.game", "question 1 was Door?"],
    ["toll.tbl", "not a saved game"],
  ] as const) {
    await pick(page, folder, name);
    await expect(page.getByRole("alert")).toContainText(why);
  }
  await page.reload();
  await expect(page.locator(".answered strong")).toHaveText(["north"]);
});

test("what a browser stored in format 1 opens whole", async ({ page, folder }) => {
  await open(page, folder);
  await page.evaluate(() => localStorage.clear());
  const storedNow = await reloadWith(page, FORMAT_1.stored);
  await expect(page.locator(".answered strong")).toHaveText(["south", "3"]);
  await page.reload();
  await expect(page.locator(".answered strong")).toHaveText(["south", "3"]);
  const saved = await downloaded(page, folder, "my.game", () => press(page, "Save to a file"));
  expect(saved.replace(/rolled: \w{8}\n| rolled \w{8}/g, "")).toBe(
    `${AT_COINS.replace("game 1", "game 2")}"Coins? " -> "3"\n`,
  );
  expect(await storedNow()).toBe(FORMAT_1.stored);
});

test("what is stored is left as it is, if it is newer or does not fit", async ({ page, folder }) => {
  await open(page, folder);
  const edition = await page.evaluate(() => JSON.parse(document.getElementById("contents")?.textContent ?? "").id);
  for (const [stored, why] of [
    [{ version: 3, edition }, "newer page"],
    [{ version: 2, edition, text: AT_COINS.replace("game 1", "game 3") }, "format 3"],
    [{ version: 1, edition, seed: "5", answers: ["2", "many"] }, "no longer fit"],
  ] as const) {
    const storedNow = await reloadWith(page, JSON.stringify(stored), edition);
    await expect(page.getByRole("alert")).toContainText(why);
    expect(await storedNow()).toBe(JSON.stringify(stored));
  }
});

test("a file from before an edit to the rolls is refused", async ({ page, folder }) => {
  await open(page, folder);
  folder.write({ "other.tbl": GAME.replace("d1000000", "d6") });
  folder.answer("south\n3\ny\n", "run", "other.tbl", "--save", "my.game");
  await pick(page, folder, "my.game");
  await expect(page.getByRole("alert")).toContainText("the rolls after answer 1 are no longer the same");
});

test("a game that is shared again carries on, or says why it cannot and is kept", async ({ page, folder }) => {
  const shareAgain = async (game: string) => {
    folder.write({ "toll.tbl": game });
    folder.share("toll.tbl");
    await page.reload();
  };
  await open(page, folder);
  await press(page, "south");
  const toll = /\d+/.exec((await page.getByText("The toll is").textContent()) ?? "")?.[0];
  await shareAgain(GAME.replace("The toll", "The fee"));
  await expect(page.locator(".present")).toContainText(`The fee is ${toll}.`);
  await expect(page.getByText("Your game carries on")).toBeVisible();
  await page.getByLabel("Coins?").fill("3");
  await press(page, "Answer");
  await expect(page.locator(".asked")).toHaveText("Sure?");
  await expect(page.getByText("Your game carries on")).toHaveCount(0);
  await shareAgain(GAME.replace("Way?", "Road?"));
  await expect(page.getByRole("alert")).toContainText("your game no longer fits");
  expect(await downloaded(page, folder, "my.game", () => press(page, "Save to a file"))).toContain('-> "3"');
  await shareAgain(GAME);
  await expect(page.locator(".answered strong")).toHaveText(["south", "3"]);
  await shareAgain(GAME.replace("Way?", "Road?"));
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Restart");
  await expect(page.locator(".asked")).toHaveText("Road?");
  await page.reload();
  await expect(page.locator(".asked")).toHaveText("Road?");
});

test("a tab follows another, and one that has not heard overwrites nothing", async ({ page, context, folder }) => {
  await open(page, folder);
  const [follower, sleeper] = [await context.newPage(), await context.newPage()];
  await sleeper.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  for (const tab of [follower, sleeper]) {
    await tab.goto(page.url());
    await expect(tab.locator(".asked")).toHaveText("Way?");
  }
  await page.bringToFront();
  await press(page, "south");
  await page.getByLabel("Coins?").fill("3");
  await press(page, "Answer");
  await expect(follower.locator(".answered strong")).toHaveText(["south", "3"]);
  await sleeper.bringToFront();
  await press(sleeper, "north");
  await expect(sleeper.locator(".answered strong")).toHaveText(["south", "3"]);
  await expect(sleeper.getByText("went on in another tab")).toBeVisible();
  await page.reload();
  await expect(page.locator(".answered strong")).toHaveText(["south", "3"]);
});

test("a game can be played and saved to a file where storage is refused", async ({ page, folder }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("", "SecurityError");
      },
    }),
  );
  await open(page, folder);
  await press(page, "south");
  await expect(page.getByLabel("Coins?")).toBeVisible();
  await expect(page.getByText("cannot store the game")).toBeVisible();
  expect(await downloaded(page, folder, "my.game", () => press(page, "Save to a file"))).toContain('-> "2"');
});
