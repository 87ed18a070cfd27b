// The odds of what is in hand, which follow its fields.

import type { Chart, Parameter, Subject } from "../../engine/protocol";
import { Stopped } from "../../engine/stopped";
import type { Campaign } from "../campaign";
import type { Helper } from "../helper";
import { expectOdds, showOdds } from "./bars";
import { ChartPanel } from "./panel";

const UNWORKED = "The odds were not worked out.";

export interface InHand {
  title: string;
  subject: Subject;
  parameters: Parameter[];
  /** The names of the fields that must still be filled in. */
  missing: string[];
}

export class OddsView {
  /** It counts up, so that an answer which comes too late is dropped. */
  private asked = 0;
  private readonly panel: ChartPanel;

  constructor(
    private readonly helper: Helper,
    private readonly campaign: Campaign,
  ) {
    this.panel = new ChartPanel(helper, campaign);
  }

  clear(): void {
    this.asked++;
    showOdds(null);
    this.panel.clear();
  }

  follow(inHand: InHand): void {
    this.showBars(inHand);
    this.panel.follow(inHand);
  }

  private showBars({ subject, missing }: InHand): void {
    const asked = ++this.asked;
    if (missing.length > 0) {
      showOdds("The odds will show when the fields are filled in.");
      return;
    }
    const show = (odds: Chart | string): void => {
      if (asked === this.asked) showOdds(odds);
    };
    const why = (reason: Error): string => (reason instanceof Stopped ? UNWORKED : `No odds: ${reason.message}`);
    const { engine } = this.helper;
    const work = async (): Promise<void> => {
      const odds = this.campaign.lendTo(engine).then(() => engine.ask("odds", { subject }));
      show((await odds.catch(why)) ?? "A definition has no odds.");
    };
    expectOdds();
    this.helper.schedule("odds", work, () => show(UNWORKED));
  }
}
