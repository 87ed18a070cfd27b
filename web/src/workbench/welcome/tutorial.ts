// The tutorial. Each step's page is shown alone, and its rolls go into a campaign that is thrown away.

import { button, byId, el } from "../../ui/dom";
import type { CampaignHome } from "../files/campaign-text";
import { encoded } from "../files/text";
import { notify, reporting, showPane } from "../shell";
import type { Workbench } from "../workbench";
import { addPage } from "./starting";
import { paragraph, STEPS, type Step } from "./steps";

/** The folder is hidden, so its pages are stored like any other, but never listed or loaded with the user's. */
function pathOf(step: Step): string {
  return `.tutorial/${step.name}`;
}

function scratchCampaign(): CampaignHome {
  let held = "";
  return {
    read: async () => held,
    replace: async (seen, text) => {
      if (seen !== held) return false;
      held = text;
      return true;
    },
  };
}

/** Keeps a step's rolls out of the user's campaign, and its page out of their folder. Gives what ends that. */
function keepApart({ campaignText, shelf }: Workbench): () => void {
  const [{ inFolder }, { onExampleEdited }] = [campaignText, shelf];
  const [scratch, ignore] = [scratchCampaign(), (): void => {}];
  [campaignText.inFolder, shelf.onExampleEdited] = [scratch, ignore];
  return () => {
    if (campaignText.inFolder === scratch) campaignText.inFolder = inFolder;
    if (shelf.onExampleEdited === ignore) shelf.onExampleEdited = onExampleEdited;
  };
}

export class Tutorial {
  readonly opener = button("Tutorial", () => this.go(this.workbench.bench.alone ? null : this.number), "welcome");
  private number = 0;
  private giveBack = (): void => {};
  private readonly heading = el("h2", { tabIndex: -1 });
  private readonly count = el("span", { className: "faint" });
  private readonly words = el("div", { className: "lesson-words", tabIndex: 0, role: "group", ariaLabel: "This step" });
  private readonly back = button("Back", () => this.go(this.number - 1));
  private readonly next = button("Next", () => this.go(this.number + 1), "chief");
  private readonly pageActions = el(
    "div",
    { id: "lesson-actions", className: "row small" },
    button("Start this page again", () => reporting(() => this.restart())),
    button("Copy to my files", () => reporting(() => this.copy())),
  );

  constructor(private readonly workbench: Workbench) {
    const closer = button("Close", () => this.go(null));
    closer.ariaLabel = "Close the tutorial";
    const head = el("div", { className: "head small" }, this.heading, closer);
    const foot = el("div", { className: "head" }, this.back, this.count, this.next);
    byId("panes").prepend(el("section", { id: "lesson", ariaLabel: "Tutorial" }, head, this.words, foot));
    byId("edit-pane").prepend(this.pageActions);
    // Opening or starting a file ends it too.
    workbench.bench.watchers.push(() => this.followBench());
    this.followBench();
  }

  /** A number that is no step's closes it. */
  private go(number: number | null): Promise<void> {
    const { bench, shelf } = this.workbench;
    const [step, wasOpen] = [STEPS[number ?? -1], bench.alone !== null];
    if (number !== null) this.number = step ? number : 0;
    if (step) {
      if (shelf.get(pathOf(step))?.origin !== "typed") this.supply(step);
      this.show(step);
    }
    showPane("roll");
    const showing = this.open(step);
    if (!step) this.opener.focus();
    else if (!wasOpen || this.back.disabled) this.heading.focus();
    return reporting(() => showing);
  }

  private open(step: Step | undefined): Promise<void> {
    this.giveBack();
    if (step) this.giveBack = keepApart(this.workbench);
    return this.workbench.bench.showAlone(step ? pathOf(step) : null);
  }

  private supply(step: Step): void {
    const [{ shelf }, bytes] = [this.workbench, encoded(step.page)];
    // Storing it again would start a gamebook afresh.
    if (String(shelf.get(pathOf(step))?.bytes) !== String(bytes)) shelf.put(pathOf(step), bytes, "example");
  }

  private show(step: Step): void {
    this.heading.textContent = step.title;
    this.count.textContent = `Step ${this.number + 1} of ${STEPS.length}`;
    this.words.ariaLive = "polite";
    this.words.replaceChildren(...step.paragraphs.map(paragraph));
    this.words.scrollTop = 0;
    this.back.disabled = this.number === 0;
    this.next.textContent = this.number === STEPS.length - 1 ? "Finish" : "Next";
  }

  private followBench(): void {
    const isOpen = this.workbench.bench.alone !== null;
    document.body.classList.toggle("learning", isOpen);
    this.opener.ariaExpanded = String(isOpen);
    if (!isOpen) this.giveBack();
  }

  private async restart(): Promise<void> {
    const [{ shelf }, step] = [this.workbench, STEPS[this.number]];
    await shelf.catchUp();
    if (!step) return;
    if (shelf.get(pathOf(step))?.origin === "typed" && !confirm("Lose what you typed in this step?")) return;
    shelf.put(pathOf(step), encoded(step.page), "example");
    await this.open(step);
  }

  private async copy(): Promise<void> {
    const step = STEPS[this.number];
    const file = step && this.workbench.shelf.get(pathOf(step));
    if (!step || !file) return;
    await addPage(this.workbench, step.name, file.bytes);
    notify("The page is among your files. Tutorial takes you back to your step.");
  }
}
