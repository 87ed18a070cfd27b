// The ways in and out for the user's files.

import { byId } from "../../ui/dom";
import { reporting, showPane } from "../shell";
import type { Workbench } from "../workbench";
import { setUpFileButtons } from "./buttons";
import { Folders } from "./folder";
import { setUpOpening } from "./opening";

export async function setUpFiles(workbench: Workbench): Promise<void> {
  const { engine, shelf, bench } = workbench;
  setUpFileButtons(engine, shelf, bench);
  setUpOpening(engine, shelf, (path) => bench.reload(path).then(() => showPane("roll")));
  const folders = new Folders(workbench);
  if (!window.showDirectoryPicker) return;
  byId("pick-folder").onclick = (): Promise<void> => reporting(() => folders.pick());
  await reporting(() => folders.resume());
}
