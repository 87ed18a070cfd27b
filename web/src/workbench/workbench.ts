// The parts of the workbench, as each feature is handed them.

import type { Engine } from "../engine/client";
import type { Bench } from "./bench";
import type { CampaignText } from "./files/campaign-text";
import type { Shelf } from "./files/shelf";
import type { Store } from "./files/store";
import type { Helper } from "./helper";
import type { Stage } from "./stage";

export interface Workbench {
  module: WebAssembly.Module;
  engine: Engine;
  helper: Helper;
  store: Store;
  shelf: Shelf;
  campaignText: CampaignText;
  stage: Stage;
  bench: Bench;
}
