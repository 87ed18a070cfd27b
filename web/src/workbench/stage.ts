// What is in hand: a table with its odds, a game or a page.

import { type Engine, freshSeed } from "../engine/client";
import type { Script, Table } from "../engine/protocol";
import { byId } from "../ui/dom";
import { gameView } from "../ui/game";
import { handoutView } from "../ui/handout";
import type { Shelf } from "./files/shelf";
import type { Store } from "./files/store";
import { type Choice, fileOf, findByKey, keyOf, markChosen } from "./list";
import { Roller, type Source, type Surroundings } from "./roller";

export class Stage {
  chosen: Choice | null = null;
  roller: Roller | null = null;
  /** As they are now. */
  tables: Table[] = [];
  /** Of its file, when it was chosen. */
  private stamp: string | undefined;
  private readonly around: Surroundings;

  /** Games and pages start by themselves and may never end, so `player` runs them and nothing else. */
  constructor(
    private readonly engine: Engine,
    private readonly player: Engine,
    private readonly shelf: Shelf,
    private readonly store: Store,
    around: Pick<Surroundings, "campaign" | "helper" | "odds">,
  ) {
    this.around = { ...around, sources: new Map(), goBack: (source: Source) => this.goBack(source) };
    around.campaign.onReplaced = (): void => this.roller?.followCampaign();
    engine.onStop = (): void => this.around.sources.clear();
  }

  /** Gives the roller, if it is a table and nothing else has been chosen meanwhile. */
  async choose(choice: Choice | null, given?: string[]): Promise<Roller | null> {
    this.chosen = choice;
    this.stamp = this.stampNow();
    markChosen(choice);
    if (this.player.isBusy()) this.player.stop();
    if (choice) this.store.set("selected", keyOf(choice));
    if (choice === null || "purpose" in choice) {
      this.roller = null;
      this.around.odds.clear();
      byId("stage").replaceChildren(choice ? this.scriptView(choice) : "Open some notes, or paste a table.");
      return null;
    }
    const [parameters = []] = await this.engine.ask("parameters", { subjects: [{ ...choice, arguments: [] }] });
    if (choice !== this.chosen) return null;
    if (!this.roller || keyOf(this.roller.item) !== keyOf(choice)) {
      this.roller = new Roller(choice, this.around);
      this.around.odds.clear();
      byId("stage").replaceChildren(this.roller.element);
    }
    this.roller.update(choice, parameters, given);
    return this.roller;
  }

  isCurrent(): boolean {
    return this.stamp === this.stampNow();
  }

  private stampNow(): string | undefined {
    return this.shelf.get((this.chosen && fileOf(this.chosen)) ?? "")?.stamp;
  }

  private async goBack({ item, given }: Source): Promise<Roller | null> {
    const now = item.identity === null ? item : findByKey(this.tables, keyOf(item));
    return now ? this.choose(now, given) : null;
  }

  /** A game that is being edited starts again, since its old answers may fit it no longer. */
  private scriptView({ path, purpose }: Script): HTMLElement {
    this.player.loadAs(this.engine);
    if (purpose === "page") return handoutView(this.player, path, freshSeed(), () => {});
    const key = `tablescript workbench game ${path}`;
    return gameView(this.player, path, { key, edition: this.shelf.get(path)?.stamp ?? "" }, null);
  }
}
