// Where the campaign's text is kept.

import type { Store } from "./store";

export class CampaignText {
  /** Hears that something else has changed it. */
  onChanged = (): void => {};

  constructor(private readonly store: Store) {
    store.onCampaign = (): void => this.onChanged();
  }

  async read(): Promise<string> {
    return (await this.store.get("campaign")) ?? "";
  }

  /** It writes nothing, and says so, if the text is no longer `seen`. */
  async replace(seen: string, text: string): Promise<boolean> {
    if ((await this.read()) !== seen) return false;
    this.store.set("campaign", text);
    return true;
  }
}
