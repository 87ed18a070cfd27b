// What is on the shelf at a first visit.

import inn from "../../../examples/inn.md";
import lighthouse from "../../../examples/lighthouse.md";
import notebook from "../../../examples/notebook.md";
import tideway from "../../../examples/tideway.md";

/** An example's first comment says how to use it in a terminal. */
function forTheWorkbench(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/\n+%%\n[^%]*\n%%\n+/, "\n\n");
}

/** What a first visit opens on. */
export const FIRST_EXAMPLE = "inn.md";

export const EXAMPLES: Record<string, string> = {
  [FIRST_EXAMPLE]: forTheWorkbench(inn),
  "lighthouse.md": forTheWorkbench(lighthouse),
  "notebook.md": forTheWorkbench(notebook),
  "tideway.md": forTheWorkbench(tideway),
};
