// Keeps the list, the stage and the editor about the same thing. The editor never waits for an engine.

import type { Engine } from "../engine/client";
import type { Item } from "../engine/protocol";
import { byId, unaccented } from "../ui/dom";
import { Catalogue } from "./catalogue";
import { Editor } from "./editor";
import { FIRST_EXAMPLE } from "./examples";
import type { Shelf } from "./files/shelf";
import type { Store } from "./files/store";
import type { Helper } from "./helper";
import { type Choice, fileOf, findByKey, keyOf, lineOf, markChosen, showList } from "./list";
import { notify, reporting, showPane } from "./shell";
import type { Stage } from "./stage";

const PAUSE_IN_TYPING_MS = 200;
/** Among many files, whatever is not needed to show an edit waits for this. */
const LONG_PAUSE_MS = 1500;
const MANY_FILES = 200;
const MOST_WARNINGS = 5;

/** A move that is no table is played from its own button, and is not in the list. */
function isMove(choice: Choice | null): choice is Item & { file: string; line: number } {
  return choice !== null && "line" in choice && !("fault" in choice);
}

/** A file that is shown alone is not among the shelf's paths, and must not be left for one that is. */
class BenchEditor extends Editor {
  alone: string | null = null;

  override followShelf(): void {
    if (this.alone) this.show(this.alone, null);
    else super.followShelf();
  }
}

export class Bench {
  readonly editor: BenchEditor;
  /** Each hears of an edit, and of a change in what is in hand or alone. */
  readonly watchers: (() => void)[] = [];
  private readonly catalogue: Catalogue;
  /** The key of what was in hand before a file was shown alone. */
  private toResume: string | null = null;
  private pause = 0;
  private hasManyFiles = false;
  private listed = { looks: "", choices: [] as Choice[] };
  private warning: HTMLElement | null = null;
  private insistsOnExamples = false;
  private readonly search = byId<HTMLInputElement>("search");

  constructor(
    private readonly engine: Engine,
    private readonly helper: Helper,
    private readonly shelf: Shelf,
    private readonly store: Store,
    private readonly stage: Stage,
  ) {
    this.catalogue = new Catalogue(engine, shelf);
    this.editor = new BenchEditor(shelf, helper, (path, line) => {
      const canWait = this.hasManyFiles && this.catalogue.everything().every((choice) => fileOf(choice) !== path);
      this.after(canWait ? LONG_PAUSE_MS : PAUSE_IN_TYPING_MS, () => this.followEdit(path, line));
      this.tell();
    });
    shelf.onChanged = (): void => {
      this.editor.followShelf();
      this.after(PAUSE_IN_TYPING_MS, () => this.followOtherTab());
    };
    this.search.oninput = (): Promise<void> => reporting(() => this.list());
    this.search.onkeydown = (event: KeyboardEvent): void => {
      if (event.key === "Enter") reporting(() => this.list().then(() => byId("list").querySelector("button")?.click()));
    };
    byId("examples").onclick = (): Promise<void> => {
      this.insistsOnExamples = true;
      shelf.bringBackExamples();
      return reporting(() => this.reload());
    };
  }

  /** The file that is shown by itself, with no other's names in reach. */
  get alone(): string | null {
    return this.editor.alone;
  }

  /** Catches up with the shelf, and shows what is in `path`, or else what was shown last. */
  async reload(path?: string, prefers: "page" | "table" = "page"): Promise<void> {
    clearTimeout(this.pause);
    if (path && path !== this.alone) {
      this.confine(null);
      this.insistsOnExamples = false;
    }
    if (path) this.editor.show(path, 1);
    else this.editor.followShelf();
    const [touches, { chosen }, { alone }] = [this.editor.touches, this.stage, this];
    const warnings = await this.load();
    if (path && this.shelf.get(path)?.origin === "typed") await this.catalogue.addListAt(path, 1, true);
    const more = warnings.length > MOST_WARNINGS ? [`And ${warnings.length - MOST_WARNINGS} more.`] : [];
    if (path && warnings.length > 0)
      this.warning = notify([...warnings.slice(0, MOST_WARNINGS), ...more].join("\n"), true);
    if (path) this.search.value = "";
    await this.list();
    const last = (alone ? null : this.toResume) ?? (chosen ? keyOf(chosen) : await this.store.get("selected"));
    if (alone !== this.alone) return;
    if (!alone) this.toResume = null;
    if (chosen !== this.stage.chosen) return;
    if (alone) return this.preview(this.catalogue.chiefIn(alone));
    const all = this.catalogue.everything();
    const inFile = (path: string): Choice | null =>
      (prefers === "page" && this.catalogue.scriptOf(path)) || this.catalogue.chiefIn(path);
    const wanted = path ? inFile(path) : findByKey(all, last ?? "");
    const isUnedited = this.shelf.get(FIRST_EXAMPLE)?.origin === "example";
    const welcome = all.find((choice) => isUnedited && fileOf(choice) === FIRST_EXAMPLE);
    // The newest file may have nothing to roll, and its messages will say why.
    const choice = wanted ?? (path && this.shelf.get(path)?.origin === "typed" ? null : (welcome ?? all[0] ?? null));
    if (choice && touches === this.editor.touches) this.editor.show(fileOf(choice), lineOf(choice));
    await this.preview(choice);
  }

  /** The file must be in a hidden folder, so that it is never loaded with the rest. With none, they come back. */
  showAlone(path: string | null): Promise<void> {
    this.confine(path);
    return this.reload(path ?? undefined);
  }

  private confine(path: string | null): void {
    if (path === this.alone) return;
    if (this.alone === null) this.toResume ??= this.stage.chosen && keyOf(this.stage.chosen);
    this.editor.alone = path;
    for (const engine of [this.engine, this.helper.engine]) engine.confine(path);
    this.tell();
  }

  private after(pause: number, work: () => Promise<void>): void {
    clearTimeout(this.pause);
    this.pause = window.setTimeout(() => reporting(work), pause);
  }

  private tell(): void {
    for (const watcher of this.watchers) watcher();
  }

  /** The examples stand aside while the user has tables, so that none takes the name of one of those. */
  private async load(keepsScripts = false): Promise<string[]> {
    this.warning?.remove();
    const own = this.alone ? [] : this.shelf.ownFiles();
    this.hasManyFiles = own.length > MANY_FILES;
    this.shelf.setShowsExamples(this.insistsOnExamples || own.length === 0);
    const warnings = await this.read(keepsScripts);
    if (own.length > 0 && own.every((file) => file.origin === "opened") && !this.hasAnyIn(own)) {
      this.shelf.setShowsExamples(true);
      await this.read(keepsScripts);
    }
    if (!this.alone) this.editor.followShelf();
    byId("examples").hidden = !this.shelf.lacksExamples();
    return warnings;
  }

  private hasAnyIn(files: { path: string }[]): boolean {
    const paths = new Set(files.map((file) => file.path));
    return this.catalogue.everything().some((choice) => paths.has(fileOf(choice) ?? ""));
  }

  private async read(keepsScripts: boolean): Promise<string[]> {
    const { alone } = this;
    const follow = byId<HTMLInputElement>("follow").checked;
    const loading = { paths: [alone?.replace(/\/[^/]*$/, "") ?? "."], rollDice: false, follow };
    this.helper.schedule("load", async () => void (await this.helper.engine.load(loading)));
    const warnings = await this.engine.load(loading);
    await this.catalogue.readTables();
    this.stage.tables = this.catalogue.tables;
    if (!keepsScripts) await this.catalogue.readScripts();
    if (alone) await this.catalogue.addListAt(alone, 1, true);
    // A page that the user has written may be nothing but a list.
    else if (!this.hasManyFiles)
      for (const path of this.shelf.typedIn(this.shelf.paths()))
        if (!this.hasAnyIn([{ path }])) await this.catalogue.addListAt(path, 1);
    return warnings;
  }

  private async list(): Promise<void> {
    const words = this.search.value.trim();
    const found: Choice[] = words ? await this.engine.ask("tables", { words }) : this.catalogue.everything();
    if (words !== this.search.value.trim()) return;
    let note = found.length === 0 ? "There are no tables yet." : "";
    if (words) {
      found.push(...this.catalogue.scripts.filter((script) => unaccented(script.path).includes(unaccented(words))));
      // Dice and code are not words to look for.
      const isCode = /^\d*d[\d%F]|[(:"{+]/.test(words);
      note = found.length === 0 && !isCode ? `No table has “${words}” in it.` : "";
      found.splice(isCode ? 0 : found.length, 0, { title: words, entry: words, identity: null });
    }
    this.draw(found, note);
    markChosen(this.stage.chosen);
  }

  /** Most edits change a table's identity and line, and nothing that the list shows. */
  private draw(choices: Choice[], note: string): void {
    const looks = JSON.stringify([note, choices], (key, value) => (key === "identity" || key === "line" ? 0 : value));
    const former = this.listed;
    this.listed = { looks, choices };
    if (looks === former.looks) {
      const keys = new Map(former.choices.map((old, index) => [keyOf(old), keyOf(choices[index] ?? old)]));
      for (const { dataset } of byId("list").querySelectorAll<HTMLElement>("[data-key]")) {
        const key = keys.get(dataset.key ?? "");
        if (key !== dataset.key) dataset.key = key;
      }
      return;
    }
    const now = (choice: Choice): Choice => this.listed.choices[choices.indexOf(choice)] ?? choice;
    showList(choices, note, (choice, action) => reporting(() => this.tap(now(choice), action)));
  }

  private async tap(choice: Choice, action: "roll" | "deal"): Promise<void> {
    showPane("roll");
    if (fileOf(choice) !== null) this.editor.show(fileOf(choice), lineOf(choice));
    const choosing = this.stage.choose(choice);
    this.tell();
    await (await choosing)?.begin(action);
  }

  private async preview(choice: Choice | null): Promise<void> {
    const choosing = this.stage.choose(choice);
    this.tell();
    (await choosing)?.preview();
  }

  private async followEdit(path: string, line: number): Promise<void> {
    const [{ chosen }, { pause, hasManyFiles }] = [this.stage, this];
    await this.load(hasManyFiles);
    // Finding it takes a search of them all.
    if (!hasManyFiles) await this.catalogue.addListAt(path, line);
    // More has been typed meanwhile, and will be followed.
    if (pause !== this.pause) return;
    if (hasManyFiles) this.after(LONG_PAUSE_MS, () => this.followPurpose(path, line));
    await this.list();
    if (chosen === this.stage.chosen) await this.showEdit(path, line);
  }

  /** An edit may have made a game or a page of its file, or unmade one. */
  private async followPurpose(path: string, line: number): Promise<void> {
    const [{ chosen }, was] = [this.stage, this.catalogue.scriptOf(path)?.purpose];
    await this.catalogue.readScripts();
    await this.list();
    const isAtHand = chosen === this.stage.chosen && this.editor.path === path;
    if (isAtHand && was !== this.catalogue.scriptOf(path)?.purpose) await this.showEdit(path, line);
  }

  private async showEdit(path: string, line: number): Promise<void> {
    const { chosen, roller, tables } = this.stage;
    // With no list to tap, there would be no way back from the table at the cursor.
    if (this.alone) return this.preview(this.catalogue.chiefIn(this.alone));
    const here = tables.filter((table) => table.file === path);
    const script = this.catalogue.scriptOf(path);
    const wasScript = chosen !== null && "purpose" in chosen && chosen.path === path;
    const above = here.findLast((table) => table.line <= line);
    const isInMove = isMove(chosen) && chosen.file === path && chosen.line <= line && (above?.line ?? 0) < chosen.line;
    if (isInMove) return this.preview(chosen);
    const table = wasScript && script ? undefined : (above ?? here[0]);
    const former = roller?.item;
    // An edit gives a table a new identity, and perhaps a new name.
    const isGone = tables.every((other) => other.identity !== former?.identity);
    const isSame = former && table && fileOf(former) === path && (isGone || former.identity === table.identity);
    if (roller && isSame) roller.item = table;
    await this.preview(
      table ?? script ?? (chosen && (findByKey(this.catalogue.everything(), keyOf(chosen)) ?? chosen)),
    );
  }

  /** A result or a game stays as it is, unless its own file has changed. */
  private async followOtherTab(): Promise<void> {
    await this.load();
    const { chosen: inHand } = this.stage;
    if (inHand && "fault" in inHand && inHand.file) await this.catalogue.addListAt(inHand.file, inHand.line);
    await this.list();
    const { chosen, roller } = this.stage;
    if (chosen && fileOf(chosen) === null) return;
    const listed = chosen && findByKey(this.catalogue.everything(), keyOf(chosen));
    const now = isMove(chosen) ? this.stage.choiceFor(chosen) : listed;
    if (now && this.stage.isCurrent()) return;
    if (roller && listed && "identity" in listed) roller.item = listed;
    await this.preview(now ?? this.catalogue.everything()[0] ?? null);
  }
}
