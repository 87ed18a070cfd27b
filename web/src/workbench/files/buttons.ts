// The buttons that act on the file in the editor.

import type { Engine } from "../../engine/client";
import { byId, download, el, embedded } from "../../ui/dom";
import type { Bench } from "../bench";
import { ask, reporting } from "../shell";
import type { Shelf } from "./shelf";

async function share(engine: Engine, path: string): Promise<void> {
  const { html, files } = await engine.ask("share", { template: embedded<string>("template"), path });
  const warning = el("p", {}, "Anyone with the page can read these, and nothing else of yours:");
  const list = el("ul", {}, ...files.map((file) => el("li", {}, file)));
  if (await ask(`Share ${path}`, ["Save the page"], [warning, list])) download(path.replace(/\.[^.]*$/, ".html"), html);
}

export function setUpFileButtons(engine: Engine, shelf: Shelf, bench: Bench): void {
  const onClick = (id: string, act: (path: string) => Promise<void>): void => {
    byId(id).onclick = (): Promise<void> =>
      reporting(async () => {
        const { path } = bench.editor;
        await shelf.catchUp();
        if (path !== null && shelf.get(path)) await act(path);
      });
  };
  const remove = async (paths: string[], questions: string[]): Promise<void> => {
    const typed = shelf.typedIn(paths).join(", ");
    if (typed) questions.push(`Lose what you typed in ${typed}? Download it first if you want it.`);
    if (questions.length > 0 && !confirm(questions.join("\n"))) return;
    shelf.remove(paths);
    await bench.reload();
  };
  onClick("share", (path) => share(engine, path));
  onClick("remove-file", (path) => remove([path], []));
  onClick("remove-all", () => remove(shelf.paths(), ["Remove every file from the workbench?"]));
  onClick("download-file", async (path) => download(path, shelf.get(path)?.bytes ?? ""));
}
