import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { openBench, paste, reloadOnceStored, table, wouldAskBeforeLeaving } from "./bench";
import { downloaded, press, test } from "./support";

/** What a test sees and changes of the browser's storage. */
interface Rig {
  connections: IDBDatabase[];
  timesAsked: number;
  fault: string | null;
}
declare const rig: Rig;

test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    const rig: Rig = { connections: [], timesAsked: 0, fault: null };
    Object.assign(window, { rig });
    navigator.storage.persist = async () => ++rig.timesAsked > 0;
    const [open, put, setItem] = [IDBFactory.prototype.open, IDBObjectStore.prototype.put, Storage.prototype.setItem];
    const fail = () => {
      if (rig.fault) throw new DOMException("", rig.fault);
    };
    IDBFactory.prototype.open = function (...given) {
      const request = open.apply(this, given);
      if (given[0] === "tablescript workbench")
        request.addEventListener("success", () => rig.connections.push(request.result));
      return request;
    };
    IDBObjectStore.prototype.put = function (...given) {
      fail();
      return put.apply(this, given);
    };
    Storage.prototype.setItem = function (...given) {
      fail();
      setItem.apply(this, given);
    };
  }),
);

async function type(page: Page, words: string) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(`\n${words}\n`);
}

function setFault(page: Page, fault: string | null) {
  return page.evaluate((fault) => void Object.assign(rig, { fault }), fault);
}

async function expectAfterReload(page: Page, words: string) {
  await reloadOnceStored(page);
  await expect(page.locator(".result")).not.toBeEmpty();
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await expect(page.locator(".cm-content")).toContainText(words);
}

test("what is typed after the database has closed is stored", async ({ page, folder }) => {
  await openBench(page, folder);
  await page.evaluate(() => rig.connections.map((connection) => connection.close()));
  await type(page, "a new idea");
  await expectAfterReload(page, "a new idea");
});

test("all is stored again after the browser has cleared it", async ({ page, folder }) => {
  await openBench(page, folder);
  await press(page, "Roll");
  await expect(page.locator("#log li")).toHaveCount(1);
  await type(page, "an old idea");
  await expect.poll(() => wouldAskBeforeLeaving(page)).toBe(false);
  await page.evaluate(() => void indexedDB.deleteDatabase("tablescript workbench"));
  await expect.poll(() => page.evaluate(() => rig.connections.length)).toBe(2);
  await expectAfterReload(page, "an old idea");
  await expect(page.locator("#log li")).toHaveCount(1);
  await expect(page.locator("#file option")).toHaveCount(4);
});

test("a full store is told of, and what it missed is stored once there is room", async ({ page, folder }, info) => {
  await openBench(page, folder);
  await setFault(page, "QuotaExceededError");
  await type(page, "a long idea");
  await expect(page.getByRole("alert")).toContainText("cannot store your work: its storage is full");
  await page.screenshot({ path: info.outputPath("notice.png") });
  expect(await wouldAskBeforeLeaving(page)).toBe(true);
  await setFault(page, null);
  await press(page, /^Supper/);
  await expect(page.getByText("Your work is stored again.")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expectAfterReload(page, "a long idea");
});

test("a browser that refuses a database, or has a newer one, is told of", async ({ page, folder }) => {
  await openBench(page, folder);
  await page.evaluate(() => void indexedDB.open("tablescript workbench", 2));
  await expect(page.getByRole("alert")).toContainText("a newer workbench");
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("", "SecurityError");
    };
  });
  page.once("dialog", (dialog) => dialog.accept());
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("cannot store your work: its storage is turned off");
  await expect(page.locator(".result")).not.toBeEmpty();
});

for (const fault of ["QuotaExceededError", "SecurityError"]) {
  test(`work that cannot be stored is rolled, dealt and downloaded: ${fault}`, async ({ page, folder }) => {
    if (fault === "SecurityError")
      await page.addInitScript(() => {
        IDBFactory.prototype.open = () => {
          throw new DOMException("", "SecurityError");
        };
      });
    await openBench(page, folder);
    await setFault(page, fault);
    await paste(page, table("Rumours", "ghosts", "gold"));
    await expect(page.locator("#stage h2")).toHaveText("Rumours");
    for (const left of [1, 0]) {
      await press(page, "Deal");
      await expect(page.getByText(`${left} left to deal`)).toBeVisible();
    }
    await expect(page.getByRole("alert")).toContainText("cannot store your work");
    expect(await downloaded(page, folder, "t.md", () => press(page, "Download"))).toContain("ghosts");
    const campaign = await downloaded(page, folder, "c.md", () => press(page, "Download the campaign"));
    expect(campaign.match(/deal rumours/g)).toHaveLength(2);
    expect(await wouldAskBeforeLeaving(page)).toBe(true);
  });
}

test("what the first release stored opens whole", async ({ page, folder }) => {
  const campaign = readFileSync(join(import.meta.dirname, "fixtures/campaign-1.md"), "utf8");
  const note = table("Weather", "rain", "rain") + table("Rumours", "ghosts", "ghosts");
  await openBench(page, folder);
  await expect.poll(() => wouldAskBeforeLeaving(page)).toBe(false);
  await page.evaluate(
    async ({ campaign, note }) => {
      const writing = rig.connections[0]?.transaction(["files", "state"], "readwrite");
      const file = { path: "a.md", bytes: new TextEncoder().encode(note), origin: "typed", stamp: "1" };
      writing?.objectStore("files").put(file);
      writing?.objectStore("state").put(campaign, "campaign");
      writing?.objectStore("state").put('["rumours",null]', "selected");
      await new Promise((resolve) => writing?.addEventListener("complete", resolve));
    },
    { campaign, note },
  );
  await page.reload();
  await expect(page.getByText("1 left to deal")).toBeVisible();
  await expect(page.locator("#kept h3")).toHaveText("weather");
  expect(await downloaded(page, folder, "got.md", () => press(page, "Download"))).toBe(note);
  expect(await downloaded(page, folder, "c.md", () => press(page, "Download the campaign"))).toBe(campaign);
  await press(page, /^Weather/);
  await expect(page.locator(".result .words")).toHaveText("rain");
});

test("lasting storage is asked for once, when there is something to keep", async ({ page, folder }) => {
  const timesAsked = () => page.evaluate(() => rig.timesAsked);
  await openBench(page, folder);
  expect(await timesAsked()).toBe(0);
  await type(page, "one");
  await type(page, "two");
  expect(await timesAsked()).toBe(1);
});

test("a shared game asks for lasting storage, tells when it is not stored, and is stored again", async ({
  page,
  folder,
}) => {
  folder.write({ "g.tbl": 'confirm("One?"); confirm("Two?"); confirm("Three?")' });
  await page.goto(folder.share("g.tbl"));
  await expect(page.locator(".asked")).toHaveText("One?");
  expect(await page.evaluate(() => rig.timesAsked)).toBe(0);
  await setFault(page, "QuotaExceededError");
  await press(page, "Yes");
  await expect(page.getByText("cannot store the game")).toBeVisible();
  expect(await wouldAskBeforeLeaving(page)).toBe(true);
  await setFault(page, null);
  await press(page, "No");
  await expect(page.locator(".asked")).toHaveText("Three?");
  await expect(page.getByText("cannot store the game")).toHaveCount(0);
  expect(await page.evaluate(() => rig.timesAsked)).toBe(1);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.locator(".answered strong")).toHaveText(["Yes", "No"]);
});
