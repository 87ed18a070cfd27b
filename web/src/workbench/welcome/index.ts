// What a newcomer needs: the tutorial, and something to start from.

import type { Workbench } from "../workbench";

export function setUpWelcome(_: Workbench): void {}
