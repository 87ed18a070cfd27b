// The one line that asks a newcomer to change the first example.

import { EditorView } from "@codemirror/view";
import { button, byId, el } from "../../ui/dom";
import { FIRST_EXAMPLE } from "../examples";
import { fileOf } from "../list";
import { showPane } from "../shell";
import type { Workbench } from "../workbench";

/** Every roll of the inn shows it. */
const WORD = "pennies";

export function setUpInvitation({ bench, shelf, stage }: Workbench): void {
  const selectWord = (): void => {
    showPane("edit");
    bench.editor.show(FIRST_EXAMPLE, null);
    const view = EditorView.findFromDOM(byId("editor"));
    const anchor = view?.state.doc.toString().indexOf(WORD) ?? -1;
    if (anchor >= 0) view?.dispatch({ selection: { anchor, head: anchor + WORD.length }, scrollIntoView: true });
    view?.focus();
  };
  const offer = button(`Change “${WORD}” to a coin of your own`, selectWord);
  const line = el("p", { id: "invitation", hidden: true }, "This inn is a page that you can edit. ", offer);
  byId("roll-pane").prepend(line);
  bench.watchers.push(() => {
    const isInHand = stage.chosen !== null && fileOf(stage.chosen) === FIRST_EXAMPLE && bench.alone === null;
    line.hidden =
      !isInHand || shelf.get(FIRST_EXAMPLE)?.origin !== "example" || shelf.typedIn(shelf.paths()).length > 0;
  });
}
