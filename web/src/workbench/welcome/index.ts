// What a newcomer needs: a first thing to try, the tutorial, and something to start from.

import type { Workbench } from "../workbench";
import { setUpSite } from "./site";

export function setUpWelcome(_: Workbench): void {
  setUpSite();
}
