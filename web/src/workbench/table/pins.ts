// What the user wants within one tap.

import { withoutDigest } from "../../engine/identity";
import type { Item } from "../../engine/protocol";
import type { Store } from "../files/store";

/** An edit to a table's rows leaves it pinned. */
function isSame(left: Item, right: Item): boolean {
  if (left.identity === null || left.identity.startsWith("move:"))
    return left.identity === right.identity && left.entry === right.entry;
  return withoutDigest(left.identity) === withoutDigest(right.identity ?? "");
}

export class Pins {
  items: Item[] = [];
  onChanged = (): void => {};

  constructor(private readonly store: Store) {}

  has(item: Item): boolean {
    return this.items.some((pinned) => isSame(pinned, item));
  }

  /** Another tab may have changed them. */
  async catchUp(): Promise<void> {
    this.items = (await this.store.get("pins")) ?? [];
  }

  async toggle({ title, entry, identity }: Item): Promise<void> {
    const item = { title, entry, identity };
    const isWanted = !this.has(item);
    await this.catchUp();
    this.items = [...this.items.filter((pinned) => !isSame(pinned, item)), ...(isWanted ? [item] : [])];
    this.store.set("pins", this.items);
    this.onChanged();
  }
}
