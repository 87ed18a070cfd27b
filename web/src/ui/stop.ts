// The Stop button, which shows only once some work has gone on for a while.

import type { Engine } from "../engine/client";
import { button, el } from "./dom";

const PATIENCE_MS = 400;

export function offerToStop(engines: Engine[]): void {
  const timers = new Map<Engine, number>();
  const stopAll = (): void => {
    for (const engine of [...timers.keys()]) engine.stop();
  };
  const bar = el("div", { className: "working", role: "status", hidden: true }, "Working…", button("Stop", stopAll));
  document.body.append(bar);
  for (const engine of engines) {
    engine.onBusy = (isBusy: boolean): void => {
      clearTimeout(timers.get(engine));
      timers.delete(engine);
      if (isBusy)
        timers.set(
          engine,
          window.setTimeout(() => bar.removeAttribute("hidden"), PATIENCE_MS),
        );
      if (timers.size === 0) bar.hidden = true;
    };
  }
}
