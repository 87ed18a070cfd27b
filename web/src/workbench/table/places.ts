// Where each part of a result stands in its text. A part whose place is in doubt is given none.

import type { Part } from "../../engine/protocol";

export const NO_PART = -1;

type Stretch = [start: number, end: number];

const IN_WORD = /[\p{L}\p{N}]/u;

/** Whole words only, in any case and however they are spaced. A word may have been made plural. */
export function occurrences(text: string, wanted: string): Stretch[] {
  const words = wanted.trim().split(/\s+/);
  if (words[0] === "") return [];
  const escaped = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("\\s*");
  const ending = /\p{L}\p{L}$/u.test(wanted) ? "(?:e?s)?" : "";
  const runsOn = (inner: string, outer: string): boolean => IN_WORD.test(inner) && IN_WORD.test(outer);
  return [...text.matchAll(new RegExp(escaped + ending, "giu"))]
    .map(({ index, 0: found }): Stretch => [index, index + found.length])
    .filter(([start]) => !runsOn(text.charAt(start), text.charAt(start - 1)))
    .filter(([, end]) => !runsOn(text.charAt(end - 1), text.charAt(end)));
}

function partsInside(parts: Part[], outer: number): number[] {
  const depth = (parts[outer]?.depth ?? -1) + 1;
  const inside: number[] = [];
  for (let index = outer + 1; (parts[index]?.depth ?? -1) >= depth; index++)
    if (parts[index]?.depth === depth) inside.push(index);
  return inside;
}

/** For each UTF-16 unit of the text, the position of the innermost part that gave it. */
export function ownersIn(text: string, parts: Part[]): number[] {
  const owners = new Array<number>(text.length).fill(NO_PART);

  function placeWithin(holder: number, indices: number[]): void {
    const claims = new Map<string, number[]>();
    for (const index of indices)
      for (const words of parts[index]?.texts.map((own) => own.toLowerCase()) ?? [])
        claims.set(words, [...(claims.get(words) ?? []), index]);
    // The longest go first, so that `3` is not looked for inside another part's `3 wolves`.
    for (const [words, claimants] of [...claims].sort(([left], [right]) => right.length - left.length)) {
      const free = occurrences(text, words).filter(([start, end]) =>
        owners.slice(start, end).every((owner) => owner === holder),
      );
      const hasName = claimants.some((index) => parts[index]?.isMade);
      const isRepeated = hasName && claimants.length === 1 && /\p{L}/u.test(words);
      if (!isRepeated && (free.length !== claimants.length || (hasName && claimants.length > 1))) continue;
      for (const [at, [start, end]] of free.entries())
        owners.fill(claimants[isRepeated ? 0 : at] ?? holder, start, end);
    }
    const [placed, unplaced] = [true, false].map((is) => indices.filter((index) => owners.includes(index) === is));
    for (const index of placed ?? []) placeWithin(index, partsInside(parts, index));
    // A record is shown a field at a time, so it has no place of its own.
    const loose = (unplaced ?? []).flatMap((index) => partsInside(parts, index));
    if (loose.length > 0) placeWithin(holder, loose);
  }

  placeWithin(NO_PART, partsInside(parts, NO_PART));
  return owners;
}
