// What stands beside the text of a gamebook.

import type { Workbench } from "../workbench";

export function setUpBook(_: Workbench): void {}
