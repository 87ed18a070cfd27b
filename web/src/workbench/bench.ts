// Keeps the list, the stage and the editor about the same thing. The editor never waits for an engine.

import type { Engine } from "../engine/client";
import type { Script } from "../engine/protocol";
import { byId, unaccented } from "../ui/dom";
import { Editor } from "./editor";
import { FIRST_EXAMPLE } from "./examples";
import type { Shelf } from "./files/shelf";
import type { Store } from "./files/store";
import type { Helper } from "./helper";
import { type Choice, fileOf, findByKey, keyOf, lineOf, markChosen, showList } from "./list";
import { notify, reporting, showPane } from "./shell";
import type { Stage } from "./stage";

const PAUSE_IN_TYPING_MS = 200;
const MOST_WARNINGS = 5;

export class Bench {
  readonly editor: Editor;
  private scripts: Script[] = [];
  private pause = 0;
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
    const soon = (work: () => Promise<void>): void => {
      clearTimeout(this.pause);
      this.pause = window.setTimeout(() => reporting(work), PAUSE_IN_TYPING_MS);
    };
    this.editor = new Editor(shelf, helper, (path, line) => soon(() => this.followEdit(path, line)));
    shelf.onChanged = (): void => {
      this.editor.followShelf();
      soon(() => this.followOtherTab());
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

  /** Catches up with the shelf, and shows what is in `path`, or else what was shown last. */
  async reload(path?: string): Promise<void> {
    clearTimeout(this.pause);
    if (path) this.insistsOnExamples = false;
    if (path) this.editor.show(path, 1);
    else this.editor.followShelf();
    const [touches, chosen] = [this.editor.touches, this.stage.chosen];
    const warnings = await this.load();
    const more = warnings.length > MOST_WARNINGS ? [`And ${warnings.length - MOST_WARNINGS} more.`] : [];
    if (path && warnings.length > 0)
      this.warning = notify([...warnings.slice(0, MOST_WARNINGS), ...more].join("\n"), true);
    if (path) this.search.value = "";
    await this.list();
    const [all, last] = [this.everything(), chosen ? keyOf(chosen) : await this.store.get("selected")];
    if (chosen !== this.stage.chosen) return;
    const wanted = path ? all.find((choice) => fileOf(choice) === path) : findByKey(all, last ?? "");
    const isUnedited = this.shelf.get(FIRST_EXAMPLE)?.origin === "example";
    const welcome = all.find((choice) => isUnedited && fileOf(choice) === FIRST_EXAMPLE);
    // The newest file may have nothing to roll, and its messages will say why.
    const choice = wanted ?? (path && this.shelf.get(path)?.origin === "typed" ? null : (welcome ?? all[0] ?? null));
    if (choice && touches === this.editor.touches) this.editor.show(fileOf(choice), lineOf(choice));
    (await this.stage.choose(choice))?.preview();
  }

  /** The examples stand aside while the user has tables, so that none takes the name of one of those. */
  private async load(): Promise<string[]> {
    this.warning?.remove();
    const own = this.shelf.ownFiles();
    const paths = new Set(own.map((file) => file.path));
    this.shelf.setShowsExamples(this.insistsOnExamples || own.length === 0);
    const warnings = await this.read();
    const hasOwn = this.everything().some((choice) => paths.has(fileOf(choice) ?? ""));
    if (!hasOwn && own.length > 0 && own.every((file) => file.origin === "opened")) {
      this.shelf.setShowsExamples(true);
      await this.read();
    }
    this.editor.followShelf();
    byId("examples").hidden = !this.shelf.lacksExamples();
    return warnings;
  }

  private async read(): Promise<string[]> {
    const loading = { paths: ["."], rollDice: false, follow: byId<HTMLInputElement>("follow").checked };
    this.helper.schedule("load", async () => void (await this.helper.engine.load(loading)));
    const warnings = await this.engine.load(loading);
    this.stage.tables = await this.engine.ask("tables", { words: "" });
    this.scripts = await this.engine.ask("scripts", {});
    return warnings;
  }

  private everything(): Choice[] {
    const order = new Map(this.shelf.paths().map((path, index) => [path, index]));
    const place = (choice: Choice): number => order.get(fileOf(choice) ?? "") ?? -1;
    return [...this.scripts, ...this.stage.tables].sort((left, right) => place(left) - place(right));
  }

  private async list(): Promise<void> {
    const words = this.search.value.trim();
    const found: Choice[] = words ? await this.engine.ask("tables", { words }) : this.everything();
    if (words !== this.search.value.trim()) return;
    let note = found.length === 0 ? "There are no tables yet." : "";
    if (words) {
      found.push(...this.scripts.filter((script) => unaccented(script.path).includes(unaccented(words))));
      // Dice and code are not words to look for.
      const isCode = /^\d*d[\d%F]|[(:"{+]/.test(words);
      note = found.length === 0 && !isCode ? `No table has “${words}” in it.` : "";
      found.splice(isCode ? 0 : found.length, 0, { title: words, entry: words, identity: null });
    }
    showList(found, note, (choice, action) => reporting(() => this.tap(choice, action)));
    markChosen(this.stage.chosen);
  }

  private async tap(choice: Choice, action: "roll" | "deal"): Promise<void> {
    showPane("roll");
    if (fileOf(choice) !== null) this.editor.show(fileOf(choice), lineOf(choice));
    await (await this.stage.choose(choice))?.begin(action);
  }

  private async followEdit(path: string, line: number): Promise<void> {
    const { chosen, roller } = this.stage;
    await this.load();
    await this.list();
    if (chosen !== this.stage.chosen) return;
    const { tables } = this.stage;
    const here = tables.filter((table) => table.file === path);
    const script = this.scripts.find((script) => script.path === path);
    const wasScript = chosen !== null && "purpose" in chosen && chosen.path === path;
    const table = wasScript && script ? undefined : (here.findLast((table) => table.line <= line) ?? here[0]);
    const former = roller?.item;
    // An edit gives a table a new identity, and perhaps a new name.
    const isGone = tables.every((other) => other.identity !== former?.identity);
    const isSame = former && table && fileOf(former) === path && (isGone || former.identity === table.identity);
    if (roller && isSame) roller.item = table;
    const same = chosen && (findByKey(this.everything(), keyOf(chosen)) ?? chosen);
    (await this.stage.choose(table ?? script ?? same))?.preview();
  }

  /** A result or a game stays as it is, unless its own file has changed. */
  private async followOtherTab(): Promise<void> {
    await this.load();
    await this.list();
    const { chosen, roller } = this.stage;
    if (chosen && fileOf(chosen) === null) return;
    const now = chosen && findByKey(this.everything(), keyOf(chosen));
    if (now && this.stage.isCurrent()) return;
    if (roller && now && "fault" in now) roller.item = now;
    (await this.stage.choose(now ?? this.everything()[0] ?? null))?.preview();
  }
}
