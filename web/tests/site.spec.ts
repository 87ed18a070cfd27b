// The workbench as a static site, and the build's care for older Safari.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, chromium, expect, type Page } from "@playwright/test";
import { OF_THE_INN, reloadOnceStored, typeAtEnd, WORKBENCH } from "./bench";
import { press } from "./support";

const WEB = join(import.meta.dirname, "..");
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
};

/** It serves from a folder of the origin, and lets everything be cached for ten minutes. */
class Host {
  folder = join(WEB, "site");
  /** Where the page comes from, if not from the same place as the rest. */
  pageFolder: string | null = null;
  readonly asked: string[] = [];
  private readonly server = createServer((request, response) => {
    const name = request.url?.replace(/^\/tools\/|\?.*/g, "") || "index.html";
    const path = join((name === "index.html" && this.pageFolder) || this.folder, name);
    this.asked.push(name);
    if (!existsSync(path)) return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)], "cache-control": "max-age=600" });
    response.end(readFileSync(path));
  });

  async start() {
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/tools/`;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }
}

const test = base.extend<{ host: Host }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const host = new Host();
    await use(host);
    host.stop();
  },
});

function inNode(code: string) {
  return execFileSync(process.execPath, ["--input-type=module", "-e", code], { cwd: WEB, stdio: "pipe" }).toString();
}

async function install(page: Page, address: string) {
  await page.goto(address);
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
}

/** Gives the state in which the new worker ends. */
function update(page: Page) {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (worker && !/activated|redundant/.test(worker.state))
      await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    return worker?.state;
  });
}

test("the site can be installed, and reaches only its own files", async ({ host, launchOptions }, info) => {
  // Nothing can be installed from the private window that other tests use.
  const browser = await chromium.launchPersistentContext(info.outputPath("profile"), launchOptions);
  const page = await browser.newPage();
  await install(page, await host.start());
  const session = await browser.newCDPSession(page);
  expect((await session.send("Page.getAppManifest")).errors).toEqual([]);
  expect((await session.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
  const widths = await page.evaluate(() => {
    const width = (src: string) => {
      const image = Object.assign(new Image(), { src });
      return image.decode().then(() => image.width, String);
    };
    return Promise.all(["icon-512.png", "other.png"].map(width));
  });
  expect(widths).toEqual([512, expect.stringContaining("Error")]);
  const own = ["icon-192.png", "icon-512.png", "index.html", "manifest.json", "offline.js"];
  expect([...new Set(host.asked)].sort()).toEqual(own);
  await browser.close();
});

test("with the server stopped, the site opens with what was typed", async ({ page, host }) => {
  const address = await host.start();
  await install(page, address);
  await typeAtEnd(page, "- The well is dry.\n");
  host.stop();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await reloadOnceStored(page);
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
  await page.goto(`${address}index.html?from=home`);
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
  await typeAtEnd(page, "\n");
  await expect(page.locator(".cm-content")).toContainText("The well is dry.");
});

test("an update is taken only whole, waits to be asked for, and loses nothing", async ({ page, host }, info) => {
  const [first, second] = [host.folder, info.outputPath("second")];
  inNode(`import { readFileSync } from "node:fs"; import { writeSite } from "./site.mjs";
    const page = readFileSync(${JSON.stringify(WORKBENCH)}, "utf8");
    writeSite(${JSON.stringify(second)}, page.replace("<h1>tablescript", "<h1>second"));`);
  await install(page, await host.start());
  await typeAtEnd(page, "- The well is dry.\n");
  await page.evaluate(() => caches.open("another site's").then(() => {}));
  [host.folder, host.pageFolder] = [second, first];
  expect(await update(page)).toBe("redundant");
  host.pageFolder = null;
  expect(await update(page)).toBe("activated");
  await expect(page.getByText("A newer workbench is ready")).toBeVisible();
  await expect(page.locator("header h1")).toHaveText("tablescript");
  host.stop();
  await press(page, "Reload");
  await expect(page.locator("header h1")).toHaveText("second");
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
  await typeAtEnd(page, "\n");
  await expect(page.locator(".cm-content")).toContainText("The well is dry.");
  expect(await page.evaluate(() => caches.keys())).toEqual(["another site's", expect.stringMatching(/^tablescript /)]);
});

test("from a file, the site's page asks for nothing else", async ({ page }) => {
  const [address, others] = [pathToFileURL(join(WEB, "site/index.html")).href, [] as string[]];
  page.on(
    "request",
    (request) => request.url() === address || /^(blob|data):/.test(request.url()) || others.push(request.url()),
  );
  page.on("console", (message) => message.type() === "error" && others.push(message.text()));
  await page.goto(address);
  await expect(page.locator("#stage")).toContainText(OF_THE_INN);
  await expect(page.locator("link[rel=manifest]")).toHaveCount(0);
  expect(others).toEqual([]);
});

test("the build refuses what an older Safari cannot read", () => {
  const build = (contents: string, loader: string) =>
    inNode(`import { buildSync } from "esbuild"; import { forOldSafari, SAFARI_OPTIONS } from "./safari.mjs";
      const stdin = ${JSON.stringify({ contents, loader })};
      console.log(forOldSafari("a.${loader}", buildSync({ stdin, write: false, ...SAFARI_OPTIONS }).outputFiles[0].text));`);
  expect(() => build("f(/(?<=a)b/)", "js")).toThrow(/Lookbehind assertions/);
  expect(() => build('f(new RegExp("(?<!a)" + b))', "js")).toThrow(/brings in a lookbehind/);
  expect(() => build("a { color: color-mix(in srgb, var(--a), red) }", "css")).toThrow(/brings in newer CSS/);
  expect(build("class A { static { f() } }", "js")).not.toContain("static");
});

test("colours follow the scheme without light-dark()", async ({ page }) => {
  const css = inNode(`import { forOldSafari } from "./safari.mjs";
    console.log(forOldSafari("a.css", "p{color:light-dark(rgb(1,2,3),#040506)}"));`);
  await page.setContent(`<style>${css}</style><p>words`);
  await expect(page.locator("p")).toHaveCSS("color", "rgb(1, 2, 3)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("p")).toHaveCSS("color", "rgb(4, 5, 6)");
});
