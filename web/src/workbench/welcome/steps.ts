// The steps of the tutorial, read from the manual's own page.

import manual from "../../../../docs/tutorial.md";
import { el } from "../../ui/dom";

export interface Step {
  title: string;
  /** Of its page. The reader's typing is stored under this, so a step keeps its name. */
  name: string;
  page: string;
  paragraphs: string[];
}

/** A step is a numbered heading, a page in a fence, and then its words. */
const STEP = /^## \d+\. (.+)\n\n```markdown file=(\S+)\n([\s\S]*?)^```\n([\s\S]*?)(?=^## )/gm;

export const STEPS: Step[] = [...manual.replaceAll("\r\n", "\n").matchAll(STEP)].map(
  ([, title = "", name = "", page = "", words = ""]) => ({ title, name, page, paragraphs: words.trim().split("\n\n") }),
);

/** A step's words have code and bold, and no other marks. */
export function paragraph(text: string): HTMLElement {
  const pieces = text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith("`") ? el("code", {}, piece.slice(1, -1)) : el("strong", {}, piece.slice(2, -2));
  });
  return el("p", { className: text.startsWith("**Try") ? "try" : "" }, ...pieces);
}
