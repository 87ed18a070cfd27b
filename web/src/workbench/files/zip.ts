// Many files as one download.

import { zipSync } from "fflate";
import { download } from "../../ui/dom";
import type { CampaignText } from "./campaign-text";
import { freePath } from "./paths";
import type { Shelf } from "./shelf";
import { encoded } from "./text";

/** Of two with one name, the first keeps it. Most disks take `Inn.md` and `inn.md` for one name. */
export function downloadZip(name: string, files: { path: string; bytes: Uint8Array }[]): void {
  const [entries, taken] = [{} as Record<string, Uint8Array>, new Set<string>()];
  for (const { path, bytes } of files) {
    const free = freePath(path, (other) => taken.has(other.toLowerCase()));
    taken.add(free.toLowerCase());
    entries[free] = bytes;
  }
  download(name, zipSync(entries, { level: 1 }));
}

export async function downloadAll(shelf: Shelf, campaignText: CampaignText): Promise<void> {
  await shelf.catchUp();
  const files = shelf.paths().flatMap((path) => shelf.get(path) ?? []);
  // A vault's mark goes as an empty folder, since an empty `app.json` could be unpacked over Obsidian's settings.
  const marks = shelf.vaultMarks().map((path) => ({ path: path.replace(/[^/]*$/, ""), bytes: encoded("") }));
  const campaign = { path: "campaign.md", bytes: encoded(await campaignText.readInBrowser()) };
  downloadZip("tablescript.zip", [...files, ...marks, ...(campaign.bytes.length > 0 ? [campaign] : [])]);
}
