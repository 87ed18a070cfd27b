// The page that `tablescript workbench` writes.

import { compileEngine, Engine } from "../engine/client";
import { byId } from "../ui/dom";
import { offerToStop } from "../ui/stop";
import { Bench } from "./bench";
import { setUpBook } from "./book";
import { Campaign } from "./campaign";
import { setUpFiles } from "./files";
import { CampaignText } from "./files/campaign-text";
import { Shelf } from "./files/shelf";
import { Store } from "./files/store";
import { Helper } from "./helper";
import { OddsView } from "./odds/view";
import { reporting, setUpTabs } from "./shell";
import { Stage } from "./stage";
import { setUpTable } from "./table";
import { Pins } from "./table/pins";
import { setUpWelcome } from "./welcome";

async function start(): Promise<void> {
  setUpTabs();
  const [module, store] = await Promise.all([compileEngine(), Store.open()]);
  const [engine, player, helper] = [new Engine(module), new Engine(module), new Helper(new Engine(module))];
  const engines = [engine, player, helper.engine];
  offerToStop(engines);
  const [shelf, campaignText] = [new Shelf(store, engines), new CampaignText(store)];
  const campaign = new Campaign(engine, campaignText);
  await shelf.restore();
  const [odds, pins] = [new OddsView(helper, campaign), new Pins(store)];
  await pins.catchUp();
  const stage = new Stage(engine, player, shelf, store, { campaign, helper, odds, pins });
  const bench = new Bench(engine, helper, shelf, store, stage);
  const workbench = { module, engine, helper, store, shelf, campaignText, stage, bench };
  setUpTable(workbench, campaign, pins);
  setUpBook(workbench);
  setUpWelcome(workbench);
  const follow = byId<HTMLInputElement>("follow");
  follow.checked = (await store.get("follow")) ?? false;
  follow.onchange = (): Promise<void> => {
    store.set("follow", follow.checked);
    return reporting(() => bench.reload());
  };
  await setUpFiles(workbench);
  await reporting(() => bench.reload());
}

reporting(start);
