// Every section of a book, however many, with all that the map says of it.

import { el } from "../../ui/dom";
import { markHere, moveByArrowKeys } from "./roving";
import { description, type Section, waysOn } from "./sections";

export class ListView {
  readonly element = el("ul", { className: "book-list", ariaLabel: "Sections" });
  private sections: Section[] = [];
  private here: string | undefined;

  constructor(private readonly go: (section: Section) => void) {
    moveByArrowKeys(this.element);
  }

  show(sections: Section[], here: Section | undefined): void {
    const isNew = sections !== this.sections;
    if (!isNew && here?.key === this.here) return;
    if (isNew) this.element.replaceChildren(...sections.filter(({ isApart }) => !isApart).map((one) => this.item(one)));
    markHere(this.element, here?.key);
    if (here?.key !== this.here) this.element.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    [this.sections, this.here] = [sections, here?.key];
  }

  private item(section: Section): HTMLElement {
    const { key, title, roles, faults } = section;
    const opener = el(
      "button",
      { type: "button", ariaLabel: description(section), onclick: () => this.go(section) },
      el("strong", {}, title),
      roles.length > 0 && el("span", { className: "faint" }, roles.join(", ")),
      ...faults.map((fault) => el("span", { className: "fault" }, `⚠ ${fault}`)),
      el("small", { className: "faint" }, waysOn(section)),
    );
    opener.dataset.section = key;
    return el("li", {}, opener);
  }
}
