// The service worker. It keeps a copy of each of its pages, for when the host does not answer.

const PATIENCE_MILLISECONDS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// All folders of a host share its caches.
const openCache = () => caches.open(`rules-dsl ${scope}`);

// A host may serve `game.html` as `game` too, and `index.html` as the folder.
/** @param {string} address */
function keyOf(address) {
  const { origin, pathname } = new URL(address);
  return origin + pathname.replace(/\.html$/, "").replace(/\/index$/, "/");
}

const addresses = PAGES.map((page) => new URL(page, scope).href);
const keys = addresses.map(keyOf);

/**
 * Asks the host, past the browser's own cache, and keeps the page once all of it has come.
 * @type {(address: string, redirect: RequestRedirect) => Promise<Response>}
 */
async function renew(address, redirect) {
  const response = await fetch(address, { cache: "no-cache", mode: "same-origin", redirect });
  const key = keyOf(address);
  if (!response.ok || keyOf(response.url) !== key) return response;
  // A new response, since a browser will not open one that came by a redirect.
  const whole = new Response(await response.blob(), response);
  const keep = async () => (await openCache()).put(key, whole.clone());
  await keep().catch(() => {}); // a full device still shows the new page
  return whole;
}

/** @type {(some: string[]) => Promise<unknown>} */
const renewAll = (some) => Promise.allSettled(some.map((address) => renew(address, "follow")));

/** @type {(key: string, asked: Promise<Response>) => Promise<Response>} */
async function answer(key, asked) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  const fresh = await Promise.race([asked, late]).catch(() => {});
  // A redirect or a call for a password is the browser's to follow up.
  if (fresh && fresh.status !== 404 && fresh.status < 500) return fresh;
  return (await (await openCache()).match(key, { ignoreVary: true })) ?? asked;
}

async function dropFormerPages() {
  const cache = await openCache();
  for (const kept of await cache.keys()) if (!keys.includes(kept.url)) await cache.delete(kept);
}

worker.addEventListener("install", (event) => {
  worker.skipWaiting();
  event.waitUntil(renewAll(addresses));
});

worker.addEventListener("activate", (event) => event.waitUntil(dropFormerPages()));

worker.addEventListener("fetch", (event) => {
  const { url, mode, method } = event.request;
  const key = keyOf(url);
  if (mode !== "navigate" || method !== "GET" || !keys.includes(key)) return;
  const asked = renew(url, "manual");
  event.respondWith(answer(key, asked));
  const others = addresses.filter((address) => keyOf(address) !== key);
  event.waitUntil(asked.then(() => renewAll(others)).catch(() => {}));
});
