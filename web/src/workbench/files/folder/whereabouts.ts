// Saying where the user's work is, and whether it is safe there.

import { button, byId, el } from "../../../ui/dom";
import { reporting } from "../../shell";
import { downloadZip } from "../zip";
import { choose } from "./clash";
import { faultName } from "./disk";
import type { Folder } from "./folder";

const MOST_NAMED = 3;

export type Act = [label: string, act: () => Promise<unknown>];

/** It stays at the top of the page for as long as it is true. */
export interface Message {
  text: string;
  acts: Act[];
  isAlert?: boolean;
}

export function listed(paths: string[]): string {
  const more = paths.length - MOST_NAMED;
  return paths.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function whyNot(reason: unknown): string {
  const name = faultName(reason);
  if (name === "QuotaExceededError") return "the disk is full";
  if (name === "TypeError" || name === "TypeMismatchError") return "the browser cannot make a file of that name";
  return /^No(ModificationAllowed|tAllowed)Error$/.test(name) ? "it is read-only or in use" : "the disk gave an error";
}

/** What keeps a folder's files from being saved. `isKept` says that the browser is able to store drafts. */
export function troubles(folder: Folder, isKept: boolean, mend: { allow: Act; find: Act }): Message[] {
  const save: Act = ["Download my typing", async () => downloadZip("unsaved.zip", [...folder.drafts.values()])];
  const kept = isKept ? "kept in this browser" : "only in this tab, so download it before you leave";
  const alert = (text: string, act: Act, offersDownload = true): Message =>
    folder.drafts.size === 0
      ? { text, acts: [act], isAlert: true }
      : { text: `${text} Your typing is ${kept}.`, acts: offersDownload ? [act, save] : [act], isAlert: true };
  if (folder.trouble === "permission")
    return [alert(`The browser no longer lets this page save in “${folder.name}”.`, mend.allow)];
  if (folder.trouble === "gone") return [alert(`“${folder.name}” has been moved or removed.`, mend.find)];
  const messages = folder.clashes().map(({ path, theirs }) => {
    const open = async (): Promise<void> => {
      await folder.look([path]);
      for (const clash of folder.clashes()) if (clash.path === path) await choose(folder, clash);
    };
    const what = theirs
      ? "was changed elsewhere while you typed, and has not been written over"
      : "has gone from the folder";
    return alert(`${path} ${what}.`, ["Choose what to keep", open], !isKept);
  });
  if (folder.faults.size > 0) {
    const text = `${listed([...folder.faults.keys()])} could not be saved: ${whyNot([...folder.faults.values()][0])}.`;
    messages.push(alert(text, ["Try again", () => folder.save()]));
  }
  return messages;
}

/** A button may outlast the act with which it was made, so each does what has its label `now`. */
function buttons(now: () => Act[]): HTMLElement {
  const press = (label: string): Promise<void> => reporting(async () => now().find(([own]) => own === label)?.[1]());
  return el("span", { className: "row small" }, ...now().map(([label]) => button(label, () => press(label))));
}

/** Nothing is made again unless its words have changed, so that the focus stays and a screen reader is quiet. */
export class Whereabouts {
  private readonly notices = new Map<string, HTMLElement>();
  private readonly title = el("strong");
  private readonly state = el("span", { className: "state" });
  private readonly row = el("span");
  private acts: Act[] = [];
  private messages: Message[] = [];

  constructor() {
    byId("whereabouts").replaceChildren(this.title, this.state, this.row);
  }

  show(title: string, state: string, mood: "copies" | "saved" | "saving" | "unsaved", acts: Act[]): void {
    if (this.title.textContent !== title) this.title.textContent = title;
    if (this.state.textContent !== state) this.state.textContent = state;
    byId("whereabouts").dataset.mood = mood;
    const isSame = acts.length === this.acts.length && acts.every(([label], at) => label === this.acts[at]?.[0]);
    this.acts = acts;
    if (isSame) return;
    const hadFocus = this.row.contains(document.activeElement);
    this.row.replaceChildren(buttons(() => this.acts));
    if (hadFocus) this.row.querySelector("button")?.focus();
  }

  tell(messages: Message[]): void {
    this.messages = messages;
    for (const [words, notice] of this.notices) {
      if (messages.some(({ text }) => text === words)) continue;
      notice.remove();
      this.notices.delete(words);
    }
    for (const { text, isAlert } of messages.filter(({ text }) => !this.notices.has(text))) {
      const acts = (): Act[] => this.messages.find((message) => message.text === text)?.acts ?? [];
      const properties = { className: "notice row of-folder", role: isAlert ? "alert" : null };
      this.notices.set(text, byId("notices").appendChild(el("div", properties, el("span", {}, text), buttons(acts))));
    }
  }
}
