import { expect, type Page } from "@playwright/test";
import { openBench, pick } from "../bench";
import { downloaded, HOSTILE, press, test } from "../support";

const TOWER = `---
hp: 3
---
# Gate

The gate is *very* **old**.

- {once} [[#Stairs|Climb]] {hp -= 1}
- {if key} [[#Vault|Unlock it]]
- [[#Gate|Kick it]] {hp -= 3}

## Stairs

${"Another step.\n\n".repeat(40)}{steps := 40} {gain key} [[#Gate]]

## Vault (win)

After {steps} steps.

## Death (lose)

{when hp <= 0} It falls on you.
`;

const choices = (page: Page) => page.locator(".choices button");
const trackers = (page: Page) => page.getByRole("list", { name: "Trackers" }).getByRole("listitem");

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 } });

  test("a book's choices are buttons, and its trackers stay in view", async ({ page, folder }) => {
    folder.write({ "tower.md": TOWER });
    await page.goto(folder.share("tower.md"));
    await expect(choices(page)).toHaveText(["Climb", "Kick it"]);
    await expect(page.locator(".told em")).toHaveText("very");
    await press(page, "Climb");
    await expect(trackers(page)).toHaveText(["hp 2", "key"]);
    await choices(page).last().scrollIntoViewIfNeeded();
    await expect(trackers(page).first()).toBeInViewport({ ratio: 1 });
    await press(page, "Unlock it");
    await expect(page.locator(".present")).toContainText("The end. You win.");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("a book is undone, kept by the browser, and carried on in the program", async ({ page, folder }) => {
    folder.write({ "tower.md": TOWER });
    await page.goto(folder.share("tower.md"));
    await press(page, "Kick it");
    await expect(page.locator(".present")).toContainText("You lose.");
    await press(page, "Undo");
    await expect(trackers(page)).toHaveText(["hp 3"]);
    await press(page, "Climb");
    await expect(trackers(page)).toHaveText(["hp 2", "key"]);
    await page.reload();
    await expect(choices(page)).toHaveText(["Unlock it", "Kick it"]);
    await downloaded(page, folder, "tower.game", () => press(page, "Save to a file"));
    expect(folder.answer("unlock\n", "run", "tower.md", "--save", "tower.game")).toContain("You win.");
  });
});

test("a shared folder of notes plays, and its text stays text", async ({ page, folder }) => {
  folder.write({
    "tale/README.md": `A door. \`${HOSTILE}\`\n\n- [Open it](rooms/hall.md) {gain nerve}\n- [[Home|Leave]]\n`,
    "tale/rooms/hall.md": "{if nerve} You go through. [[Home]]\n",
    "tale/Home.md": "Supper.\n",
  });
  await page.goto(folder.share("tale"));
  await expect(page.locator(".told")).toContainText("<img src=x");
  await press(page, "Open it");
  await expect(page.locator(".present .told")).toHaveText(["You go through.", "Supper."]);
});

test("the workbench offers a book as a game", async ({ page, folder }) => {
  await openBench(page, folder);
  await pick(page, folder, { "tower.md": TOWER });
  await page.locator("#list [data-key]", { hasText: "Play" }).click();
  await press(page, "Climb");
  await expect(trackers(page)).toHaveText(["hp 2", "key"]);
});
