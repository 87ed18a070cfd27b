// Makes the words of a result that is on the page into buttons.

import { el } from "../../ui/dom";

/** What a tap on some words does. */
export interface Tap {
  key: string;
  className: string;
  title: string;
  act: () => unknown;
}

const BLOCKS = "p, dd, li, td, th, h1, h2, h3, h4, h5, h6, pre, blockquote";

export class Words {
  /** All of them, with a line break wherever one is seen. */
  text = "";
  private readonly starts = new Map<Text, number>();

  constructor(private readonly root: HTMLElement) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof Element && node.matches(`br, ${BLOCKS}`)) this.text += "\n";
      if (!(node instanceof Text) || node.parentElement?.closest("dt")) continue;
      this.starts.set(node, this.text.length);
      this.text += node.data;
    }
  }

  /** `taps` has one for each unit of the text that has any. It gives those that now have words. */
  wire(taps: (Tap | undefined)[]): Set<Tap> {
    const wired = new Set<Tap>();
    for (const [node, start] of this.starts) {
      const pieces: (string | HTMLElement)[] = [];
      for (let from = 0, to = 1; from < node.length; to++) {
        if (to < node.length && taps[start + to] === taps[start + from]) continue;
        const [words, tap] = [node.data.slice(from, to), taps[start + from]];
        const [before, inside] = [words.slice(0, words.length - words.trimStart().length), words.trim()];
        if (tap && /[\p{L}\p{N}]/u.test(inside)) {
          pieces.push(before, this.button(inside, tap, !wired.has(tap)), words.slice(before.length + inside.length));
          wired.add(tap);
        } else {
          pieces.push(words);
        }
        from = to;
      }
      node.replaceWith(...pieces);
    }
    return wired;
  }

  /** A real button would not wrap with the sentence round it. */
  private button(words: string, { key, className, title, act }: Tap, isFirst: boolean): HTMLElement {
    const button = el("span", { className, title, tabIndex: isFirst ? 0 : -1 }, words);
    button.setAttribute("role", "button");
    button.dataset.tap = key;
    // Dragging over words to copy them ends in a click too.
    button.onclick = (): unknown => getSelection()?.isCollapsed !== false && act();
    button.onkeydown = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      act();
    };
    const light = (isLit: boolean) => (): void => {
      for (const other of this.root.querySelectorAll<HTMLElement>("[data-tap]"))
        if (other.dataset.tap === key) other.classList.toggle("lit", isLit);
    };
    [button.onmouseenter, button.onmouseleave] = [light(true), light(false)];
    return button;
  }
}
