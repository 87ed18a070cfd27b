import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { HOSTILE, test } from "../support";

test("a seed gives what the program gives", async ({ page, folder }) => {
  test.slow();
  const entries = [
    '"{4d6h3} {3d6!} {d100} {10d10cs>=8} {4dF}"',
    '"{d1000000000000000000} {pick(1..2^80)} {2^70 / 3} {sqrt(d20)}"',
    "text(shuffle(1..30)) ::> text(draw(weather, 3))",
    'text(with-seed("hex 0412", { times(5, d20) }))',
    "text(times(3, market-stalls))",
    'text(scene(22, "swamp"))',
  ];
  const files = ["examples/notebook.md", "examples/encounters.tbl"];
  const url = folder.share(...files, ...entries);
  for (const seed of ["7", "héx 12"]) {
    for (const [index, entry] of entries.entries()) {
      await page.goto("about:blank");
      await page.goto(`${url}#${new URLSearchParams(index > 0 ? { seed, roll: entry } : { seed })}`);
      const card = page.locator(".card").nth(index);
      await expect(card.locator(".result")).toHaveText(folder.run("roll", ...files, entry, "--seed", seed));
    }
  }
});

test("parameters have menus, and the address passes a result on", async ({ page, folder }) => {
  await page.goto(folder.share("examples/encounters.tbl", "weather := 1; weather", "encounter"));
  const card = page.locator(".card").last();
  await expect(card.getByLabel("terrain").locator("option")).toHaveText([
    "choose…",
    "road",
    "swamp",
    "hills",
    "forest",
  ]);
  await card.getByLabel("terrain").selectOption("swamp");
  await card.getByLabel("hour").fill("22");
  await card.getByRole("button", { name: "Roll" }).click();
  await expect(page).toHaveURL(/with=22&with=swamp/);
  const seed = new URLSearchParams(page.url().split("#")[1]).get("seed") ?? "";
  const expected = folder.run("roll", "examples/encounters.tbl", 'encounter(22, "swamp")', "--seed", seed);
  await expect(card.locator(".result")).toHaveText(expected);
  await page.reload();
  await expect(card.locator(".result")).toHaveText(expected);
  await card.getByLabel("hour").fill("99");
  await card.getByRole("button", { name: "Roll" }).click();
  await expect(card.getByRole("alert")).toContainText("from 0 to 23");
});

test("a game is won, undone and reloaded, apart from any other", async ({ page, folder }) => {
  folder.write({
    "g.tbl": `way := choose("Way?", <<north south>>); n := input("Coins?"); print("{way} {n}");
      print(( (confirm("Sure?")) : "You win." ( ) : "You lose." ))`,
  });
  const url = folder.share("g.tbl");
  folder.run("share", "g.tbl", "-o", "copy.html");
  await page.goto(url);
  await page.getByRole("button", { name: "south" }).click();
  for (const typed of ["many", "3"]) {
    await page.getByLabel("Coins?").fill(typed);
    await page.keyboard.press("Enter");
    await expect(page.locator(".game")).toContainText(typed === "3" ? "south 3" : "Please type a number");
  }
  await page.getByRole("button", { name: "No" }).click();
  await expect(page.getByText("You lose.")).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("You lose.")).toBeHidden();
  await page.goto(folder.url("copy.html"));
  await expect(page.getByRole("button", { name: "north" })).toBeVisible();
  await page.goto(url);
  await page.getByRole("button", { name: "Yes" }).click();
  await expect(page.getByText("You win.")).toBeVisible();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Restart" }).click();
  await expect(page.getByRole("button", { name: "north" })).toBeVisible();
});

test("a gamebook shows its passages", async ({ page, folder }) => {
  await page.goto(folder.share("examples/lighthouse.md"));
  await page.getByRole("button", { name: "Knock at the cottage" }).click();
  await expect(page.locator(".game")).toContainText("keeper's daughter");
});

test("a page holds only what it needs, and shows its Markdown", async ({ page, folder }) => {
  const table = (row: string) => `| d1 | R |\n|-|-|\n| 1 | ${row} |\n^t\n`;
  folder.write({
    "v/.obsidian/app.json": "{}",
    "v/inns/inn.md": "# The `dice: [[signs#^t]]`\n\n%% SECRET\n\nplot %%\n\n- **{d1000}** beds\n",
    "v/lists/signs.md": table("Eel %%SECRET%% and Oar"),
    "v/lists/plans.md": table("SECRET"),
  });
  const said = folder.run("share", "v/inns/inn.md", "-f", "v", "-o", "page.html");
  expect(said).toMatch(
    /Anyone with the page can read.*\n {2}v\/inns\/inn.md: its prose\n {2}v\/lists\/signs.md: \w+\n$/,
  );
  expect(readFileSync(join(folder.path, "page.html"), "utf8")).not.toMatch(new RegExp(`SECRET|${folder.path}`));
  expect(statSync(join(folder.path, "page.html")).size).toBeLessThan(2_000_000);
  await page.goto(`${folder.url("page.html")}#seed=7`);
  await expect(page.getByRole("heading")).toHaveText("The Eel and Oar");
  await expect(page.locator("li strong")).toHaveText(
    /\*\*(\d+)/.exec(folder.run("fill", "v/inns/inn.md", "-s", "7"))?.[1] ?? "?",
  );
});

test("hostile text stays text, and no request is allowed", async ({ page, folder }) => {
  folder.write({
    "t.tbl": `table t :> <${JSON.stringify(HOSTILE)}>`,
    "p.md": `{1} ${HOSTILE}\n\n${HOSTILE}\n\n[a](javascript:1)`,
  });
  await page.goto(folder.share("t.tbl"));
  await expect(page.locator(".result")).toHaveText(HOSTILE);
  await page.goto(folder.share("p.md"));
  await expect(page.locator(".handout")).toContainText("<img src=x");
  await expect(page.locator("main :is(img, script, a)")).toHaveCount(0);
  await expect(page).toHaveTitle("P");
  expect(
    await page.evaluate(() =>
      fetch("data:,x").then(
        () => "allowed",
        () => "refused",
      ),
    ),
  ).toBe("refused");
});

test("an endless script can be stopped, and a deep one gets our error", async ({ page, folder }) => {
  folder.write({ "f.tbl": "spin() :> spin(); down(n) :> ( (n = 0) : 0 ( ) : 1 + down(n - 1) );" });
  await page.goto(folder.share("f.tbl", "spin", "down(10^6)", "down(500)"));
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByRole("alert")).toHaveText("Stopped.");
  for (const [index, shown] of [
    [1, /nests too deeply for a browser/],
    [2, "500"],
  ] as const) {
    await page.locator(".card").nth(index).getByRole("button", { name: "Roll" }).click();
    await expect(page.locator(".result").nth(index)).toHaveText(shown);
  }
});
