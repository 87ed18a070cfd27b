import { expect } from "@playwright/test";
import { openBenchOn } from "./bench";
import { test } from "./support";

const STALL =
  "## Stall\n\n{keeper := Name}{keeper} sells {1-1000000} pots. Ask {keeper}.\n\n## Name\n\n- No. {d1000000}\n";

test("a page with no code is filled as the program fills it", async ({ page, folder }) => {
  await page.goto(`${folder.share("examples/town.md")}#seed=7`);
  const filled = folder.run("fill", "examples/town.md", "--seed", "7").replaceAll("**", "").split("\n");
  const shops = filled.filter((line) => line.startsWith("- ")).map((line) => line.slice(2));
  await expect(page.locator(".handout li")).toHaveText(shops);
});

test("a shared section rolls as it does in the program", async ({ page, folder }) => {
  folder.write({ "stall.md": STALL });
  await page.goto(`${folder.share("stall.md", "stall")}#seed=7`);
  await expect(page.locator(".result")).toHaveText(folder.run("roll", "stall.md", "stall", "--seed", "7"));
});

test("the workbench rolls a section, and a named part of it again", async ({ page, folder }) => {
  await openBenchOn(page, folder, { "stall.md": STALL });
  await page.locator("#list [data-key]", { hasText: "Stall" }).click();
  const result = page.locator(".result .words");
  await expect(result).toContainText("pots");
  const before = (await result.textContent()) ?? "";
  await page.getByTitle("Reroll keeper").first().click();
  await expect(result).not.toHaveText(before);
  await expect(result).toHaveText(new RegExp(`^(No. \\d+) ${/sells \d+ pots/.exec(before)?.[0]}. Ask \\1.$`));
});
