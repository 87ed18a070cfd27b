// What the browser keeps about real folders: their handles, and typing that has yet to reach them. It is a database of
// its own, which a workbench that knows nothing of folders never opens.

import { askForLastingStorage } from "../../../ui/lasting";
import { Database } from "../database";

export interface Known {
  id: string;
  handle: FileSystemDirectoryHandle;
  /** When it was last opened. */
  time: number;
  /** It has not been closed since. */
  isOpen: boolean;
}

/** A version of a file that is not in its folder yet. */
export interface Draft {
  id: string;
  folder: string;
  /** The name of a lock, which is held for as long as some tab is looking after it. */
  owner: string;
  path: string;
  bytes: Uint8Array;
  /** What the file held when this was begun, and so all that it may replace. A new file has none. */
  base: Uint8Array | undefined;
}

type Area = "folders" | "drafts";

/** No two tabs write to a folder, or take up its drafts, at once. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  return navigator.locks.request("tablescript folders", work);
}

export class Records {
  /** Hears that it has begun or ceased to fail. */
  onFailing = (): void => {};
  isFailing = false;
  private readonly database = new Database("tablescript folders", (database) => {
    for (const area of ["folders", "drafts"]) database.createObjectStore(area, { keyPath: "id" });
  });

  /** The latest comes first. */
  async folders(): Promise<Known[]> {
    return (await this.all<Known>("folders")).sort((left, right) => right.time - left.time);
  }

  /** Those that no tab is looking after. */
  async strays(): Promise<Draft[]> {
    const drafts = await this.all<Draft>("drafts");
    const { held = [] } = drafts.length > 0 ? await navigator.locks.query() : {};
    return drafts.filter(({ owner }) => held.every(({ name }) => name !== owner));
  }

  remember(known: Known): Promise<void> {
    return this.change("folders", (folders) => folders.put(known));
  }

  keep(draft: Draft): Promise<void> {
    askForLastingStorage();
    const asItIs = { ...draft };
    return this.change("drafts", (drafts) => drafts.put(asItIs));
  }

  drop({ id }: Draft): Promise<void> {
    return this.change("drafts", (drafts) => drafts.delete(id));
  }

  private async all<Value>(area: Area): Promise<Value[]> {
    const reading = this.database.transact("readonly", (all) => all.objectStore(area).getAll());
    return (await reading.catch(() => null))?.result ?? [];
  }

  private async change(area: Area, work: (store: IDBObjectStore) => unknown): Promise<void> {
    const writing = this.database.transact("readwrite", (all) => void work(all.objectStore(area)));
    const isFailing = await writing.then(
      () => false,
      () => true,
    );
    if (isFailing === this.isFailing) return;
    this.isFailing = isFailing;
    this.onFailing();
  }
}
