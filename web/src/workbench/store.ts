// What the browser keeps between visits.

import { notify } from "./shell";

const VERSION = 1;

export interface StoredFile {
  path: string;
  bytes: Uint8Array;
  /** `typed` has been edited or pasted, and so may be nowhere else. */
  origin: "example" | "opened" | "typed";
  /** Differs for each version, so that a write from another tab is noticed. */
  stamp: string;
}

interface State {
  hasStarted: boolean;
  campaign: string;
  follow: boolean;
  selected: string;
}

function finished<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

export class Store {
  private unfinishedWrites = 0;
  private hasFailed = false;

  private constructor(private readonly database: IDBDatabase | null) {
    addEventListener("beforeunload", (event) => {
      if (this.hasFailed || this.unfinishedWrites > 0) event.preventDefault();
    });
  }

  /** What a newer workbench has stored is refused, and left alone. */
  static async open(): Promise<Store> {
    try {
      const request = indexedDB.open("tablescript workbench", VERSION);
      request.onupgradeneeded = (): void => {
        request.result.createObjectStore("files", { keyPath: "path" });
        request.result.createObjectStore("state");
      };
      return new Store(await finished(request));
    } catch (reason) {
      const isNewer = reason instanceof DOMException && reason.name === "VersionError";
      const why = isNewer ? "A newer workbench has stored its work here" : "This browser will not store anything";
      notify(`${why}, so download what you want to keep.`, true);
      return new Store(null);
    }
  }

  async files(): Promise<StoredFile[]> {
    return this.database ? finished(this.database.transaction("files").objectStore("files").getAll()) : [];
  }

  async get<Key extends keyof State>(key: Key): Promise<State[Key] | undefined> {
    return this.database ? finished(this.database.transaction("state").objectStore("state").get(key)) : undefined;
  }

  set<Key extends keyof State>(key: Key, value: State[Key]): void {
    this.write("state", (state) => state.put(value, key));
  }

  /** If another tab has typed in it since `before`, that text is kept too, under another name. */
  put(file: StoredFile, before: StoredFile | undefined): void {
    this.write("files", (files) => {
      const reading: IDBRequest<StoredFile | undefined> = files.get(file.path);
      reading.onsuccess = (): void => {
        const other = reading.result;
        if (other?.origin !== "typed" || other.stamp === before?.stamp) return;
        const path = file.path.replace(/(\.[^./]*)?$/, ` (other tab ${other.stamp})$1`);
        files.put({ ...other, path });
        notify(`Another tab had changed ${file.path}. Its version will be in ${path} when you reload.`, true);
      };
      files.put(file);
    });
  }

  remove(path: string): void {
    this.write("files", (files) => files.delete(path));
  }

  private write(name: string, change: (store: IDBObjectStore) => void): void {
    if (!this.database) {
      this.hasFailed = true;
      return;
    }
    const transaction = this.database.transaction(name, "readwrite");
    this.unfinishedWrites++;
    transaction.oncomplete = (): void => {
      this.unfinishedWrites--;
    };
    transaction.onabort = (): void => {
      this.unfinishedWrites--;
      if (!this.hasFailed) notify("The browser could not store that, so download what you want to keep.", true);
      this.hasFailed = true;
    };
    change(transaction.objectStore(name));
  }
}
