// What is on the shelf at a first visit.

import encounters from "../../../examples/encounters.tbl";
import lighthouse from "../../../examples/lighthouse.md";
import notebook from "../../../examples/notebook.md";

export const EXAMPLES = { "encounters.tbl": encounters, "lighthouse.md": lighthouse, "notebook.md": notebook };
