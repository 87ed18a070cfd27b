// The editor, coloured and checked by the engine.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Analysis, Place } from "../engine/protocol";
import { button, byId, el } from "../ui/dom";
import type { Helper } from "./helper";
import { encoded, type Shelf } from "./shelf";

const recolour = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(recolour))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

function offset(text: Text, [line, column]: Place): number {
  const found = text.line(Math.min(line ?? 1, text.lines));
  return found.from + [...found.text].slice(0, (column ?? 1) - 1).join("").length;
}

export class Editor {
  path: string | null = null;
  /** The analysis has not seen the other files as they are now. */
  private isBehind = true;
  /** Each file keeps its cursor and its undo history while another is shown. */
  private readonly states = new Map<string, EditorState>();
  private readonly view = new EditorView({ parent: byId("editor") });

  /** `onEdit` hears of the line that the cursor is on. */
  constructor(
    private readonly shelf: Shelf,
    private readonly helper: Helper,
    private readonly onEdit: (path: string, line: number) => void,
  ) {}

  /** With no `text`, the file cannot be edited. */
  show(path: string | null, text: string | null, line: number): void {
    if (this.path !== null) this.states.set(this.path, this.view.state);
    const known = this.states.get(path ?? "");
    this.path = path;
    this.isBehind = true;
    this.view.setState(known && known.doc.toString() === text ? known : this.stateFor(text));
    const start = offset(this.view.state.doc, [line, 1]);
    this.view.dispatch({ effects: EditorView.scrollIntoView(start, { y: "start", yMargin: 60 }) });
    byId("messages").replaceChildren();
    if (text !== null) this.analyze();
  }

  private stateFor(text: string | null): EditorState {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      colours,
      EditorState.readOnly.of(text === null),
      EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
      EditorView.updateListener.of((update: ViewUpdate) => update.docChanged && this.edited()),
    ];
    const note = this.path === null ? "" : "This file is not text. Change it in its own program, and open it again.";
    return EditorState.create({ doc: text ?? note, extensions });
  }

  private edited(): void {
    if (this.path === null) return;
    const { doc, selection } = this.view.state;
    this.shelf.put(this.path, encoded(doc.toString()), "typed");
    this.analyze();
    this.onEdit(this.path, doc.lineAt(selection.main.head).number);
  }

  private analyze(): void {
    this.helper.schedule("analysis", async () => {
      const [path, text, refresh] = [this.path, this.view.state.doc, this.isBehind];
      if (path === null) return;
      this.isBehind = false;
      const analysis = await this.helper.engine.ask("analyze", { path, refresh });
      if (path === this.path && text === this.view.state.doc) this.mark(analysis, text);
    });
  }

  private mark({ tokens, messages }: Analysis, text: Text): void {
    const marks = tokens.map(([from, to, kind]) => Decoration.mark({ class: `token-${kind}` }).range(from, to));
    const diagnostics = messages.map(
      (message): Diagnostic => ({
        from: offset(text, message.from),
        to: offset(text, message.to),
        severity: message.isError ? "error" : "warning",
        message: message.hint ? `${message.text}; ${message.hint}` : message.text,
      }),
    );
    this.view.dispatch({ effects: recolour.of(Decoration.set(marks)) }, setDiagnostics(this.view.state, diagnostics));
    const items = diagnostics.map(({ from, severity, message }) => {
      const go = (): void => {
        this.view.dispatch({ selection: { anchor: Math.min(from, this.view.state.doc.length) }, scrollIntoView: true });
        this.view.focus();
      };
      return el(
        "li",
        {},
        button(`Line ${text.lineAt(from).number}: ${message}`, go, severity === "error" ? "problem" : "warning"),
      );
    });
    byId("messages").replaceChildren(...items);
  }
}
