// The campaign of a real folder, which is its `campaign.md`. That may be a page of the user's own.

import { notify } from "../../shell";
import type { CampaignHome } from "../campaign-text";
import { withNote } from "../paths";
import { encoded, isSame, rewritten, textOf } from "../text";
import type { Folder } from "./folder";

const CAMPAIGN = "campaign.md";
const MARK = "<!-- tablescript campaign ";
const BLOCKS = /^(`{3,})tablescript-(kept|dealt)\n.*?^\1/gms;
const LOG_LINE = /^- \d\d:\d\d /;
/** One turn takes back no more lines of the log than this. */
const MOST_UNDONE = 3;

/** The lines of `text` that `other` has not, apart from blank ones. */
function linesNotIn(other: string, text: string): string[] {
  const counts = new Map<string, number>();
  for (const line of other.split("\n")) counts.set(line, (counts.get(line) ?? 0) + 1);
  return text.split("\n").filter((line) => {
    const count = counts.get(line) ?? 0;
    counts.set(line, count - 1);
    return count <= 0 && line.trim() !== "";
  });
}

/** Whether all that has been added is the headings and empty blocks with which a campaign begins. */
export function isOnlySetUp(seen: string, text: string): boolean {
  const isFrame = (line: string): boolean => /^(##? |```|~~~|%%$|-->$)/.test(line) || line.startsWith(MARK);
  return !seen.includes(MARK) && text.startsWith(seen) && linesNotIn(seen, text).every(isFrame);
}

/** Whether more would go than a turn takes away, as when another campaign is opened. */
function losesText(seen: string, text: string): boolean {
  if (text.startsWith(seen)) return false;
  const lost = linesNotIn(text, seen.replace(BLOCKS, "")).filter((line) => !line.includes(MARK));
  return lost.length > MOST_UNDONE || lost.some((line) => !LOG_LINE.test(line) && !line.startsWith("#### "));
}

/** A letter that the page's encoding lacks is written as the program writes it. */
function spelled(letter: string, line: string): string {
  const number = letter.codePointAt(0) ?? 0;
  return LOG_LINE.test(line) ? `&#${number};` : `\\u{${number.toString(16)}}`;
}

export class FolderCampaign implements CampaignHome {
  /** The engine's own text for these bytes, which may have a frame that is not written yet, or letters that were spelled. */
  private last: { bytes: Uint8Array | undefined; text: string } | null = null;

  constructor(private readonly folder: Folder) {}

  static isAt(path: string): boolean {
    return path.toLowerCase() === CAMPAIGN;
  }

  get path(): string {
    const { files } = this.folder;
    return files.has(CAMPAIGN) ? CAMPAIGN : ([...files.keys()].find(FolderCampaign.isAt) ?? CAMPAIGN);
  }

  async read(): Promise<string> {
    const { folder, path } = this;
    if (!folder.drafts.has(path)) await folder.look([path]);
    return this.textOf(folder.files.get(path)?.bytes);
  }

  async replace(seen: string, text: string): Promise<boolean> {
    const { folder, path } = this;
    let isAsSeen = false;
    await folder.update(path, (old) => {
      isAsSeen = this.textOf(old) === seen;
      if (!isAsSeen) return null;
      // Only opening a folder changes nothing in it.
      const bytes = isOnlySetUp(seen, text) ? null : rewritten(old ?? encoded(""), text, spelled);
      if (old && bytes && losesText(textOf(old) ?? "", text) && losesText(seen, text)) {
        const former = folder.add(withNote(path, "replaced"), old, "outside");
        notify(`What was in ${path} is now in ${former}.`, true);
      }
      this.last = { bytes: bytes ?? old, text };
      return bytes;
    });
    return isAsSeen;
  }

  private textOf(bytes: Uint8Array | undefined): string {
    if (this.last && isSame(this.last.bytes, bytes)) return this.last.text;
    const text = bytes ? textOf(bytes) : this.folder.unreadable.has(this.path) ? null : "";
    if (text === null)
      throw new Error(`${this.path} cannot be read as text, so nothing can be logged. Give that file another name.`);
    return text;
  }
}
