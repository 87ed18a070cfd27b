// What is in hand: a table with its odds, a game or a page.

import type { Engine } from "../engine/client";
import type { Item, Move, Script, Table } from "../engine/protocol";
import { byId } from "../ui/dom";
import { gameView } from "../ui/game";
import type { Shelf } from "./files/shelf";
import type { Store } from "./files/store";
import { type Choice, fileOf, findByKey, keyOf, markChosen } from "./list";
import { Roller, type Source, type Surroundings } from "./table/roller";

function itemOf(choice: Choice): Item | null {
  if (!("purpose" in choice)) return choice;
  const title = choice.path.replace(/.*\/|\.\w+$/g, "").replace(/^\p{Ll}/u, (first) => first.toUpperCase());
  return choice.purpose === "page" ? { title, entry: choice.path, identity: `page:${choice.path}` } : null;
}

export class Stage {
  /** Those of the solo games among the files. */
  moves: Move[] = [];
  onMoves = (): void => {};
  onChosen = (): void => {};
  /** Hears that the files have been read again. */
  onTables = (): void => {};
  chosen: Choice | null = null;
  roller: Roller | null = null;
  private loaded: Table[] = [];
  /** Of its file, when it was chosen. */
  private stamp: string | undefined;
  private readonly around: Surroundings;

  /** Games start by themselves and may never end, so `player` runs them and nothing else. */
  constructor(
    private readonly engine: Engine,
    private readonly player: Engine,
    private readonly shelf: Shelf,
    private readonly store: Store,
    around: Pick<Surroundings, "campaign" | "helper" | "odds" | "pins">,
  ) {
    const titleOf = (name: string): string | undefined => {
      const isSame = (table: Table): boolean => table.title.toLowerCase() === name.replaceAll("-", " ");
      return (this.loaded.find(isSame) ?? this.loaded.find((table) => table.entry === name))?.title;
    };
    this.around = { ...around, titleOf, sources: new Map(), goBack: (source: Source) => this.goBack(source) };
    around.campaign.onReplaced = (): void => this.roller?.followCampaign();
    engine.onStop = (): void => this.around.sources.clear();
  }

  /** As they are now. */
  get tables(): Table[] {
    return this.loaded;
  }

  set tables(tables: Table[]) {
    this.loaded = tables;
    this.onTables();
  }

  /** Gives the roller, if it is not a game and nothing else has been chosen meanwhile. */
  async choose(choice: Choice | null, given?: string[]): Promise<Roller | null> {
    this.chosen = choice;
    this.stamp = this.stampNow();
    markChosen(choice);
    if (this.player.isBusy()) this.player.stop();
    if (choice) this.store.set("selected", keyOf(choice));
    this.onChosen();
    const item = choice && itemOf(choice);
    if (item === null) {
      this.roller = null;
      this.around.odds.clear();
      const isGame = choice !== null && "purpose" in choice;
      byId("stage").replaceChildren(isGame ? this.gameView(choice) : "Open some notes, or paste a table.");
      return null;
    }
    const [parameters = []] = await this.engine.ask("parameters", { subjects: [{ ...item, arguments: [] }] });
    if (choice !== this.chosen) return null;
    if (!this.roller || keyOf(this.roller.item) !== keyOf(item)) {
      this.roller = new Roller(item, this.around);
      this.around.odds.clear();
      byId("stage").replaceChildren(this.roller.element);
    }
    this.roller.update(item, parameters, given);
    return this.roller;
  }

  /** What something that was once in hand is now, if it is still there. */
  choiceFor(item: Item): Choice | undefined {
    const [, kind, path = ""] = /^(page|move):(.*)/s.exec(item.identity ?? "") ?? [];
    if (!kind) return item.identity === null ? item : findByKey(this.tables, keyOf(item));
    if (!this.shelf.paths().includes(path)) return undefined;
    return kind === "page" ? { path, purpose: "page" } : { line: 1, ...item, file: path };
  }

  isCurrent(): boolean {
    return this.stamp === this.stampNow();
  }

  private stampNow(): string | undefined {
    return this.shelf.get((this.chosen && fileOf(this.chosen)) ?? "")?.stamp;
  }

  private async goBack({ item, given }: Source): Promise<Roller | null> {
    const now = this.choiceFor(item);
    return now ? this.choose(now, given) : null;
  }

  /** A game that is being edited starts again, since its old answers may fit it no longer. */
  private gameView({ path }: Script): HTMLElement {
    this.player.loadAs(this.engine);
    const key = `tablescript workbench game ${path}`;
    return gameView(this.player, path, { key, edition: this.shelf.get(path)?.stamp ?? "" }, null);
  }
}
