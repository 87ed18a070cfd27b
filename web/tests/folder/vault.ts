// A folder for the workbench to open. No test can work the browser's picker, so it is given a real handle from the
// page's private file system, which a page has only when it is served.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base, expect, type Page } from "@playwright/test";
import { WORKBENCH } from "../bench";
import { press } from "../support";

/** What a test changes of the browser. */
interface Rig {
  picks: string;
  permission: PermissionState;
  /** The name of the error with which the page's writes fail. */
  fault: string | null;
  /** It is run once, when the page has looked at a file and is about to write. */
  beforeWrite: (() => Promise<void>) | null;
  folder(path: string): Promise<FileSystemDirectoryHandle>;
  write(path: string, bytes: number[] | string | null): Promise<void>;
}
declare global {
  const vaultRig: Rig;
}

function rigUp() {
  // A new tab is blank at first.
  if (!isSecureContext) return;
  const { createWritable } = FileSystemFileHandle.prototype;
  const rig: Rig = {
    picks: "Vault",
    permission: sessionStorage.permission ?? "granted",
    fault: null,
    beforeWrite: null,
    async folder(path) {
      let folder = await navigator.storage.getDirectory();
      for (const name of path.split("/").filter(Boolean))
        folder = await folder.getDirectoryHandle(name, { create: true });
      return folder;
    },
    async write(path, bytes) {
      const [folder, name] = [await rig.folder(path.replace(/[^/]*$/, "")), path.replace(/.*\//, "")];
      if (bytes === null) return folder.removeEntry(name, { recursive: true });
      const stream = await createWritable.call(await folder.getFileHandle(name, { create: true }));
      await stream.write(typeof bytes === "string" ? bytes : new Uint8Array(bytes));
      await stream.close();
    },
  };
  Object.assign(window, { vaultRig: rig });
  window.showDirectoryPicker = () => rig.folder(rig.picks);
  FileSystemHandle.prototype.queryPermission = async () => rig.permission;
  FileSystemHandle.prototype.requestPermission = async () => {
    if (navigator.userActivation.isActive) rig.permission = "granted";
    return rig.permission;
  };
  FileSystemFileHandle.prototype.createWritable = async function (options) {
    const before = rig.beforeWrite;
    rig.beforeWrite = null;
    await before?.();
    if (rig.fault) throw new DOMException("", rig.fault);
    return createWritable.call(this, options);
  };
}

type Files = Record<string, string | Buffer | null>;

export class Vault {
  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  async visit() {
    await this.page.goto(this.url);
    await expect(this.page.locator("#stage")).not.toBeEmpty();
  }

  async open(files: Files) {
    if (this.page.url() !== this.url) await this.visit();
    await this.write(files);
    await press(this.page, "Open a folder");
    await this.isSaved();
  }

  /** As another program would. A file with no text is removed. */
  async write(files: Files, name = "Vault") {
    for (const [path, text] of Object.entries(files)) {
      const bytes = text === null ? null : [...Buffer.from(text)];
      await this.page.evaluate(({ path, bytes }) => vaultRig.write(path, bytes), { path: `${name}/${path}`, bytes });
    }
  }

  /** Every file in it. */
  async read(encoding: BufferEncoding = "utf8", name = "Vault") {
    const reading = () =>
      this.page.evaluate(async (name) => {
        const found: [string, number[]][] = [];
        const walk = async (folder: FileSystemDirectoryHandle, above: string) => {
          for await (const [name, handle] of folder.entries()) {
            if (handle.kind === "directory") await walk(handle, `${above}${name}/`);
            else if (!name.endsWith(".crswap"))
              found.push([above + name, [...new Uint8Array(await (await handle.getFile()).arrayBuffer())]]);
          }
        };
        await walk(await vaultRig.folder(name), "");
        return found;
      }, name);
    const found = await reading().catch(reading);
    return Object.fromEntries(found.map(([path, bytes]) => [path, Buffer.from(bytes).toString(encoding)]));
  }

  async holds(files: Record<string, unknown>, encoding?: BufferEncoding) {
    await expect.poll(() => this.read(encoding)).toEqual(files);
  }

  isSaved() {
    return expect(this.page.locator("#whereabouts")).toContainText("All changes are saved.");
  }

  rig(changes: Partial<Pick<Rig, "picks" | "permission" | "fault">>) {
    return this.page.evaluate((changes) => void Object.assign(vaultRig, changes), changes);
  }

  /** Another program writes this in the last moment before the page's next save. */
  race(path: string, text: string | null) {
    const set = ({ path, text }: { path: string; text: string | null }) => {
      vaultRig.beforeWrite = () => vaultRig.write(`Vault/${path}`, text);
    };
    return this.page.evaluate(set, { path, text });
  }

  async inAnotherTab() {
    const other = new Vault(await this.page.context().newPage(), this.url);
    await other.visit();
    return other;
  }
}

/** Every test fails if a page throws, or asks for anything but what this server has. */
export const test = base.extend<{ vault: Vault }>({
  vault: async ({ page, context }, use) => {
    const html = readFileSync(WORKBENCH);
    const server = createServer((request, response) => {
      if (request.url === "/") response.writeHead(200, { "content-type": "text/html" }).end(html);
      else response.writeHead(404).end();
    });
    await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
    const [url, faults] = [`http://127.0.0.1:${(server.address() as AddressInfo).port}/`, [] as string[]];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => {
      if (!request.url().startsWith(url) && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    await context.addInitScript(rigUp);
    await use(new Vault(page, url));
    server.closeAllConnections();
    server.close();
    expect(faults).toEqual([]);
  },
});
