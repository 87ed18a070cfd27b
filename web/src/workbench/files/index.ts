// The ways in and out for the user's files.

import { showPane } from "../shell";
import type { Workbench } from "../workbench";
import { setUpFileButtons } from "./buttons";
import { setUpOpening } from "./opening";

export async function setUpFiles({ engine, shelf, bench }: Workbench): Promise<void> {
  setUpFileButtons(engine, shelf, bench);
  setUpOpening(engine, shelf, (path) => bench.reload(path).then(() => showPane("roll")));
}
