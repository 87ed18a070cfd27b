// Opening a real folder, closing it, and offering it again.

import { byId, untilNextAct } from "../../../ui/dom";
import { notify, reporting, showPane } from "../../shell";
import type { Workbench } from "../../workbench";
import { downloadAll, downloadZip } from "../zip";
import { FolderCampaign, isOnlySetUp } from "./campaign";
import { Disk, faultName } from "./disk";
import { type Cause, Folder } from "./folder";
import { type Draft, inTurn, type Known, Records } from "./records";
import { openAndWatch } from "./watching";
import { type Act, listed, type Message, troubles, Whereabouts } from "./whereabouts";

/** The page does not wait longer than this for the last visit's folder. */
const PATIENCE_AT_START_MS = 1000;

/** Keys that were meant for one file must not go into another that has taken its place. */
function leaveEditor(): void {
  if (byId("editor").contains(document.activeElement)) (document.activeElement as HTMLElement).blur();
}

export class Folders {
  private readonly records = new Records();
  private readonly whereabouts = new Whereabouts();
  private known: Known[] = [];
  private strays: Draft[] = [];
  private opening: Known | null = null;
  private watching = new AbortController();
  /** By what each is about. They last until they are answered, or another folder is opened. */
  private readonly offers = new Map<string, Message>();

  constructor(private readonly workbench: Workbench) {
    this.records.onFailing = (): void => this.show();
    workbench.shelf.onExampleEdited = (path: string): void => this.offerExample(path);
    addEventListener("beforeunload", (event) => {
      if (!this.folder?.drafts.size) return;
      event.preventDefault();
      this.folder.save();
    });
    this.show();
  }

  private get folder(): Folder | null {
    return this.workbench.shelf.folder;
  }

  /** The last visit's folder opens by itself if the browser still allows that. If not, it takes a click. */
  async resume(): Promise<void> {
    addEventListener("focus", () => this.recall());
    // After a reload, the page that was here may take a moment to let go of its drafts.
    setTimeout(() => this.recall(), PATIENCE_AT_START_MS);
    await this.recall();
    const [last] = this.known;
    if (!last?.isOpen) return;
    const offer = (): void => {
      // The notice of unsaved typing has the same button.
      if (this.strays.some(({ folder }) => folder === last.id)) return;
      this.offer("again", `You were working in “${last.handle.name}”.`, this.again(last));
    };
    if ((await last.handle.queryPermission({ mode: "readwrite" })) !== "granted") return offer();
    let isLate = false;
    const opening = this.open(last).then(() => (isLate ? reporting(() => this.reload()) : undefined), offer);
    await Promise.race([opening, new Promise((done) => setTimeout(done, PATIENCE_AT_START_MS))]);
    isLate = true;
  }

  /** `moved` is a folder whose drafts belong in the one that is picked. */
  async pick(moved?: Known): Promise<void> {
    const cancelled = (reason: unknown): undefined => {
      if (faultName(reason) !== "AbortError") throw reason;
    };
    const handle = await window.showDirectoryPicker?.({ id: "tablescript", mode: "readwrite" }).catch(cancelled);
    if (!handle) return;
    await this.recall();
    const same = await Promise.all(this.known.map((known) => known.handle.isSameEntry(handle).catch(() => false)));
    const id = (moved ?? this.known[same.indexOf(true)])?.id ?? crypto.randomUUID();
    await this.open({ id, handle, time: 0, isOpen: true });
    // A page cannot learn whether there are any such files. On Windows there can be none.
    if (!same.includes(true) && this.folder?.known.id === id && !navigator.userAgent.includes("Windows"))
      untilNextAct(notify("This browser hides any file that has a sign such as `?` or `:` in its name.", true));
    await this.reload();
  }

  private again(known: Known): Act {
    const open = async (): Promise<void> => {
      if ((await known.handle.requestPermission({ mode: "readwrite" })) !== "granted") return;
      await this.open(known);
      await this.reload();
    };
    return [`Open “${known.handle.name}” again`, open];
  }

  private async open(known: Known): Promise<void> {
    if (this.opening) return;
    const { engine, bench } = this.workbench;
    const folder = new Folder(known, new Disk(known.handle, (paths) => engine.ask("formats", { paths })), this.records);
    const [campaign, watching] = [new FolderCampaign(folder), new AbortController()];
    const inHand = (): string[] =>
      [campaign.path, bench.editor.path ?? ""].filter((path, index) => index === 0 || folder.files.has(path));
    folder.disk.onProgress = (done: number, all: number): void => {
      if (this.opening === known) this.show(`Read ${done} of ${all} files.`);
    };
    this.opening = known;
    this.show();
    try {
      await openAndWatch(folder, inHand, watching.signal);
      if (!(await this.leave())) return;
      this.watching = watching;
      this.enter(folder, campaign);
      await this.records.remember({ ...known, time: Date.now(), isOpen: true });
      await folder.recover();
      await this.offerCampaign(folder, campaign);
    } catch (reason) {
      if (faultName(reason) !== "NotFoundError") throw reason;
      this.offer("again", `“${known.handle.name}” has been moved or removed.`, ["Find it", () => this.pick(known)]);
    } finally {
      if (this.folder !== folder) {
        watching.abort();
        await folder.close();
      }
      this.opening = null;
      await this.recall();
    }
  }

  private async close(): Promise<void> {
    const known = this.folder?.known;
    if (!known || !(await this.leave())) return;
    this.enter(null, null);
    await this.records.remember({ ...known, time: Date.now(), isOpen: false });
    await this.recall();
    await this.reload();
  }

  /** Says whether the folder that was open, if any, has been left. */
  private async leave(): Promise<boolean> {
    const { folder } = this;
    if (!folder) return true;
    await folder.save();
    const question = `Lose what you typed in ${listed([...folder.drafts.keys()])}? It is neither saved nor stored.`;
    if (folder.drafts.size > 0 && this.records.isFailing && !confirm(question)) return false;
    this.watching.abort();
    await folder.close();
    return true;
  }

  private enter(folder: Folder | null, campaign: FolderCampaign | null): void {
    const { engine, shelf, campaignText, bench } = this.workbench;
    if (bench.alone) reporting(() => bench.showAlone(null));
    // What the engine remembers, for Undo and Keep, belongs to the other campaign.
    engine.stop();
    campaignText.inFolder = campaign;
    shelf.setFolder(folder);
    bench.editor.followShelf();
    leaveEditor();
    this.offers.clear();
    for (const id of ["remove-file", "remove-all"]) byId(id).hidden = folder !== null;
    if (!folder) return;
    folder.onState = (): void => this.show();
    folder.onFiles = (paths: string[], cause: Cause, moves: Map<string, string>): void => {
      const { editor } = bench;
      const shown = moves.get(editor.path ?? "") ?? editor.path;
      shelf.follow(paths);
      if (shown !== editor.path) editor.show(shown, 1);
      if (cause === "workbench" && !bench.alone) editor.followShelf();
      if (cause === "outside") shelf.onChanged();
      if (shown !== editor.path) leaveEditor();
      if (cause !== "workbench" && paths.some(FolderCampaign.isAt)) campaignText.onChanged();
    };
  }

  private async reload(): Promise<void> {
    showPane("roll");
    await this.workbench.bench.reload();
    this.workbench.campaignText.onChanged();
  }

  private async recall(): Promise<void> {
    [this.known, this.strays] = await Promise.all([this.records.folders(), this.records.strays()]);
    this.show();
  }

  private offer(about: string, text: string, [label, act]: Act): void {
    const answer = async (): Promise<void> => {
      this.offers.delete(about);
      this.show();
    };
    const acts: Act[] = [
      [label, () => answer().then(act)],
      ["Not now", answer],
    ];
    this.offers.set(about, { text, acts });
    this.show();
  }

  private async offerCampaign(folder: Folder, campaign: FolderCampaign): Promise<void> {
    const { campaignText } = this.workbench;
    const text = await campaignText.readInBrowser();
    if (isOnlySetUp("", text) || folder.known.time > 0) return;
    const hasOwn = (): boolean => [...folder.files.keys()].some(FolderCampaign.isAt);
    const copy = async (): Promise<void> => {
      const seen = await campaign.read();
      if (hasOwn() || !(await campaign.replace(seen, await campaignText.readInBrowser())))
        throw new Error("The folder has a campaign of its own now, so nothing was copied.");
      campaignText.onChanged();
    };
    const words = "Your earlier log and kept values stay in this browser, and come back when you close the folder.";
    if (!hasOwn()) return this.offer("campaign", words, ["Copy them into the folder", copy]);
    const dismiss = async (): Promise<void> => void (this.offers.delete("campaign") && this.show());
    this.offers.set("campaign", { text: `This folder has its own campaign. ${words}`, acts: [["Dismiss", dismiss]] });
  }

  private offerExample(path: string): void {
    const { shelf, bench } = this.workbench;
    const put = async (): Promise<void> => {
      const example = shelf.get(path);
      if (example?.wasExample) await bench.reload(shelf.put(path, example.bytes, "typed"));
    };
    const text = `${path} is an example, so your changes to it are kept in this browser, and not in the folder.`;
    this.offer(`example ${path}`, text, ["Put it in the folder", put]);
  }

  /** Typing that never reached a folder which is not open now. */
  private stranded(): Message[] {
    const elsewhere = this.strays.filter(({ folder }) => folder !== (this.opening ?? this.folder?.known)?.id);
    return [...new Set(elsewhere.map(({ folder }) => folder))].map((id) => {
      const [known, drafts] = [
        this.known.find((known) => known.id === id),
        elsewhere.filter((own) => own.folder === id),
      ];
      const paths = listed(drafts.map(({ path }) => path));
      const discard = async (): Promise<void> => {
        if (!confirm(`Lose what you typed in ${paths}? Download it first if you want it.`)) return;
        await inTurn(async () => {
          for (const stray of await this.records.strays())
            if (drafts.some(({ id }) => id === stray.id)) await this.records.drop(stray);
        });
        await this.recall();
      };
      const acts: Act[] = [
        ["Download my typing", async () => downloadZip("unsaved.zip", drafts)],
        ["Discard it", discard],
      ];
      const where = known ? `“${known.handle.name}”` : "its folder";
      const text = `What you typed in ${paths} has not been saved in ${where}. It is kept in this browser.`;
      return { text, acts: known ? [this.again(known), ...acts] : acts, isAlert: true };
    });
  }

  private show(progress = ""): void {
    const { folder, whereabouts } = this;
    const allow = async (): Promise<void> => {
      await folder?.known.handle.requestPermission({ mode: "readwrite" });
      await folder?.look();
      await folder?.save();
    };
    const find = (): Promise<void> => this.pick(folder?.known);
    const mend = { allow: ["Allow it", allow] as Act, find: ["Find it", find] as Act };
    const faults = folder ? troubles(folder, !this.records.isFailing, mend) : [];
    whereabouts.tell([...faults, ...this.stranded(), ...this.offers.values()]);
    if (this.opening) whereabouts.show(`Opening “${this.opening.handle.name}”…`, progress, "saving", []);
    else if (folder) this.showFolder(folder, faults.length > 0);
    else this.showCopies();
  }

  private showFolder({ name, drafts, unreadable }: Folder, hasFaults: boolean): void {
    const mood = hasFaults ? "unsaved" : drafts.size > 0 ? "saving" : "saved";
    const unsaved = drafts.size > 0 ? `Not saved: ${listed([...drafts.keys()])}.` : "Changes cannot be saved.";
    const state = { saved: "All changes are saved.", saving: "Saving…", unsaved }[mood];
    const unread = unreadable.size > 0 ? ` Could not read ${listed([...unreadable])}.` : "";
    this.whereabouts.show(`Your folder “${name}”`, state + unread, mood, [["Close the folder", () => this.close()]]);
  }

  private showCopies(): void {
    const { shelf, campaignText } = this.workbench;
    const acts: Act[] = [["Download all", () => downloadAll(shelf, campaignText)]];
    const state = "Drop files anywhere. The originals are not changed.";
    if (window.showDirectoryPicker) acts.push(["Copy a folder", async () => byId("folder-input").click()]);
    const again = this.known.slice(0, 1).map((known) => this.again(known));
    this.whereabouts.show("Copies, in this browser", state, "copies", [...acts, ...again]);
  }
}
