// What there is to roll, as the engine last told it. In a large vault each question takes a while, so they come apart.

import type { Engine } from "../engine/client";
import type { Script, Table } from "../engine/protocol";
import type { Shelf } from "./files/shelf";
import { textOf } from "./files/text";
import { type Choice, fileOf } from "./list";

const HEADING = /^#+\s/;
const LIST_ITEM = /^\s*([-*+]|\d+[.)])(\s|$)/;

export class Catalogue {
  tables: Table[] = [];
  scripts: Script[] = [];
  private sorted: Choice[] | null = null;

  constructor(
    private readonly engine: Engine,
    private readonly shelf: Shelf,
  ) {}

  async readTables(): Promise<void> {
    this.tables = await this.engine.ask("tables", { words: "" });
    this.sorted = null;
  }

  async readScripts(): Promise<void> {
    // A solo game's page has holes, but one with a clock cannot be filled in.
    const hasClock = ({ path, purpose }: Script): boolean => purpose === "page" && /^\{when /m.test(this.textAt(path));
    this.scripts = (await this.engine.ask("scripts", {})).filter((script) => !hasClock(script));
    this.sorted = null;
  }

  /** The engine leaves plain lists out, since most in a vault are no tables. This adds the one that is being written. */
  async addListAt(path: string, line: number, allowsProse = false): Promise<void> {
    if (this.scriptOf(path)?.purpose === "game") return;
    const lines = this.textAt(path).split("\n");
    const above = lines.findLastIndex((text, index) => index < line && HEADING.test(text));
    const start = above < 0 ? lines.findIndex((text) => HEADING.test(text)) : above;
    const next = lines.findIndex((text, index) => index > start && HEADING.test(text));
    const section = lines.slice(start, next < 0 ? undefined : next);
    const isHere = (table: Table): boolean =>
      table.file === path && table.line > start && table.line <= start + section.length;
    const items = section.slice(1).filter((text) => text.trim() !== "");
    const isList = items.length > 0 && (allowsProse || items.every((text) => LIST_ITEM.test(text)));
    if (start < 0 || !isList || this.tables.some(isHere)) return;
    const found = await this.engine.ask("tables", { words: lines[start]?.replace(HEADING, "") ?? "" });
    const list = found.find(isHere);
    if (!list || this.tables.some(isHere)) return;
    const later = this.tables.findIndex((table) => table.file === path && table.line > list.line);
    this.tables.splice(later < 0 ? this.tables.length : later, 0, list);
    this.sorted = null;
  }

  scriptOf(path: string): Script | undefined {
    return this.scripts.find((script) => script.path === path);
  }

  /** Its game, or else its first table, or else the page itself. */
  chiefIn(path: string): Choice | null {
    const script = this.scriptOf(path);
    return (script?.purpose === "game" ? script : this.tables.find((table) => table.file === path)) ?? script ?? null;
  }

  /** In the order of their files. */
  everything(): Choice[] {
    const byFile = (left: Choice, right: Choice): number => {
      const [first, second] = [fileOf(left) ?? "", fileOf(right) ?? ""];
      return first < second ? -1 : Number(first > second);
    };
    this.sorted ??= [...this.scripts, ...this.tables].sort(byFile);
    return this.sorted;
  }

  private textAt(path: string): string {
    const file = this.shelf.get(path);
    return (file && textOf(file.bytes)) ?? "";
  }
}
