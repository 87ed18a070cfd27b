// The user's files: in the page, in the browser's store, and in each engine.

import { type Engine, freshSeed } from "../../engine/client";
import { EXAMPLES } from "../examples";
import type { Store, StoredFile } from "./store";
import { encoded, rewritten } from "./text";

/** An empty script, which keeps the engine's folder from being empty. */
const PLACEHOLDER = "(nothing).tbl";

export class Shelf {
  /** Hears that another tab has changed some file. */
  onChanged = (): void => {};
  private readonly files = new Map<string, StoredFile>();
  private showsExamples = true;

  constructor(
    private readonly store: Store,
    private readonly engines: Engine[],
  ) {}

  async restore(): Promise<void> {
    for (const engine of this.engines) engine.put([[PLACEHOLDER, encoded("")]]);
    this.store.onFiles = (changes: Map<string, StoredFile | undefined>): void => {
      for (const [path, file] of changes) this.hold(path, file);
      this.onChanged();
    };
    await this.store.catchUp();
    this.setShowsExamples(this.ownFiles().length === 0);
    if (await this.store.get("hasStarted")) return;
    this.bringBackExamples();
    this.store.set("hasStarted", true);
  }

  get(path: string): StoredFile | undefined {
    return this.files.get(path);
  }

  /** Of the files that are shown. */
  paths(): string[] {
    const shown = [...this.files.values()].filter((file) => this.isLoaded(file) && !/(^|\/)\./.test(file.path));
    return shown.map((file) => file.path).sort();
  }

  /** Those that did not begin as examples. */
  ownFiles(): StoredFile[] {
    const all = this.paths().flatMap((path) => this.files.get(path) ?? []);
    return all.filter((file) => file.origin !== "example" && !file.wasExample);
  }

  lacksExamples(): boolean {
    return !Object.keys(EXAMPLES).every((path) => this.isLoaded(this.files.get(path)));
  }

  /** Examples that are set aside stay stored, and no name can mean one of their tables. */
  setShowsExamples(showsExamples: boolean): void {
    this.showsExamples = showsExamples;
    for (const file of this.files.values()) if (file.origin === "example") this.hold(file.path, file);
  }

  bringBackExamples(): void {
    for (const [path, text] of Object.entries(EXAMPLES))
      if (!this.files.has(path)) this.put(path, encoded(text), "example");
  }

  put(path: string, bytes: Uint8Array, origin: StoredFile["origin"], wasExample = false): void {
    const file = { path, bytes, origin, wasExample, stamp: freshSeed() };
    this.store.put(file);
    this.hold(path, file);
  }

  edit(path: string, text: string): void {
    const old = this.files.get(path);
    this.put(path, rewritten(old?.bytes ?? encoded(""), text), "typed", old?.origin === "example" || old?.wasExample);
  }

  remove(paths: string[]): void {
    for (const path of paths) {
      this.store.remove(path);
      this.hold(path, undefined);
    }
  }

  /** Whatever loses or hands out a file does this first, in case word from another tab has not come. */
  catchUp(): Promise<void> {
    return this.store.catchUp().catch(() => {});
  }

  /** Those of these files that have typing that may be nowhere else. */
  typedIn(paths: string[]): string[] {
    return paths.filter((path) => this.files.get(path)?.origin === "typed");
  }

  private isLoaded(file: StoredFile | undefined): file is StoredFile {
    return file !== undefined && (this.showsExamples || file.origin !== "example");
  }

  private hold(path: string, file: StoredFile | undefined): void {
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    for (const engine of this.engines) engine.put([[path, this.isLoaded(file) ? file.bytes : null]]);
  }
}
