// The sections of the map or the list are one stop for Tab, and the arrow keys move among them.

function placesIn(group: Element): (HTMLElement | SVGElement)[] {
  return [...group.querySelectorAll<HTMLElement | SVGElement>("[data-section]")];
}

/** Tab stops at the section that has the cursor. */
export function markHere(group: Element, key: string | undefined): void {
  const places = placesIn(group);
  const here = places.find((place) => place.dataset.section === key);
  for (const place of places) {
    place.tabIndex = place === (here ?? places[0]) ? 0 : -1;
    place.ariaCurrent = place === here ? "location" : null;
  }
}

export function moveByArrowKeys(group: HTMLElement | SVGElement): void {
  group.onkeydown = (event: KeyboardEvent): void => {
    const places = placesIn(group);
    const at = places.findIndex((place) => place.matches(":focus"));
    const [before, after, End] = [at - 1, at + 1, places.length - 1];
    const to = { ArrowUp: before, ArrowLeft: before, ArrowDown: after, ArrowRight: after, Home: 0, End }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    places[to]?.focus();
  };
}
