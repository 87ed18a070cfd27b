// What is said of each section of a book, on the map, in the list and to a screen reader.

import type { BookProblem, BookSection, Draft } from "../../engine/protocol";

export const ENDINGS = { win: "Win", lose: "Lose", plain: "Ending" };

const FAULTS: Record<string, string> = {
  "dead-link": "broken link",
  "no-way-on": "dead end",
  "no-way-out": "no way out",
  "never-gained": "never gained",
  unset: "not set yet",
};

export interface Section extends Omit<BookSection, "arrows"> {
  /** A broken link leads to none. */
  arrows: { to: Section | null; labels: string[] }[];
  /** Such as “Start” and “Win”. */
  roles: string[];
  /** In a word or two each. */
  faults: string[];
  problems: BookProblem[];
}

function faultOf({ code, isError, text }: BookProblem, { isReached }: Section): string {
  if (code !== "unreached") return FAULTS[code] ?? (isError ? "mistake" : "warning");
  return !isReached ? "unreachable" : text.startsWith("no play") ? "cannot be won" : "may not be won";
}

export function sectionsOf(draft: Draft): Section[] {
  const sections = draft.sections.map((section): Section => {
    const { isStart, ending, whens } = section;
    const roles = [isStart && "Start", ending && ENDINGS[ending], ...whens.map((test) => `when ${test}`)];
    return {
      ...section,
      arrows: [],
      roles: roles.filter((role) => typeof role === "string"),
      faults: [],
      problems: [],
    };
  });
  for (const problem of draft.problems) sections[problem.section ?? -1]?.problems.push(problem);
  for (const [index, section] of sections.entries()) {
    const arrows = draft.sections[index]?.arrows ?? [];
    section.arrows = arrows.map(([to, labels]) => ({ to: sections[to ?? -1] ?? null, labels }));
    const faults = section.problems.map((problem) => faultOf(problem, section));
    // `check` names only the first of several that are cut off together.
    section.faults = [...new Set(section.isReached ? faults : ["unreachable", ...faults])];
  }
  return sections;
}

/** In an introduction, or under a table, it is the section that play would come to next, or else the one above. */
export function sectionAt(sections: Section[], file: string | null, line: number): Section | undefined {
  const own = sections.filter((section) => section.file === file && !section.isApart);
  return own.findLast((section) => section.line <= line) ?? own[0];
}

export function waysOn({ arrows }: Section): string {
  const ways = arrows.map(({ to, labels }) => {
    const place = to?.title ?? "nowhere";
    return labels.length > 0 ? `${place} (${labels.join("; ")})` : place;
  });
  return ways.length > 0 ? `Leads to ${ways.join(", ")}` : "";
}

export function description(section: Section): string {
  const { title, roles, faults, problems } = section;
  const trouble = faults.length > 0 ? [`Problem: ${faults.join(", ")}`, ...problems.map(({ text }) => text)] : [];
  return [title, roles.join(", "), ...trouble, waysOn(section)].filter(Boolean).join(". ").replaceAll("`", "");
}
