// Reading and writing the files of a real folder.

import { BATCH, bytesOf, bytesOfAll } from "../blobs";
import { insteadOfSkipped, nameOf } from "../paths";
import { isSame } from "../text";

/** So many batches wait on the browser at once. */
const AT_ONCE = 3;

export interface Version {
  bytes: Uint8Array;
  /** Its time and size. While these stay the same, a sweep does not read it again. */
  signature: string;
}

/** A file that is there but cannot be read now is not taken for one that has gone. */
export type Sighting = Version | "unreadable";

/** Whether each of these is a kind of file that the engine reads. */
export type Formats = (paths: string[]) => Promise<boolean[]>;

export function faultName(reason: unknown): string {
  return reason instanceof Error ? reason.name : "";
}

export function lacksPermission(reason: unknown): boolean {
  return /^(NotAllowed|Security)Error$/.test(faultName(reason));
}

function nothingIfAbsent(reason: unknown): undefined {
  if (!/^(NotFound|TypeMismatch)Error$/.test(faultName(reason))) throw reason;
}

function signatureOf(file: File): string {
  return `${file.lastModified} ${file.size}`;
}

async function versionOf(handle: FileSystemFileHandle): Promise<Version> {
  const read = async (): Promise<Version> => {
    const file = await handle.getFile();
    return { bytes: await bytesOf(file), signature: signatureOf(file) };
  };
  // A file that is written while it is being read fails once.
  return read().catch(read);
}

type LastSeen = (path: string) => Version | undefined;

/** It leaves out any that it has trouble with. */
async function versionsOf(handles: [string, FileSystemFileHandle][], known: LastSeen): Promise<Map<string, Version>> {
  const [versions, changed] = [new Map<string, Version>(), [] as [string, File][]];
  const sort = async ([path, handle]: [string, FileSystemFileHandle]): Promise<void> => {
    const [file, old] = [await handle.getFile(), known(path)];
    if (old?.signature === signatureOf(file)) versions.set(path, old);
    else changed.push([path, file]);
  };
  await Promise.allSettled(handles.map(sort));
  const all = changed.length > 0 ? await bytesOfAll(changed.map(([, file]) => file)) : null;
  for (const [index, [path, file]] of changed.entries()) {
    const bytes = all?.[index];
    if (bytes) versions.set(path, { bytes, signature: signatureOf(file) });
  }
  return versions;
}

export class Disk {
  /** Hears how far a survey has got. */
  onProgress: (done: number, all: number) => void = () => {};
  private readonly isKnownByExtension = new Map<string, boolean>();

  constructor(
    readonly root: FileSystemDirectoryHandle,
    private readonly formats: Formats,
  ) {}

  /** It fails if the folder itself has gone, when each of its files would seem to have been removed. */
  async insistOnRoot(): Promise<void> {
    await this.root.keys().next();
  }

  /** What is at or under a path. The root's path is empty. */
  async survey(top: string, known: LastSeen): Promise<Map<string, Sighting>> {
    const [files, found] = [new Map<string, FileSystemFileHandle>(), new Map<string, Sighting>()];
    const walk = async (path: string, handle: FileSystemHandle | undefined): Promise<void> => {
      const marks = insteadOfSkipped(path);
      if (marks && handle) for (const mark of marks) found.set(mark, { bytes: new Uint8Array(), signature: "" });
      else if (handle instanceof FileSystemFileHandle) files.set(path, handle);
      else if (handle instanceof FileSystemDirectoryHandle) {
        const walks: Promise<void>[] = [];
        for await (const [name, inner] of handle.entries()) {
          const below = path ? `${path}/${name}` : name;
          walks.push(walk(below, inner).catch((reason: unknown) => noteFault(below, reason)));
        }
        await Promise.all(walks);
      }
    };
    const noteFault = (path: string, reason: unknown): void => {
      if (faultName(reason) !== "NotFoundError") found.set(path, "unreadable");
    };
    const noteRefusal = async (reason: unknown): Promise<undefined> => {
      // Chromium hides a file with a letter such as `?` in its name, and will not open it.
      if (faultName(reason) !== "TypeError") throw reason;
      for (const [path] of await this.readable([[top, null]])) found.set(path, "unreadable");
    };
    await walk(top, top ? await this.entry(top).catch(noteRefusal) : this.root);
    const waiting = await this.readable([...files]);
    const count = waiting.length;
    const read = async (): Promise<void> => {
      while (waiting.length > 0) {
        const batch = waiting.splice(0, BATCH);
        const versions = await versionsOf(batch, known);
        for (const [path, handle] of batch) {
          try {
            found.set(path, versions.get(path) ?? (await versionOf(handle)));
          } catch (reason) {
            noteFault(path, reason);
          }
        }
        if (top === "") this.onProgress(Math.min(found.size, count), count);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, read));
    return found;
  }

  async read(path: string): Promise<Version | undefined> {
    const handle = await this.entry(path);
    if (!(handle instanceof FileSystemFileHandle)) return undefined;
    return versionOf(handle).catch(nothingIfAbsent);
  }

  /** Makes an empty file, unless there is one of that name. */
  async create(path: string): Promise<void> {
    await (await this.parent(path, true)).getFileHandle(nameOf(path), { create: true });
  }

  /** It writes nothing, and says so, unless the file still holds `seen`. */
  async replace(path: string, seen: Uint8Array, bytes: Uint8Array): Promise<boolean> {
    const handle = await (await this.parent(path)).getFileHandle(nameOf(path));
    const stream = await handle.createWritable({ mode: "exclusive" });
    try {
      await stream.write(new Uint8Array(bytes));
      // The file is untouched until the stream closes, so this is the last moment at which to look.
      if (!isSame((await this.read(path))?.bytes, seen)) return false;
      await stream.close();
      return true;
    } finally {
      await stream.abort().catch(() => {});
    }
  }

  private async parent(path: string, create = false): Promise<FileSystemDirectoryHandle> {
    let folder = this.root;
    for (const name of path.split("/").slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create });
    return folder;
  }

  private async entry(path: string): Promise<FileSystemHandle | undefined> {
    const [folder, name] = [await this.parent(path).catch(nothingIfAbsent), nameOf(path)];
    const asFolder = (reason: unknown): Promise<FileSystemHandle> =>
      faultName(reason) === "TypeMismatchError" && folder ? folder.getDirectoryHandle(name) : Promise.reject(reason);
    return folder?.getFileHandle(name).catch(asFolder).catch(nothingIfAbsent);
  }

  /** The engine may be busy, so it is asked of each extension only once. */
  private async readable<File extends [string, unknown]>(files: File[]): Promise<File[]> {
    const extensionOf = ([path]: File): string => /\.[^./]*$/.exec(path)?.[0].toLowerCase() ?? "";
    const unmet = [...new Set(files.map(extensionOf))].filter((extension) => !this.isKnownByExtension.has(extension));
    const answers = unmet.length > 0 ? await this.formats(unmet.map((extension) => `file${extension}`)) : [];
    for (const [index, extension] of unmet.entries()) this.isKnownByExtension.set(extension, answers[index] === true);
    return files.filter((file) => this.isKnownByExtension.get(extensionOf(file)));
  }
}
