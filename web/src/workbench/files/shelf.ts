// The user's files, in the page and in each engine. They are copies in the browser's store, or else the files of a real
// folder. While a folder is open the copies stand aside, and only the examples are still the browser's.

import { type Engine, freshSeed } from "../../engine/client";
import { EXAMPLES } from "../examples";
import type { Folder } from "./folder/folder";
import { isHidden, isVaultMark } from "./paths";
import type { Store, StoredFile } from "./store";
import { encoded, rewritten } from "./text";

/** An empty script, which keeps the engine's folder from being empty. */
const PLACEHOLDER = "(nothing).tbl";

function beganAsExample(file: StoredFile | undefined): boolean {
  return file?.origin === "example" || file?.wasExample === true;
}

export class Shelf {
  /** Hears that another tab or program has changed some file. */
  onChanged = (): void => {};
  /** Hears of an edit to an example while a folder is open, which does not go into the folder. */
  onExampleEdited: (path: string) => void = () => {};
  folder: Folder | null = null;
  private readonly copies = new Map<string, StoredFile>();
  /** What the engines have been given, or will be at the end of this batch. */
  private readonly loaded = new Map<string, Uint8Array>();
  private batch: [string, Uint8Array | null][] | null = null;
  private sorted: string[] | null = null;
  private showsExamples = true;

  constructor(
    private readonly store: Store,
    private readonly engines: Engine[],
  ) {}

  async restore(): Promise<void> {
    for (const engine of this.engines) engine.put([[PLACEHOLDER, encoded("")]]);
    this.store.onFiles = (changes: Map<string, StoredFile | undefined>): void => {
      this.together(() => {
        for (const [path, file] of changes) this.hold(path, file);
      });
      this.onChanged();
    };
    await this.store.catchUp();
    this.setShowsExamples(this.ownFiles().length === 0);
    if (await this.store.get("hasStarted")) return;
    this.bringBackExamples();
    this.store.set("hasStarted", true);
  }

  get(path: string): StoredFile | undefined {
    const copy = this.copies.get(path);
    return this.folder ? (this.folder.files.get(path) ?? (beganAsExample(copy) ? copy : undefined)) : copy;
  }

  /** Of the files that are shown. */
  paths(): string[] {
    this.sorted ??= [...this.loaded.keys()].filter((path) => !isHidden(path)).sort();
    return [...this.sorted];
  }

  /** Those that did not begin as examples. */
  ownFiles(): StoredFile[] {
    return this.paths()
      .flatMap((path) => this.get(path) ?? [])
      .filter((file) => !beganAsExample(file));
  }

  vaultMarks(): string[] {
    return [...this.loaded.keys()].filter(isVaultMark);
  }

  lacksExamples(): boolean {
    const isOwnCopy = (path: string): boolean => this.copies.has(path) && !beganAsExample(this.copies.get(path));
    return !Object.keys(EXAMPLES).every((path) => this.loaded.has(path) || isOwnCopy(path));
  }

  /** Examples that are set aside stay stored, and no name can mean one of their tables. */
  setShowsExamples(showsExamples: boolean): void {
    if (showsExamples === this.showsExamples) return;
    this.showsExamples = showsExamples;
    this.follow([...this.copies.keys()]);
  }

  bringBackExamples(): void {
    for (const [path, text] of Object.entries(EXAMPLES))
      if (!this.copies.has(path)) this.put(path, encoded(text), "example");
  }

  /** With none, the copies come back. */
  setFolder(folder: Folder | null): void {
    this.folder = folder;
    this.showsExamples = false;
    this.follow([...this.loaded.keys(), ...(folder?.files ?? this.copies).keys()]);
    this.setShowsExamples(this.ownFiles().length === 0);
  }

  /** Gives the path that it got. In a real folder, that is another if this one is taken. */
  put(path: string, bytes: Uint8Array, origin: StoredFile["origin"], wasExample = false): string {
    const file = { path, bytes, origin, wasExample, stamp: freshSeed() };
    if (this.folder && !beganAsExample(file)) return this.folder.add(path, bytes);
    // A copy that is standing aside is not to be lost to an example of the same name.
    if (this.folder && this.copies.has(path) && !beganAsExample(this.copies.get(path))) return path;
    this.store.put(file);
    this.hold(path, file);
    return path;
  }

  edit(path: string, text: string): void {
    const old = this.get(path);
    const bytes = rewritten(old?.bytes ?? encoded(""), text);
    if (this.folder && !beganAsExample(old)) this.folder.edit(path, bytes);
    else this.put(path, bytes, "typed", beganAsExample(old));
    if (this.folder && beganAsExample(old)) this.onExampleEdited(path);
  }

  /** A real file is never removed. */
  remove(paths: string[]): void {
    this.together(() => {
      for (const path of paths.filter((path) => !this.folder || beganAsExample(this.get(path)))) {
        this.store.remove(path);
        this.hold(path, undefined);
      }
    });
  }

  /** Whatever loses or hands out a file does this first, in case word from another tab has not come. */
  async catchUp(): Promise<void> {
    if (!this.folder) await this.store.catchUp().catch(() => {});
  }

  /** Those of these files that have typing that may be nowhere else. */
  typedIn(paths: string[]): string[] {
    return paths.filter((path) => this.get(path)?.origin === "typed");
  }

  /** Each engine hears of all that `work` changes in one message. */
  together<Result>(work: () => Result): Result {
    if (this.batch) return work();
    const batch: [string, Uint8Array | null][] = [];
    this.batch = batch;
    try {
      return work();
    } finally {
      this.batch = null;
      if (batch.length > 0) for (const engine of this.engines) engine.put(batch);
    }
  }

  /** Gives the engines whichever of these files have changed. */
  follow(paths: string[]): void {
    this.together(() => {
      for (const path of paths) {
        const file = this.get(path);
        const standsAside = !this.showsExamples && (this.folder ? beganAsExample(file) : file?.origin === "example");
        const bytes = standsAside ? undefined : file?.bytes;
        if (bytes === this.loaded.get(path)) continue;
        if (!bytes || !this.loaded.has(path)) this.sorted = null;
        if (bytes) this.loaded.set(path, bytes);
        else this.loaded.delete(path);
        this.batch?.push([path, bytes ?? null]);
      }
    });
  }

  private hold(path: string, file: StoredFile | undefined): void {
    if (file) this.copies.set(path, file);
    else this.copies.delete(path);
    this.follow([path]);
  }
}
