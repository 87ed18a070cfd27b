// The other tables and expressions on a chart: adding them, and taking them off.

import type { Engine } from "../../engine/client";
import type { Item, Table } from "../../engine/protocol";
import { button, el, form, unaccented } from "../../ui/dom";
import { reporting } from "../shell";

const MOST_SUGGESTED = 20;
const PAUSE_IN_TYPING_MS = 200;

/** Its title, with its file and line if another has that too. */
function nameOf(table: Table, among: Table[]): string {
  const isShared = among.some((other) => other !== table && other.title === table.title);
  return isShared ? `${table.title} (${table.file}, line ${table.line})` : table.title;
}

export class Others {
  items: Item[] = [];
  readonly list = el("ul", { className: "row small", ariaLabel: "Also on the chart" });
  readonly form: HTMLElement;
  private pause = 0;
  private readonly suggestions = el("datalist", { id: "chart-tables" });
  private readonly field = el("input", {
    ariaLabel: "A table or dice to compare with",
    placeholder: "Another table, or dice",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: false,
  });

  constructor(
    private readonly engine: Engine,
    private readonly onChanged: () => void,
  ) {
    this.field.setAttribute("list", this.suggestions.id);
    this.field.oninput = (): void => {
      clearTimeout(this.pause);
      this.pause = window.setTimeout(() => reporting(() => this.suggest()), PAUSE_IN_TYPING_MS);
    };
    const add = (): Promise<void> => reporting(() => this.add());
    this.form = form(add, "row", this.field, this.suggestions, el("button", {}, "Compare"));
  }

  clear(): void {
    this.field.value = "";
    this.set([]);
  }

  /** The tables that have the words in them, by the name that chooses each. */
  private async find(typed: string): Promise<Map<string, Table>> {
    const tables = await this.engine.ask("tables", { words: typed.replace(/ \(.*, line \d+\)$/, "") });
    const isNamed = (table: Table): boolean => unaccented(typed).startsWith(unaccented(table.title));
    const best = [...tables.filter(isNamed), ...tables.filter((table) => !isNamed(table))].slice(0, MOST_SUGGESTED);
    return new Map(best.map((table) => [nameOf(table, best), table]));
  }

  private async suggest(): Promise<void> {
    const typed = this.field.value.trim();
    const names = typed ? [...(await this.find(typed)).keys()] : [];
    this.suggestions.replaceChildren(...names.map((value) => el("option", { value })));
  }

  private async add(): Promise<void> {
    const [typed, before] = [this.field.value.trim(), this.items];
    if (!typed) return this.field.focus();
    const found = [...(await this.find(typed))];
    if (before !== this.items) return;
    const named = found.find(([name]) => unaccented(name) === unaccented(typed));
    // A table may be headed `2d6`, but those are dice.
    const table = /^\d*d\d+$/i.test(typed) ? undefined : (named ?? found.find(([, own]) => own.entry === typed));
    const [title, { entry, identity }] = table ?? [typed, { entry: typed, identity: null }];
    if (this.field.value.trim() === typed) this.field.value = "";
    if (before.some((other) => other.entry === entry && other.identity === identity)) return;
    this.set([...before, { title, entry, identity }]);
    this.onChanged();
  }

  private set(items: Item[]): void {
    this.items = items;
    const chip = (item: Item): HTMLElement => {
      const remover = button(`${item.title} ×`, () => {
        this.set(this.items.filter((other) => other !== item));
        (this.list.querySelector("button") ?? this.form.querySelector("button"))?.focus();
        this.onChanged();
      });
      return el("li", {}, Object.assign(remover, { ariaLabel: `Take ${item.title} off the chart` }));
    };
    this.list.replaceChildren(...items.map(chip));
  }
}
