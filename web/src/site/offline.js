// The site's service worker, above which `site.mjs` puts EDITION and EXTRAS. The user's work is never in its cache.

const HOME = self.registration.scope;
/** Other sites may share the origin, and its caches. */
const OURS = `tablescript ${HOME} `;
const CACHE = OURS + EDITION;

/** An edition is kept whole or not at all, so that the one before it serves until then. */
async function keep() {
  const page = await fetch(HOME, { cache: "no-cache" });
  // A host may go on giving the old page for a while, and a hotel's network may give its own.
  if (!page.ok || !(await page.clone().text()).includes(EDITION))
    throw new Error("this is not the page of the edition");
  const cache = await caches.open(CACHE);
  await cache.addAll(EXTRAS.map((name) => new Request(name, { cache: "no-cache" })));
  await cache.put(HOME, page);
}

async function dropOthers() {
  for (const name of await caches.keys()) if (name.startsWith(OURS) && name !== CACHE) await caches.delete(name);
}

/** @param {FetchEvent} event @param {string} address @returns {Promise<Response>} */
async function answer(event, address) {
  const kept = await caches.match(address, { cacheName: CACHE }).catch(() => undefined);
  // The browser has cleared the cache.
  if (!kept && address === HOME) event.waitUntil(keep().catch(() => {}));
  return kept ?? fetch(event.request);
}

// A page that is open needs no other file, so a new edition need not wait for it to close.
self.addEventListener("install", (event) => event.waitUntil(keep().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(dropOthers().then(() => self.clients.claim())));
self.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  const isOurs = address === HOME || EXTRAS.some((name) => address === HOME + name);
  if (isOurs && event.request.method === "GET") event.respondWith(answer(event, address));
});
