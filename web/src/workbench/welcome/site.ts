// Served as a site, the workbench can be installed, and works offline. From a file, it asks for nothing.

import { button, el } from "../../ui/dom";
import { notify } from "../shell";

/** The page's own policy cannot know where it will be served, so it allows its origin. A second one narrows that. */
function allowOnly(isServed: boolean): void {
  const own = (...names: string[]): string[] =>
    isServed ? names.map((name) => new URL(name, location.href).href.replace(/[;,]/g, encodeURIComponent)) : [];
  const rules = [
    ["worker-src", "blob:", ...own("offline.js")],
    ["img-src", "data:", ...own("icon-192.png", "icon-512.png")],
    ["manifest-src", ...own("manifest.json")],
  ];
  const content = rules.map((rule) => rule.join(" ")).join("; ");
  document.head.append(el("meta", { httpEquiv: "Content-Security-Policy", content }));
}

/** An update never reloads the page by itself, since a game may be going on. */
async function keepOffline(workers: ServiceWorkerContainer): Promise<void> {
  let hasOne = workers.controller !== null;
  workers.oncontrollerchange = (): void => {
    if (hasOne) {
      const reloader = button("Reload", () => location.reload());
      notify("A newer workbench is ready. It will open next time.", true).lastChild?.before(reloader);
    } else {
      notify("The workbench now works offline too.");
    }
    hasOne = true;
  };
  const registration = await workers.register("offline.js");
  // An installed app may stay open for weeks.
  addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}

export function setUpSite(): void {
  if (!document.querySelector("meta[name=edition]")) return;
  const isServed = /^https?:$/.test(location.protocol);
  allowOnly(isServed);
  if (!isServed) return;
  document.querySelector("link[rel=icon]")?.setAttribute("href", "icon-192.png");
  document.head.append(
    el("link", { rel: "manifest", href: "manifest.json" }),
    el("link", { rel: "apple-touch-icon", href: "icon-192.png" }),
  );
  // A private window may have none, or refuse. The page then works as any other does.
  if ("serviceWorker" in navigator) keepOffline(navigator.serviceWorker).catch(() => {});
}
