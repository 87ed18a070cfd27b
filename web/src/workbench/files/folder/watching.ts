// Learning that something has changed a folder: from the browser, from other tabs, and by looking now and then.

import { insteadOfSkipped } from "../paths";
import type { Folder } from "./folder";

/** An editor may save in several steps. */
const SETTLING_MS = 120;
const TICK_MS = 2000;
/** With an observer, a sweep only catches what that missed. */
const OBSERVED_SWEEP_MS = 300_000;
/** A sweep rests this many times as long as it took, so that a big folder is looked through less often. */
const REST = 10;
const MOST_NAMED = 50;

/**
 * Opens the folder, missing nothing that changes meanwhile, and follows it until `signal` ends that. `inHand` gives the
 * files that are worth a look between sweeps.
 */
export async function openAndWatch(folder: Folder, inHand: () => string[], signal: AbortSignal): Promise<void> {
  const named = new Set<string>();
  let observer: FileSystemObserver | undefined;
  let [settling, rested, nextSweep, isSweeping, isSweepWanted] = [0, 0, 0, false, false];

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

  async function timed(look: () => Promise<void>): Promise<void> {
    await observe();
    const began = performance.now();
    await look();
    const now = performance.now();
    rested = now + REST * (now - began);
    nextSweep = Math.max(rested, observer && !folder.trouble ? now + OBSERVED_SWEEP_MS : 0);
  }

  /** The user may be back from another editor. */
  async function welcomeBack(): Promise<void> {
    await folder.look(inHand());
    if (observer) nextSweep = rested;
    else await sweep();
  }

  async function sweep(): Promise<void> {
    isSweepWanted = true;
    if (isSweeping) return;
    isSweeping = true;
    while (isSweepWanted && !signal.aborted) {
      isSweepWanted = false;
      await timed(() => folder.look());
    }
    isSweeping = false;
  }

  async function tick(): Promise<void> {
    if (signal.aborted) return;
    if (!document.hidden) {
      if (performance.now() >= (folder.trouble ? rested : nextSweep) && !isSweeping) sweep();
      else await folder.look(inHand());
    }
    await folder.recover().catch(() => {});
    setTimeout(tick, TICK_MS);
  }

  const tabs = new BroadcastChannel(`tablescript folder ${folder.known.id}`);
  tabs.onmessage = ({ data }: MessageEvent<string>): void => hear(data);
  folder.onSaved = (path: string): unknown => signal.aborted || tabs.postMessage(path);
  for (const leaving of ["blur", "visibilitychange"]) addEventListener(leaving, () => folder.save(), { signal });
  signal.addEventListener("abort", () => {
    observer?.disconnect();
    tabs.close();
    clearTimeout(settling);
  });
  await timed(() => folder.open());
  addEventListener("focus", welcomeBack, { signal });
  setTimeout(tick, TICK_MS);
}
