// Works out a chart on the helper's engine, a few points at a time, so that nothing else waits long for it.

import type { Engine } from "../../engine/client";
import type { Fields, Item } from "../../engine/protocol";
import type { Campaign } from "../campaign";
import { GaveWay, type Helper } from "../helper";
import type { Member } from "./plan";

const TURN_MS = 80;
const MOST_KEPT = 3000;

/** A job has had its turn, and will be run again. */
class Unfinished extends Error {}

/** A job is run from its start each turn. What it has asked before is answered at once. */
export class Turn {
  private readonly began = performance.now();

  constructor(
    readonly engine: Engine,
    private readonly answers: Map<string, unknown>,
    readonly isWanted: () => boolean,
  ) {}

  async member({ title, entry, identity }: Item, known?: Member["parameters"]): Promise<Member> {
    const subjects = [{ entry, identity, arguments: [] }];
    const [parameters = []] = known
      ? [known]
      : await this.once(subjects, () => this.engine.ask("parameters", { subjects }));
    const isTyped = identity === null && parameters.length === 0;
    const free = isTyped ? await this.once(entry, () => this.engine.ask("freeNames", { entry })) : [];
    return { title, entry, identity, parameters, free };
  }

  point(fields: Fields<"point">): Promise<string> {
    return this.once(fields, () => this.engine.ask("point", fields));
  }

  private async once<Answer>(question: unknown, ask: () => Promise<Answer>): Promise<Answer> {
    const key = JSON.stringify(question);
    if (!this.answers.has(key)) {
      this.answers.set(key, await ask());
      if (performance.now() - this.began > TURN_MS || !this.isWanted()) throw new Unfinished();
    }
    return this.answers.get(key) as Answer;
  }
}

export class ChartWorker {
  /** It counts up, so that an answer which comes too late is dropped. */
  private asked = 0;
  private answers = new Map<string, unknown>();
  private edition = 0;

  constructor(
    private readonly helper: Helper,
    private readonly campaign: Campaign,
  ) {}

  forget(): void {
    this.answers = new Map();
  }

  cancel(): void {
    this.asked++;
  }

  /** It takes the place of any other. `onFailed` is given nothing if the user pressed Stop before it began. */
  start(job: (turn: Turn) => Promise<void>, onFailed: (reason?: unknown) => void): void {
    const asked = ++this.asked;
    const isWanted = (): boolean => asked === this.asked;
    if (this.answers.size > MOST_KEPT) this.forget();
    const run = async (): Promise<void> => {
      if (!isWanted()) return;
      if (this.edition !== this.helper.edition) this.forget();
      this.edition = this.helper.edition;
      try {
        await this.campaign.lendTo(this.helper.engine);
        await job(new Turn(this.helper.engine, this.answers, isWanted));
      } catch (reason) {
        if (!isWanted()) return;
        if (reason instanceof Unfinished || reason instanceof GaveWay) queue();
        else onFailed(reason);
      }
    };
    const queue = (): void => this.helper.schedule("chart", run, () => isWanted() && onFailed());
    queue();
  }
}
