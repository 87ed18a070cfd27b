// A real folder that is open. Each file is as it was last seen on the disk, unless it has a draft. A draft is stored in
// the browser at once, and is written only over the very bytes from which it was begun.

import { Stopped } from "../../../engine/stopped";
import { notify } from "../../shell";
import { freePath, withNote } from "../paths";
import type { StoredFile } from "../store";
import { digest, isSame } from "../text";
import { type Disk, faultName, lacksPermission, type Sighting, type Version } from "./disk";
import { type Draft, inTurn, type Known, type Records } from "./records";

const PAUSE_BEFORE_SAVING_MS = 500;

/** Who changed some files: the caller itself, the workbench on the side, or something else. */
export type Cause = "caller" | "workbench" | "outside";

/** A draft whose file has been changed or removed since it was begun. */
export interface Clash {
  path: string;
  mine: Uint8Array;
  theirs: Uint8Array | undefined;
}

export class Folder {
  /** `moves` has the new path of each file that has been renamed. */
  onFiles: (paths: string[], cause: Cause, moves: Map<string, string>) => void = () => {};
  /** Hears that what is saved, or what stands in the way, may have changed. */
  onState = (): void => {};
  onSaved: (path: string) => void = () => {};
  readonly files = new Map<string, StoredFile>();
  readonly drafts = new Map<string, Draft>();
  /** Why each draft's last save failed. */
  readonly faults = new Map<string, unknown>();
  readonly unreadable = new Set<string>();
  trouble: "permission" | "gone" | null = null;
  private readonly seen = new Map<string, Version>();
  /** When each path was last looked at or written, so that a slow look never undoes a later one. */
  private readonly times = new Map<string, number>();
  private clock = 0;
  private pause = 0;
  private readonly owner = `tablescript drafts ${crypto.randomUUID()}`;
  /** There is one while it is open. */
  private release: (() => Promise<unknown>) | null = null;

  constructor(
    readonly known: Known,
    readonly disk: Disk,
    private readonly records: Records,
  ) {}

  get name(): string {
    return this.known.handle.name;
  }

  async open(): Promise<void> {
    await this.survey("");
    await new Promise<void>((held, fail) => {
      const hold = (letGo: (value: null) => void): void => {
        this.release = (): Promise<unknown> => {
          this.release = null;
          letGo(null);
          return holding;
        };
        held();
      };
      const holding: Promise<unknown> = navigator.locks.request(this.owner, () => new Promise(hold)).catch(fail);
    });
  }

  /** Drafts that are left stay in the browser, for whichever tab has the folder next. */
  async close(): Promise<void> {
    await this.save();
    await Promise.all([...this.drafts.values()].map((draft) => this.records.keep(draft)));
    this.onFiles = this.onState = (): void => {};
    await this.release?.();
  }

  /** Sees what is now at or under these paths, or in the whole folder. */
  async look(paths: string[] = [""]): Promise<void> {
    try {
      await this.survey(...paths);
    } catch (reason) {
      if (!(reason instanceof Stopped)) await this.diagnose(reason);
    }
    this.onState();
  }

  /** Gives the path that it got, since a new file never takes the place of another. */
  add(path: string, bytes: Uint8Array, cause: Cause = "caller"): string {
    const free = this.freePath(path.replace(/[<>:"|?*\\]/g, "-"));
    this.edit(free, bytes, cause);
    return free;
  }

  edit(path: string, bytes: Uint8Array, cause: Cause = "caller"): void {
    const { known, owner } = this;
    const begun = { id: crypto.randomUUID(), folder: known.id, owner, path, bytes, base: this.seen.get(path)?.bytes };
    this.keep(Object.assign(this.drafts.get(path) ?? begun, { bytes }));
    this.show([path], cause);
    this.saveSoon();
  }

  /**
   * Gives `change` the file as it is at this moment, and saves what that gives, with no other tab coming between.
   * It ends without waiting for the disk.
   */
  update(path: string, change: (bytes: Uint8Array | undefined) => Uint8Array | null): Promise<void> {
    return new Promise((done, fail) => {
      inTurn(async () => {
        await this.look([path]);
        const bytes = change(this.files.get(path)?.bytes);
        if (bytes) this.edit(path, bytes, "workbench");
        done();
        await this.saveOne(path);
      }).catch(fail);
    });
  }

  save(): Promise<void> {
    clearTimeout(this.pause);
    this.pause = 0;
    if (this.drafts.size === 0) return Promise.resolve();
    return inTurn(async () => {
      for (const path of [...this.drafts.keys()]) await this.saveOne(path);
    });
  }

  /** Takes up what a closed tab left unsaved, and tries again with whatever has failed. */
  async recover(): Promise<void> {
    const isOurs = ({ folder, path }: Draft): boolean => folder === this.known.id && !this.drafts.has(path);
    const taken: string[] = [];
    if ((await this.records.strays()).some(isOurs))
      await inTurn(async () => {
        for (const stray of await this.records.strays()) {
          if (!isOurs(stray) || !this.release) continue;
          const keeping = this.keep({ ...stray, owner: this.owner });
          this.show([stray.path], "outside");
          if (this.drafts.has(stray.path)) taken.push(stray.path);
          await keeping;
        }
      });
    if (taken.length > 0) notify(`What you typed in ${taken.join(", ")} had not been saved. It is back.`, true);
    if (this.pause !== 0) return;
    await this.save();
    // The browser may have failed to store these, or have lost them since.
    if (this.release) for (const draft of this.drafts.values()) this.records.keep(draft);
  }

  clashes(): Clash[] {
    const clashing = [...this.drafts.values()].filter(({ path, base }) => base && !this.holds(path, base));
    return clashing.map(({ path, bytes }) => ({ path, mine: bytes, theirs: this.seen.get(path)?.bytes }));
  }

  /** The choice is about the versions that were shown. One that has come since is still not written over. */
  async settle({ path, mine, theirs }: Clash, keeps: "mine" | "theirs" | "both"): Promise<void> {
    const draft = this.drafts.get(path);
    if (!draft || !isSame(draft.bytes, mine)) return;
    if (keeps === "both") notify(`Yours is now ${this.add(withNote(path, "my version"), mine, "outside")}.`);
    if (keeps === "mine") this.keep(Object.assign(draft, { base: theirs }));
    else this.drop(draft);
    this.show([path], "outside");
    await this.save();
  }

  /** Most disks take `Inn.md` and `inn.md` for one file. */
  private freePath(path: string): string {
    const taken = new Set([...this.files.keys(), ...this.unreadable].map((other) => other.toLowerCase()));
    return freePath(path, (other) => taken.has(other.toLowerCase()));
  }

  private holds(path: string, bytes: Uint8Array | undefined): boolean {
    return isSame(this.seen.get(path)?.bytes, bytes);
  }

  private keep(draft: Draft): Promise<void> {
    this.drafts.set(draft.path, draft);
    return this.records.keep(draft);
  }

  private drop(draft: Draft): void {
    if (this.drafts.get(draft.path) !== draft) return;
    this.drafts.delete(draft.path);
    this.faults.delete(draft.path);
    this.records.drop(draft);
  }

  /** The pause does not begin again with each key, so that steady typing is saved too. */
  private saveSoon(): void {
    this.pause ||= window.setTimeout(() => this.save(), PAUSE_BEFORE_SAVING_MS);
  }

  private async survey(...tops: string[]): Promise<void> {
    const [time, found] = [++this.clock, new Map<string, Sighting | undefined>()];
    // A file that is named is read whatever its time says.
    const known = (path: string): Version | undefined => (tops.includes(path) ? undefined : this.seen.get(path));
    for (const top of tops) for (const [path, sight] of await this.disk.survey(top, known)) found.set(path, sight);
    const isUnder = (path: string, top: string): boolean => !top || path === top || path.startsWith(`${top}/`);
    const isLookedAt = (path: string): boolean => tops.some((top) => isUnder(path, top));
    const unreadable = [...found.keys()].filter((path) => found.get(path) === "unreadable");
    const missing = [...this.seen.keys()].filter(
      (path) => !found.has(path) && isLookedAt(path) && !unreadable.some((top) => isUnder(path, top)),
    );
    if (missing.length + unreadable.length > 0 || this.trouble) await this.disk.insistOnRoot();
    if (this.trouble && (await this.isAllowed())) this.trouble = null;
    for (const path of this.unreadable) if (isLookedAt(path)) this.unreadable.delete(path);
    for (const path of missing) found.set(path, undefined);
    const changed: string[] = [];
    for (const [path, sight] of found) {
      if (sight === "unreadable") this.unreadable.add(path);
      else if (time > (this.times.get(path) ?? 0)) {
        if (!this.holds(path, sight?.bytes)) changed.push(path);
        this.note(path, sight, time);
      }
    }
    this.show(changed, "outside");
  }

  private note(path: string, version: Version | undefined, time: number): void {
    this.times.set(path, time);
    if (version) this.seen.set(path, version);
    else this.seen.delete(path);
  }

  /** Brings `files` up to date at these paths, and lets go of each draft that has nothing to add. */
  private show(paths: string[], cause: Cause): void {
    const [changed, moves] = [[] as string[], new Map<string, string>()];
    const [gone, come] = [new Map<string, string>(), new Map<string, string>()];
    for (const path of paths) {
      const draft = this.drafts.get(path);
      const isIdle = draft && (this.holds(path, draft.bytes) || isSame(draft.bytes, draft.base));
      // A save that is under way will change the file, so what was typed meanwhile is still needed.
      if (isIdle && this.times.get(path) !== Infinity && cause !== "caller") this.drop(draft);
      const [old, bytes] = [this.files.get(path), (this.drafts.get(path) ?? this.seen.get(path))?.bytes];
      if (isSame(old?.bytes, bytes)) continue;
      changed.push(path);
      const stamp = bytes ? digest(bytes) : (old?.stamp ?? "");
      if (bytes) this.files.set(path, { path, bytes, origin: cause === "caller" ? "typed" : "opened", stamp });
      else this.files.delete(path);
      if (!old || !bytes) (old ? gone : come).set(stamp, path);
    }
    for (const [stamp, path] of gone) if (come.has(stamp)) moves.set(path, come.get(stamp) ?? path);
    if (changed.length > 0) this.onFiles(changed, cause, moves);
    this.onState();
  }

  private async saveOne(path: string): Promise<void> {
    const draft = this.drafts.get(path);
    if (!draft || !this.release) return;
    this.times.set(path, Infinity);
    try {
      await this.write(draft);
      this.faults.delete(path);
    } catch (reason) {
      if (this.drafts.has(path)) this.faults.set(path, reason);
      await this.diagnose(reason);
    }
    this.times.set(path, ++this.clock);
    this.show([path], "outside");
  }

  private async write(draft: Draft): Promise<void> {
    const { path, bytes } = draft;
    const lookAgain = async (): Promise<void> => {
      const version = await this.disk.read(path);
      if (!version) await this.disk.insistOnRoot();
      this.note(path, version, Infinity);
    };
    if (!(await this.isAllowed())) throw new DOMException("", "NotAllowedError");
    await lookAgain();
    this.trouble = null;
    if (this.holds(path, bytes) || this.drafts.get(path) !== draft) return;
    if (!draft.base && this.seen.has(path)) return this.stepAside(draft);
    if (!this.holds(path, draft.base) || isSame(bytes, draft.base)) return;
    if (!draft.base) {
      await this.disk.create(path);
      this.keep(Object.assign(draft, { base: new Uint8Array() }));
      this.note(path, { bytes: new Uint8Array(), signature: "" }, Infinity);
    }
    if (!(await this.disk.replace(path, draft.base ?? new Uint8Array(), bytes))) return lookAgain();
    this.note(path, { bytes, signature: "" }, Infinity);
    if (draft.bytes === bytes) this.drop(draft);
    else this.keep(Object.assign(draft, { base: bytes }));
    this.onSaved(path);
  }

  /** A new file finds that another has taken its name. */
  private stepAside(draft: Draft): void {
    const free = this.add(draft.path, draft.bytes);
    this.drop(draft);
    this.onFiles([], "outside", new Map([[draft.path, free]]));
    notify(`The folder has a ${draft.path} already, so yours is ${free}.`, true);
  }

  private async isAllowed(): Promise<boolean> {
    return (await this.known.handle.queryPermission({ mode: "readwrite" })) === "granted";
  }

  /** Finds out whether a fault is the whole folder's. */
  private async diagnose(reason: unknown): Promise<void> {
    if (lacksPermission(reason) && !(await this.isAllowed())) this.trouble = "permission";
    else if (await this.disk.insistOnRoot().catch(faultName)) this.trouble = "gone";
  }
}
