// Where the campaign's text is kept: in the browser, or in the folder that is open.

import type { Store } from "./store";

export interface CampaignHome {
  read(): Promise<string>;
  /** It writes nothing, and says so, if the text is no longer `seen`. */
  replace(seen: string, text: string): Promise<boolean>;
}

export class CampaignText implements CampaignHome {
  /** Hears that something else has changed it. */
  onChanged = (): void => {};
  /** While there is one, the browser's campaign is left as it is. */
  inFolder: CampaignHome | null = null;

  constructor(private readonly store: Store) {
    store.onCampaign = (): unknown => this.inFolder ?? this.onChanged();
  }

  read(): Promise<string> {
    return this.inFolder?.read() ?? this.readInBrowser();
  }

  async readInBrowser(): Promise<string> {
    return (await this.store.get("campaign")) ?? "";
  }

  async replace(seen: string, text: string): Promise<boolean> {
    if (this.inFolder) return this.inFolder.replace(seen, text);
    if ((await this.readInBrowser()) !== seen) return false;
    this.store.set("campaign", text);
    return true;
  }
}
