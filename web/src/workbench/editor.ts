// The editor and its menu of files. An engine colours and checks it, when it has time.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Analysis, Place } from "../engine/protocol";
import { button, byId, el } from "../ui/dom";
import type { Shelf } from "./files/shelf";
import { textOf } from "./files/text";
import type { Helper } from "./helper";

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

/** A keyboard can insert several lines at once. Left to the browser, that can join two others in a long file. */
function takeLinesFromKeyboard({ inputType, data }: InputEvent, view: EditorView): boolean {
  const selection = getSelection();
  if (inputType !== "insertText" || !data?.includes("\n") || !selection?.rangeCount || view.state.readOnly)
    return false;
  // The editor hears late of a selection that has only just been made, so the browser's own is used.
  const range = selection.getRangeAt(0);
  const [from, insert] = [view.posAtDOM(range.startContainer, range.startOffset), view.state.toText(data)];
  view.dispatch({
    changes: { from, to: view.posAtDOM(range.endContainer, range.endOffset), insert },
    selection: { anchor: from + insert.length },
    scrollIntoView: true,
    userEvent: "input.paste",
  });
  return true;
}

export class Editor {
  path: string | null = null;
  /** Counts up when the user types or picks a file, so that slow work does not take them elsewhere. */
  touches = 0;
  /** Hears that its file has been typed in, that another is shown, or that any on the shelf may have changed. */
  onChange: (isTyping: boolean) => void = () => {};
  onCursor = (): void => {};
  /** Of the version that is shown. */
  private stamp: string | undefined;
  /** The analysis has not seen the other files as they are now. */
  private isBehind = true;
  /** Each file keeps its cursor and its undo history while another is shown. */
  private readonly states = new Map<string, EditorState>();
  private readonly view = new EditorView({ parent: byId("editor"), state: this.stateFor(null) });
  private readonly menu = byId<HTMLSelectElement>("file");

  /** `onEdit` hears of the line that the cursor is on. */
  constructor(
    private readonly shelf: Shelf,
    private readonly helper: Helper,
    private readonly onEdit: (path: string, line: number) => void,
  ) {
    this.menu.onchange = (): void => {
      this.touches++;
      this.show(this.menu.value, 1);
    };
  }

  /** With no `line`, it stays where it is. */
  show(path: string | null, line: number | null): void {
    if (this.path !== null) this.states.set(this.path, this.view.state);
    const [file, known] = [this.shelf.get(path ?? ""), this.states.get(path ?? "")];
    const [text, scrolled] = [file ? textOf(file.bytes) : null, this.view.scrollSnapshot()];
    [this.path, this.stamp, this.isBehind] = [path, file?.stamp, true];
    this.listFiles();
    const state = known?.doc.toString() === text ? known : this.stateFor(text);
    if (state !== this.view.state) this.view.setState(state);
    // The cursor stays about where it was when another tab has changed the text.
    if (known && known !== state)
      this.view.dispatch({ selection: { anchor: Math.min(known.selection.main.head, state.doc.length) } });
    const start = offset(state.doc, [line, 1]);
    this.view.dispatch({ effects: line ? EditorView.scrollIntoView(start, { y: "start", yMargin: 60 }) : scrolled });
    byId("messages").replaceChildren();
    if (text !== null) this.analyze();
    this.onChange(false);
  }

  /** Puts the cursor at the start of a line, for the user to type there. */
  goTo(path: string, line: number): void {
    this.touches++;
    if (path !== this.path) this.show(path, line);
    const anchor = offset(this.view.state.doc, [line, 1]);
    const effects = EditorView.scrollIntoView(anchor, { y: "start", yMargin: 60 });
    this.view.dispatch({ selection: { anchor }, effects });
    this.view.focus();
  }

  cursorLine(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  /** Shows its file as that is now, or another if it has gone. */
  followShelf(): void {
    const paths = this.shelf.paths();
    if (this.path === null || !paths.includes(this.path)) this.show(paths[0] ?? null, 1);
    else if (this.stamp !== this.shelf.get(this.path)?.stamp) this.show(this.path, null);
    else {
      this.listFiles();
      this.onChange(false);
    }
  }

  private listFiles(): void {
    const [paths, { options }] = [this.shelf.paths(), this.menu];
    if (paths.length !== options.length || paths.some((path, index) => path !== options[index]?.value)) {
      this.menu.replaceChildren(...paths.map((path) => el("option", { value: path }, path)));
      this.isBehind = true;
    }
    this.menu.value = this.path ?? "";
  }

  private stateFor(text: string | null): EditorState {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      colours,
      EditorView.domEventHandlers({ beforeinput: takeLinesFromKeyboard }),
      /\.(md|markdown|txt)$/i.test(this.path ?? "") ? EditorView.lineWrapping : [],
      EditorState.readOnly.of(text === null),
      EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
      EditorView.updateListener.of(({ docChanged, selectionSet }: ViewUpdate) => {
        if (docChanged) this.edited();
        else if (selectionSet) this.onCursor();
      }),
    ];
    const note = this.path === null ? "" : "This file is not text. Change it in its own program, and open it again.";
    return EditorState.create({ doc: text ?? note, extensions });
  }

  private edited(): void {
    if (this.path === null) return;
    this.shelf.edit(this.path, this.view.state.doc.toString());
    this.stamp = this.shelf.get(this.path)?.stamp;
    this.touches++;
    this.analyze();
    this.onEdit(this.path, this.cursorLine());
    this.onChange(true);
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
