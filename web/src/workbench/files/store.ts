// What the browser keeps between visits. The page holds a copy of it all, to store again if the browser loses it.
// Each tab tells the others what it has written, and they read that again.

import type { Item } from "../../engine/protocol";
import { askForLastingStorage } from "../../ui/lasting";
import { notify } from "../shell";
import { Database } from "./database";
import { withNote } from "./paths";

type Area = "files" | "state";

export interface StoredFile {
  path: string;
  bytes: Uint8Array;
  /** `typed` has been edited or pasted, and so may be nowhere else. */
  origin: "example" | "opened" | "typed";
  /** It is an example that has been edited. */
  wasExample?: boolean;
  /** Differs for each version, so that a write from another tab is noticed. */
  stamp: string;
}

interface State {
  hasStarted: boolean;
  campaign: string;
  follow: boolean;
  pins: Item[];
  selected: string;
}

/** A file or a piece of state, as it should be stored. */
interface Entry {
  area: Area;
  key: string;
  /** There is none if it has been removed. */
  value: unknown;
}

/** What a tab has written. */
interface News {
  paths: string[];
  hasCampaign: boolean;
}

function nameOf({ area, key }: Omit<Entry, "value">): string {
  return `${area}/${key}`;
}

function whyNot(reason: unknown): string {
  const name = reason instanceof DOMException ? reason.name : "";
  if (name === "VersionError") return "a newer workbench has stored its work here";
  return name === "QuotaExceededError" ? "its storage is full" : "its storage is turned off or not working";
}

export class Store {
  /** Hears of the files that have been read and are not as this tab had them. */
  onFiles: (changes: Map<string, StoredFile | undefined>) => void = () => {};
  /** Hears that another tab has changed the campaign. */
  onCampaign = (): void => {};
  private readonly tabs = new BroadcastChannel("tablescript workbench");
  /** The names under which another tab's typing has been saved from this one's, and of which no one has heard. */
  private readonly rescued: string[] = [];
  private readonly entries = new Map<string, Entry>();
  /** An entry that is only `unsure` may have been lost, and gives way to whatever is stored in its place. */
  private readonly unstored = new Map<Entry, "changed" | "unsure">();
  /** Of the version of each file that this tab last read or stored. */
  private readonly stamps = new Map<string, string>();
  private isStoring = false;
  private hasMore = false;
  private notice: HTMLElement | null = null;

  /** With no database at the start there never is one, since work that was not read must not be written over. */
  private constructor(private readonly database: Database | null) {
    addEventListener("beforeunload", (event) => {
      if (this.unstored.size > 0) event.preventDefault();
    });
    if (!database) return;
    const hear = (paths: string[] | undefined, hasCampaign: boolean): void => {
      this.catchUp(paths).catch(() => {});
      if (hasCampaign) this.onCampaign();
    };
    this.tabs.onmessage = ({ data }: MessageEvent<News>): void => hear(data.paths, data.hasCampaign);
    // A tab that was asleep has heard nothing, and an older workbench tells nothing.
    addEventListener("visibilitychange", () => document.hidden || hear(undefined, true));
    database.onLost = (): void => {
      for (const entry of this.entries.values())
        if (entry.value !== undefined && !this.unstored.has(entry)) this.unstored.set(entry, "unsure");
      this.storeAll();
    };
  }

  static async open(): Promise<Store> {
    const database = new Database("tablescript workbench", (database) => {
      database.createObjectStore("files", { keyPath: "path" });
      database.createObjectStore("state");
    });
    try {
      await database.connect();
      return new Store(database);
    } catch (reason) {
      const store = new Store(null);
      store.warn(reason);
      return store;
    }
  }

  /** Reads these files, or all. What this tab has yet to store stays as it is. */
  async catchUp(paths?: string[]): Promise<void> {
    const reading = await this.database?.transact("readonly", (all) => {
      const files = all.objectStore("files");
      return paths ? paths.map((path) => files.getAll(path)) : [files.getAll()];
    });
    if (!reading) return;
    const stored = new Map<string, StoredFile>(
      reading.flatMap(({ result }) => result).map((file) => [file.path, file]),
    );
    const changes = new Map<string, StoredFile | undefined>();
    for (const key of paths ?? new Set([...stored.keys(), ...this.stamps.keys()])) {
      const [file, own] = [stored.get(key), this.entries.get(nameOf({ area: "files", key }))];
      if ((own && this.unstored.has(own)) || file?.stamp === this.stamps.get(key)) continue;
      this.remember({ area: "files", key, value: file });
      this.noteStamp(key, file);
      changes.set(key, file);
      if (file && file.origin !== "example") askForLastingStorage();
    }
    if (changes.size > 0) this.onFiles(changes);
  }

  /** Another tab may have changed it. */
  async get<Key extends keyof State>(key: Key): Promise<State[Key] | undefined> {
    const name = nameOf({ area: "state", key });
    const own = this.entries.get(name);
    if (!own || this.unstored.get(own) !== "changed") {
      const reading = this.database?.transact("readonly", (all) => all.objectStore("state").get(key));
      const value: unknown = (await (own ? reading?.catch(() => null) : reading))?.result;
      if (value !== undefined && this.entries.get(name) === own) {
        if (own) own.value = value;
        else this.remember({ area: "state", key, value });
      }
    }
    return this.entries.get(name)?.value as State[Key] | undefined;
  }

  set<Key extends keyof State>(key: Key, value: State[Key]): void {
    this.change({ area: "state", key, value });
  }

  put(file: StoredFile): void {
    if (file.origin !== "example") askForLastingStorage();
    this.change({ area: "files", key: file.path, value: file });
  }

  remove(path: string): void {
    this.change({ area: "files", key: path, value: undefined });
  }

  private noteStamp(path: string, file: StoredFile | undefined): void {
    if (file) this.stamps.set(path, file.stamp);
    else this.stamps.delete(path);
  }

  private remember(entry: Entry): void {
    const former = this.entries.get(nameOf(entry));
    if (former) this.unstored.delete(former);
    this.entries.set(nameOf(entry), entry);
  }

  private change(entry: Entry): void {
    this.remember(entry);
    this.unstored.set(entry, "changed");
    this.storeAll();
  }

  /** What cannot be stored now is tried again with the next change. */
  private async storeAll(): Promise<void> {
    this.hasMore = true;
    if (this.isStoring || !this.database) return;
    this.isStoring = true;
    const database = this.database;
    while (this.hasMore) {
      this.hasMore = false;
      const reasons: unknown[] = [];
      // The second try is one by one, so that a file for which there is no room holds up no other.
      await this.write(database, [...this.unstored.keys()]).catch(async () => {
        for (const entry of [...this.unstored.keys()])
          await this.write(database, [entry]).catch((reason: unknown) => reasons.push(reason));
      });
      if (reasons.length > 0) this.warn(reasons[0]);
    }
    this.isStoring = false;
    if (this.unstored.size > 0 || !this.notice) return;
    this.notice.remove();
    this.notice = null;
    notify("Your work is stored again.");
  }

  private async write(database: Database, entries: Entry[]): Promise<void> {
    const written = await database.transact("readwrite", (all) => {
      const due = entries.filter((entry) => this.unstored.has(entry));
      for (const entry of due) this.writeOne(all.objectStore(entry.area), entry);
      return due;
    });
    for (const entry of written) {
      this.unstored.delete(entry);
      if (entry.area === "files") this.noteStamp(entry.key, entry.value as StoredFile | undefined);
    }
    const rescued = this.rescued.splice(0);
    const paths = [...written.filter(({ area }) => area === "files").map(({ key }) => key), ...rescued];
    const hasCampaign = written.some((entry) => nameOf(entry) === "state/campaign");
    if (paths.length > 0 || hasCampaign) this.tabs.postMessage({ paths, hasCampaign } satisfies News);
    if (rescued.length === 0) return;
    notify(`Another tab changed the same file at the same time. Its version is in ${rescued.join(", ")}.`, true);
    await this.catchUp(rescued);
  }

  private writeOne(store: IDBObjectStore, entry: Entry): void {
    const { area, key, value } = entry;
    const put = (): unknown => store.put(value, area === "state" ? key : undefined);
    if (area === "files" && this.unstored.get(entry) === "changed") this.keepOtherTabs(store, key);
    if (value === undefined) {
      store.delete(key);
    } else if (this.unstored.get(entry) === "unsure") {
      const counting = store.count(key);
      counting.onsuccess = (): unknown => counting.result === 0 && put();
    } else {
      put();
    }
  }

  /** If another tab has typed in a file and this one has not heard, that text is kept too, under another name. */
  private keepOtherTabs(files: IDBObjectStore, own: string): void {
    const reading: IDBRequest<StoredFile | undefined> = files.get(own);
    reading.onsuccess = (): void => {
      const other = reading.result;
      if (other?.origin !== "typed" || other.stamp === this.stamps.get(own)) return;
      const path = withNote(own, `other tab ${other.stamp}`);
      files.put({ ...other, path });
      this.rescued.push(path);
    };
  }

  private warn(reason: unknown): void {
    const text = `This browser cannot store your work: ${whyNot(reason)}. Download what you want to keep before you leave.`;
    if (this.notice) return;
    this.notice = notify(text, true);
    this.notice.role = "alert";
  }
}
