// Which sections of a book are drawn, and where.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Section } from "./sections";

/** Laying out holds up the page, for a time that grows faster than the drawing does. */
const WHOLE = { sections: 60, arrows: 120 };
const NEAR = { sections: 24, arrows: 60 };
const LONGEST_TEXT = 28;
const MOST_LABELS = 3;
const LOOP = 20;

export const LINE_HEIGHT = 16;
/** They are set on each text, so that what is measured is what is drawn. */
export const FONTS = {
  title: "600 13px system-ui, sans-serif",
  role: "11px system-ui, sans-serif",
  fault: "600 11px system-ui, sans-serif",
  choice: "11px system-ui, sans-serif",
};

export type Words = [kind: keyof typeof FONTS, text: string][];

/** Its `x` and `y` are those of its middle. */
export interface Box extends Point {
  width: number;
  height: number;
  words: Words;
}

/** All that the drawing depends on, so that one which would come out the same need not be laid out again. */
export interface Sketch {
  boxes: { key: string; words: Words }[];
  arrows: { from: string; to: string; words: Words; isHidden?: boolean }[];
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  arrows: { from: string; points: Point[]; label: Box }[];
}

const ruler = document.createElement("canvas").getContext("2d");

function cut(text: string): string {
  const letters = [...text];
  return letters.length > LONGEST_TEXT ? `${letters.slice(0, LONGEST_TEXT - 1).join("")}…` : text;
}

function sizeOf(words: Words, across: number, down: number): { width: number; height: number } {
  const widths = words.map(([kind, text]) => {
    if (ruler) ruler.font = FONTS[kind];
    return ruler?.measureText(text).width ?? text.length * 9;
  });
  if (words.length === 0) return { width: 0, height: 0 };
  return { width: Math.ceil(Math.max(...widths)) + 2 * across, height: words.length * LINE_HEIGHT + 2 * down };
}

/** All of a small book. Of a large one, those that are fewest steps from `middle`, either way. */
export function drawnSections(sections: Section[], middle: Section): Set<Section> {
  const all = sections.filter((section) => !section.isApart);
  if (all.length <= WHOLE.sections && all.flatMap(({ arrows }) => arrows).length <= WHOLE.arrows) return new Set(all);
  const neighbours = new Map(all.map((section) => [section, section.arrows.flatMap(({ to }) => to ?? [])]));
  for (const from of all) for (const { to } of from.arrows) if (to) neighbours.get(to)?.push(from);
  const near = new Set([middle]);
  let arrows = 0;
  for (const known of near) {
    for (const next of neighbours.get(known) ?? []) {
      if (near.has(next)) continue;
      arrows += neighbours.get(next)?.filter((other) => near.has(other)).length ?? 0;
      if (near.size === NEAR.sections || arrows > NEAR.arrows) return near;
      near.add(next);
    }
  }
  return near;
}

/** The drawn section that is most steps from the start, short of an ending. */
function farthest(drawn: Section[]): Section | undefined {
  const reached = new Set(drawn.filter((section) => section.isStart));
  for (const { arrows } of reached) for (const { to } of arrows) if (to && drawn.includes(to)) reached.add(to);
  return [...reached].findLast((section) => !section.ending);
}

export function sketch(sections: Section[], drawn: Set<Section>, showsChoices: boolean): Sketch {
  const shown = sections.filter((section) => drawn.has(section));
  const whole: Sketch = { boxes: [], arrows: [] };
  const choices = (labels: string[]): Words => {
    const few = labels.length > MOST_LABELS ? [...labels.slice(0, MOST_LABELS - 1), "…"] : labels;
    return showsChoices ? few.map((label) => ["choice", cut(label)]) : [];
  };
  // The first box decides which arrows count as going back.
  for (const { key, title, roles, faults, arrows } of [...shown].sort(
    (a, b) => Number(b.isStart) - Number(a.isStart),
  )) {
    const beyond = arrows.filter(({ to }) => to && !drawn.has(to)).length;
    const notes = [roles.join(", "), beyond > 0 ? `leads to ${beyond} more` : ""].filter(Boolean);
    const words: Words = [["title", cut(title)]];
    for (const note of notes) words.push(["role", cut(note)]);
    for (const fault of faults) words.push(["fault", `⚠ ${fault}`]);
    whole.boxes.push({ key, words });
    for (const { to, labels } of arrows)
      if (to && drawn.has(to)) whole.arrows.push({ from: key, to: to.key, words: choices(labels) });
    const broken = arrows.filter(({ to }) => to === null);
    if (broken.length === 0) continue;
    whole.boxes.push({ key: `${key}?`, words: [["fault", "nowhere"]] });
    whole.arrows.push({ from: key, to: `${key}?`, words: choices(broken.flatMap(({ labels }) => labels)) });
  }
  // An ending that no arrow leads to would stand at the top, beside the start.
  const [last, linked] = [farthest(shown), new Set(whole.arrows.map(({ to }) => to))];
  for (const { key, ending } of shown)
    if (last && ending && !linked.has(key)) whole.arrows.push({ from: last.key, to: key, words: [], isHidden: true });
  return whole;
}

/** Dagre leaves room to the right of a box for an arrow back to itself, but gives that arrow useless points. */
function loop({ x, y, width }: Box, words: Words): { points: Point[]; label: Box } {
  const [near, far, size] = [x + width / 2, x + width / 2 + LOOP, sizeOf(words, 3, 1)];
  const points = [
    { x: near, y: y - 6 },
    { x: far, y: y - 12 },
    { x: far, y: y + 12 },
    { x: near, y: y + 6 },
  ];
  return { points, label: { x: far + 2 + size.width / 2, y, ...size, words } };
}

export function laidOut({ boxes, arrows }: Sketch): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 16, edgesep: 12, ranksep: 34, marginx: 16, marginy: 16 });
  // Dagre keeps its nodes by name in plain objects, so no name is the writer's.
  const names = new Map(boxes.map(({ key }, index) => [key, `box ${index}`]));
  const name = (key: string): string => names.get(key) ?? "";
  for (const { key, words } of boxes) graph.setNode(name(key), sizeOf(words, 13, 7));
  for (const { from, to, words } of arrows) {
    const { width, height } = sizeOf(words, 3, 1);
    graph.setEdge(name(from), name(to), { width: width + (from === to ? LOOP : 0), height, labelpos: "c" });
  }
  layout(graph);
  const box = ({ x = 0, y = 0, width = 0, height = 0 }: EdgeLabel | NodeLabel, words: Words): Box => ({
    x,
    y,
    width,
    height,
    words,
  });
  const lines = arrows
    .filter(({ isHidden }) => !isHidden)
    .map(({ from, to, words }) => {
      const edge = graph.edge(name(from), name(to));
      if (from === to) return { from, ...loop(box(graph.node(name(from)), []), words) };
      return { from, points: edge.points ?? [], label: box(edge, words) };
    });
  const { width = 0, height = 0 } = graph.graph();
  const placed = boxes.map(({ key, words }): [string, Box] => [key, box(graph.node(name(key)), words)]);
  return { width, height, boxes: new Map(placed), arrows: lines };
}
