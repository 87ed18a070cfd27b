// A second engine, for work that the user did not ask for and that must never hold up a roll.

import type { Engine } from "../engine/client";
import { Stopped } from "../engine/stopped";
import { reporting } from "./shell";

const PATIENCE_MS = 1500;

type Kind = "load" | "analysis" | "map" | "odds" | "preview" | "chart";

/** For each kind of job, those that make its answer worthless. A load is always needed. */
const OUTDATED_BY: Record<Kind, Kind[]> = {
  load: [],
  analysis: ["analysis"],
  map: ["map"],
  odds: ["odds", "load"],
  preview: ["preview", "odds", "load"],
  // It waits for all the others, and can begin again.
  chart: ["chart", "preview", "odds", "map", "analysis", "load"],
};

/** Why a request fails when it was stopped for another job's sake, and not by the user. */
export class GaveWay extends Stopped {}

interface Job {
  run: () => Promise<void>;
  /** A job that has this runs the user's code, and so is dropped when they press Stop. */
  onDropped?: () => void;
}

export class Helper {
  /** It counts up whenever the files may have changed. */
  edition = 0;
  private readonly jobs = new Map<Kind, Job>();
  private running: { kind: Kind; began: number; isOutdated: boolean } | null = null;
  private patience = 0;
  private isGivingUp = false;

  constructor(readonly engine: Engine) {
    engine.onStop = (): void => {
      if (this.isGivingUp) return;
      for (const [kind, { onDropped }] of this.jobs) if (onDropped && this.jobs.delete(kind)) onDropped();
    };
  }

  /** A job takes the place of a waiting one of its kind, and stops one that it outdates if that goes on too long. */
  schedule(kind: Kind, run: Job["run"], onDropped?: () => void): void {
    if (kind === "load") this.edition++;
    // It goes to the back, behind any load that it needs.
    this.jobs.delete(kind);
    this.jobs.set(kind, onDropped ? { run, onDropped } : { run });
    const running = this.running;
    if (running === null) this.work();
    else if (!running.isOutdated && OUTDATED_BY[running.kind].includes(kind)) {
      running.isOutdated = true;
      this.patience = window.setTimeout(() => this.giveUp(), running.began + PATIENCE_MS - performance.now());
    }
  }

  private giveUp(): void {
    // The job may be between two requests, with the long one still to come.
    this.patience = window.setTimeout(() => this.giveUp(), PATIENCE_MS);
    this.isGivingUp = true;
    this.engine.stop(new GaveWay("Stopped."));
    this.isGivingUp = false;
  }

  private async work(): Promise<void> {
    for (const [kind, job] of this.jobs) {
      this.jobs.delete(kind);
      if (kind === "chart" && this.jobs.size > 0) {
        this.jobs.set(kind, job);
        continue;
      }
      this.running = { kind, began: performance.now(), isOutdated: false };
      await reporting(job.run);
      clearTimeout(this.patience);
    }
    this.running = null;
  }
}
