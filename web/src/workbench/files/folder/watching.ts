// Learning that something has changed a folder: from the browser, from other tabs, and by looking now and then.

import { insteadOfSkipped } from "../paths";
import type { Folder } from "./folder";

/** An editor may save in several steps. */
const SETTLING_MS = 120;
const TICK_MS = 2000;
/** With an observer, a sweep only catches what that missed. */
const OBSERVED_SWEEP_MS = 60_000;
/** A sweep rests this many times as long as it took, so that a big folder is looked through less often. */
const REST = 10;
const MOST_NAMED = 50;

/** `inHand` gives the files that are worth a look between sweeps. It goes on until `signal` ends it. */
export function watch(folder: Folder, inHand: () => string[], signal: AbortSignal): void {
  const named = new Set<string>();
  let observer: FileSystemObserver | undefined;
  let [settling, nextSweep, isSweeping, isSweepWanted] = [0, 0, false, false];

  function hear(path: string): void {
    if (insteadOfSkipped(path) && !/(^|\/)\.obsidian$/.test(path)) return;
    // The browser writes to such a file, and then renames it.
    named.add(path.replace(/(\.\d+)?\.crswap$/, ""));
    settling ||= window.setTimeout(() => {
      const paths = [...named];
      named.clear();
      settling = 0;
      if (paths.length > MOST_NAMED || paths.includes("")) sweep();
      else folder.look(paths);
    }, SETTLING_MS);
  }

  async function observe(): Promise<void> {
    if (observer || !window.FileSystemObserver || folder.trouble || signal.aborted) return;
    const giveUp = (): void => {
      observer?.disconnect();
      observer = undefined;
      nextSweep = 0;
    };
    observer = new window.FileSystemObserver((records) => {
      for (const { type, relativePathComponents, relativePathMovedFrom } of records) {
        if (type === "errored") giveUp();
        hear(type === "errored" || type === "unknown" ? "" : relativePathComponents.join("/"));
        if (relativePathMovedFrom) hear(relativePathMovedFrom.join("/"));
      }
    });
    await observer.observe(folder.known.handle, { recursive: true }).catch(giveUp);
  }

  async function sweep(): Promise<void> {
    isSweepWanted = true;
    if (isSweeping) return;
    isSweeping = true;
    while (isSweepWanted && !signal.aborted) {
      isSweepWanted = false;
      await observe();
      const began = performance.now();
      await folder.look();
      const rest = REST * (performance.now() - began);
      nextSweep = performance.now() + Math.max(rest, observer && !folder.trouble ? OBSERVED_SWEEP_MS : 0);
    }
    isSweeping = false;
  }

  async function tick(): Promise<void> {
    if (signal.aborted) return;
    if (!document.hidden) {
      if (performance.now() >= nextSweep && !isSweeping) sweep();
      else await folder.look(inHand());
    }
    await folder.recover().catch(() => {});
    setTimeout(tick, TICK_MS);
  }

  const tabs = new BroadcastChannel(`tablescript folder ${folder.known.id}`);
  tabs.onmessage = ({ data }: MessageEvent<string>): void => hear(data);
  folder.onSaved = (path: string): unknown => signal.aborted || tabs.postMessage(path);
  addEventListener("focus", () => folder.look(inHand()).then(sweep), { signal });
  for (const leaving of ["blur", "visibilitychange"]) addEventListener(leaving, () => folder.save(), { signal });
  signal.addEventListener("abort", () => {
    observer?.disconnect();
    tabs.close();
    clearTimeout(settling);
  });
  observe();
  // The first sweep catches what changed while the folder was being opened.
  setTimeout(tick, TICK_MS);
}
