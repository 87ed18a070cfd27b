// What `web/engine` is asked, and what it answers.

export interface Subject {
  entry: string;
  /** The file and line of a table whose name fits others too. */
  place?: [string, number] | null;
  arguments?: string[];
}

export interface Item extends Subject {
  title: string;
}

export interface Table extends Item {
  file: string | null;
  line: number;
  dice: string | null;
  fault: string | null;
}

export interface Parameter {
  name: string;
  isOptional: boolean;
  default: string | null;
  choices: string[];
  hasNoOtherChoice: boolean;
}

/** A field, or a whole result. Each run of text is bold or not. */
export interface Line {
  label: string | null;
  runs: [string, boolean][];
}

export interface Result {
  lines: Line[];
  printed: string;
  parts: { name: string; text: string; depth: number }[];
  warnings: string[];
}

/** Text, the start of an element, or the end of one. */
export type Markup = (string | { open: string; start?: number } | null)[];

export interface Question {
  text: string;
  wants: "choice" | "number" | "key" | "text";
  /** What to answer for each, and its label. */
  options: [string, string][];
}

export interface Game {
  accepted: number;
  turns: { printed: string; question: string; answer: string }[];
  printed: string;
  question: Question | null;
  warnings: string[];
  error: string | null;
}

export type Purpose = "tables" | "page" | "game";

export interface Script {
  path: string;
  purpose: Purpose;
}

export type Action =
  | { do: "nothing" | "undo" }
  | { do: "roll" | "deal" | "reshuffle"; subject: Subject }
  | { do: "reroll"; part: number }
  | { do: "keep"; name: string };

export interface Turn {
  result: Result | null;
  left: number | null;
  note: string | null;
  campaign: string;
  kept: { name: string; lines: Line[] }[];
  log: Markup[];
}

export interface Odds {
  rows: { label: string; chance: number; isError: boolean }[];
  unlisted: number;
  samples: number | null;
}

/** A line and a column in characters, both from 1. */
export type Place = [number | null, number | null];

export interface Analysis {
  tokens: [number, number, string][];
  messages: { isError: boolean; text: string; hint: string | null; from: Place; to: Place }[];
}

export interface Loading {
  paths: string[];
  rollDice: boolean;
  follow: boolean;
  seed: string;
}

/** For each request, its fields and its reply. */
export interface Requests {
  load: [Loading, string[]];
  parameters: [{ entries: string[] }, Parameter[][]];
  roll: [{ subject: Subject; seed: string | null }, Result];
  run: [{ path: string; seed: string; answers: string[] }, Game];
  fill: [{ path: string; seed: string }, { markdown: string; nodes: Markup; warnings: string[] }];
  formats: [{ paths: string[] }, boolean[]];
  text: [{ path: string }, string | null];
  tables: [{ words: string }, Table[]];
  scripts: [object, Script[]];
  turn: [{ action: Action; campaign: string; date: string; time: string }, Turn];
  odds: [{ subject: Subject }, Odds | null];
  analyze: [{ path: string; refresh: boolean }, Analysis];
  share: [{ template: string; path: string }, { html: string; files: string[] }];
}

export type ToWorker = { module: WebAssembly.Module } | { files: [string, Uint8Array | null][] } | { request: string };

/** After a crash, the engine cannot be used again. */
export type FromWorker = { reply: string } | { crash: string };
