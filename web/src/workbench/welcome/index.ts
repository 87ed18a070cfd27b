// What a newcomer needs: a first thing to try, the tutorial, and something to start from.

import { button, byId } from "../../ui/dom";
import { reporting } from "../shell";
import type { Workbench } from "../workbench";
import { setUpInvitation } from "./invitation";
import { setUpSite } from "./site";
import { startSomething } from "./starting";
import { Tutorial } from "./tutorial";

export function setUpWelcome(workbench: Workbench): void {
  const starter = button("New", () => reporting(() => startSomething(workbench)), "welcome");
  byId("actions").prepend(new Tutorial(workbench).opener, starter);
  setUpInvitation(workbench);
  setUpSite();
}
