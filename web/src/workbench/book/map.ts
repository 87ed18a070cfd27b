// The map of a book, as SVG elements in a frame that scrolls and zooms.

import type { Point } from "@dagrejs/dagre";
import { button, el } from "../../ui/dom";
import { type Box, type Drawing, drawnSections, FONTS, LINE_HEIGHT, laidOut, sketch } from "./layout";
import { markHere, moveByArrowKeys } from "./roving";
import { description, type Section } from "./sections";

const ZOOM = { step: 1.25, least: 0.15, most: 2.5, leastAtFirst: 0.75 };

function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

function outline({ x, y, width, height }: Box, radius: number, margin = 0): Record<string, number> {
  const [across, down] = [width + 2 * margin, height + 2 * margin];
  return { x: x - across / 2, y: y - down / 2, width: across, height: down, rx: radius + margin };
}

function texts({ x, y, words }: Box): SVGElement[] {
  return words.map(([kind, text], index) => {
    const line = svg("text", { x, y: y + (index - (words.length - 1) / 2) * LINE_HEIGHT, class: kind }, text);
    line.style.font = FONTS[kind];
    return line;
  });
}

/** It rounds each corner. */
function curve(points: Point[]): string {
  const pieces = points.map(({ x, y }, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${x},${y}`;
    return `L${(before.x + x) / 2},${(before.y + y) / 2}Q${x},${y} ${(after.x + x) / 2},${(after.y + y) / 2}`;
  });
  return pieces.join("");
}

function arrowHead(id: string): SVGElement {
  const size = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  return svg("marker", { id, orient: "auto", ...size }, svg("path", { d: "M0,0L8,4L0,8z" }));
}

export class MapView {
  private readonly picture = svg("svg", { role: "group", "aria-label": "Map of the sections" });
  private readonly frame = el("div", { className: "map-frame" }, this.picture);
  private readonly caption = el("p", { className: "faint" });
  private readonly labelled = el("input", { type: "checkbox", onchange: () => this.draw() });
  readonly element = el("div", { className: "book-map" }, this.caption, this.frame, this.tools());
  private sections: Section[] = [];
  private here: Section | undefined;
  /** The key of the section that a large book is drawn round. */
  private middle = "";
  private drawn = new Set<Section>();
  private known: { sketch: string; drawing: Drawing } | null = null;
  /** There is none until the user zooms. */
  private zoom: number | null = null;

  constructor(private readonly go: (section: Section) => void) {
    moveByArrowKeys(this.picture);
    this.panByDragging();
    new ResizeObserver(() => {
      this.scale();
      this.reveal();
    }).observe(this.frame);
    this.frame.onwheel = (event: WheelEvent): void => {
      // That is how a pinch on a touchpad comes, too.
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomTo(this.size() * ZOOM.step ** Math.max(-1, Math.min(1, -event.deltaY / 50)));
    };
  }

  show(sections: Section[], here: Section | undefined): void {
    const [isNew, hasMoved] = [sections !== this.sections, here?.key !== this.here?.key];
    if (sections[0]?.file !== this.sections[0]?.file) this.zoom = null;
    [this.sections, this.here] = [sections, here];
    const isAtEdge = here && ![here, ...here.arrows.map(({ to }) => to ?? here)].every((one) => this.drawn.has(one));
    if (hasMoved && isAtEdge) this.middle = here.key;
    if (isNew || (hasMoved && isAtEdge)) this.draw();
    else this.mark();
    if (hasMoved) this.reveal();
  }

  private tools(): HTMLElement {
    const zoomer = (sign: string, ariaLabel: string, factor: number): HTMLElement =>
      Object.assign(
        button(sign, () => this.zoomTo(this.size() * factor)),
        { ariaLabel },
      );
    const fit = button("Fit", () => this.zoomTo(Math.min(1, this.room().x, this.room().y)));
    const zoomers = [zoomer("−", "Zoom out", 1 / ZOOM.step), zoomer("+", "Zoom in", ZOOM.step), fit];
    const choices = el("label", { className: "faint" }, this.labelled, " Name the choices");
    return el("div", { className: "row small" }, choices, ...zoomers);
  }

  private draw(): void {
    const all = this.sections.filter(({ isApart }) => !isApart);
    const middle = all.find(({ key }) => key === this.middle) ?? this.here ?? all[0];
    if (!middle) return;
    this.drawn = drawnSections(this.sections, middle);
    if (this.here && !this.drawn.has(this.here)) this.drawn = drawnSections(this.sections, this.here);
    this.caption.hidden = this.drawn.size >= all.length;
    this.caption.textContent = `These are the ${this.drawn.size} sections round the cursor. The list has all ${all.length}.`;
    const plan = sketch(this.sections, this.drawn, this.labelled.checked);
    const isSame = this.known?.sketch === JSON.stringify(plan);
    if (!this.known || !isSame) this.known = { sketch: JSON.stringify(plan), drawing: laidOut(plan) };
    const focused = this.picture.querySelector<SVGElement>(":focus")?.dataset.section;
    this.paint(this.known.drawing);
    this.scale();
    this.mark();
    for (const place of this.picture.querySelectorAll<SVGElement>("[data-section]"))
      if (place.dataset.section === focused) place.focus({ preventScroll: true });
    if (!isSame) this.reveal();
  }

  private paint({ width, height, boxes, arrows }: Drawing): void {
    const lines = arrows.map(({ from, points }) =>
      svg("path", { d: curve(points), class: "arrow", "data-from": from }),
    );
    const labels = arrows.flatMap(({ label }) => (label.words.length > 0 ? label : []));
    const nowheres = this.sections.flatMap(({ key }) => boxes.get(`${key}?`) ?? []);
    const plain = (name: string) => (box: Box) =>
      svg("g", { class: name }, svg("rect", outline(box, 4)), ...texts(box));
    const background = [...lines, ...labels.map(plain("label")), ...nowheres.map(plain("nowhere"))];
    const places = this.sections.flatMap((section) => {
      const box = boxes.get(section.key);
      return box ? this.place(section, box) : [];
    });
    this.picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.picture.replaceChildren(
      svg("g", { "aria-hidden": "true" }, arrowHead("arrow-head"), arrowHead("arrow-head-here"), ...background),
      ...places,
    );
  }

  private place(section: Section, box: Box): SVGElement {
    const { key, isStart, ending, faults } = section;
    const radius = ending ? Math.min(box.height / 2, 20) : 4;
    const kinds = ["place", isStart && "start", ending, faults.length > 0 && "faulty"].filter(Boolean).join(" ");
    const place = svg(
      "g",
      { class: kinds, role: "button", "data-section": key },
      svg("title", {}, description(section)),
      svg("rect", { ...outline(box, radius, 4), class: "ring" }),
      svg("rect", { ...outline(box, radius), class: "box" }),
      ...texts(box),
    );
    place.onclick = (): void => this.go(section);
    place.onkeydown = (event: KeyboardEvent): void => {
      if (event.key !== "Enter" && event.key !== " ") return;
      // Or the editor, which is about to have the focus, would be typed in.
      event.preventDefault();
      this.go(section);
    };
    return place;
  }

  private mark(): void {
    markHere(this.picture, this.here?.key);
    for (const arrow of this.picture.querySelectorAll<SVGElement>(".arrow"))
      arrow.classList.toggle("here", arrow.dataset.from === this.here?.key);
  }

  /** The sizes at which it would just fit across, and down. */
  private room(): Point {
    const { width = 1, height = 1 } = this.known?.drawing ?? {};
    return { x: (this.frame.clientWidth - 1) / width, y: (this.frame.clientHeight - 1) / height };
  }

  private size(): number {
    return this.zoom ?? Math.max(ZOOM.leastAtFirst, Math.min(1, this.room().x));
  }

  private scale(): void {
    const [{ width = 0, height = 0 } = {}, size] = [this.known?.drawing, this.size()];
    Object.assign(this.picture.style, { width: `${width * size}px`, height: `${height * size}px` });
  }

  /** What is in the middle of the frame stays there. */
  private zoomTo(size: number): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.frame;
    const before = this.size();
    this.zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, size));
    this.scale();
    const growth = this.zoom / before;
    const kept = (scrolled: number, length: number): number => (scrolled + length / 2) * growth - length / 2;
    this.frame.scrollTo(kept(scrollLeft, clientWidth), kept(scrollTop, clientHeight));
  }

  private reveal(): void {
    const place = this.picture.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!place) return;
    const frame = this.frame.getBoundingClientRect();
    const isAcross = place.left >= frame.left && place.right <= frame.right;
    if (isAcross && place.top >= frame.top && place.bottom <= frame.bottom) return;
    this.frame.scrollBy(
      (place.left + place.right - frame.left - frame.right) / 2,
      (place.top + place.bottom - frame.top - frame.bottom) / 2,
    );
  }

  /** A finger does this by itself. */
  private panByDragging(): void {
    this.picture.onpointerdown = ({ pointerType, pointerId, target, button }: PointerEvent): void => {
      const isOnPlace = target instanceof Element && target.closest(".place");
      if (pointerType === "mouse" && button === 0 && !isOnPlace) this.picture.setPointerCapture(pointerId);
    };
    this.picture.onpointermove = ({ pointerId, pointerType, movementX, movementY }: PointerEvent): void => {
      if (pointerType === "mouse" && this.picture.hasPointerCapture(pointerId))
        this.frame.scrollBy(-movementX, -movementY);
    };
  }
}
