// A page's first script. On a web host, it has the page kept offline and offers it for installing.

const { stem, page } = /** @type {HTMLElement} */ (document.currentScript).dataset;
const isHosted = location.protocol.startsWith("http");

/** @type {(tag: string, properties: object) => void} */
const addToHead = (tag, properties) =>
  document.head.append(Object.assign(document.createElement(tag), properties));

// While this class is on, the page's main script may yet come, and no line says that it has not.
const { classList } = document.documentElement;
classList.add("arriving");
addEventListener("DOMContentLoaded", () => classList.remove("arriving"));

// The written policy cannot know the folder, and says 'self'. This one narrows that to three files.
/** @type {(suffix: string) => string} */
function only(suffix) {
  if (!isHosted) return "";
  const { protocol, pathname } = new URL(stem + suffix, location.href);
  // A policy cannot spell every host, and Firefox misreads `%20`. The written one holds anyway.
  return /^[\w./~-]*$/.test(pathname) ? `${protocol}//*:*${pathname}` : "*";
}
addToHead("meta", {
  httpEquiv: "Content-Security-Policy",
  content: `worker-src data: blob: ${only(".js")}; img-src data: ${only(".png")};
    manifest-src ${only(".webmanifest")}`,
});

async function install() {
  const { serviceWorker } = navigator;
  const worker = new URL(`${stem}.js`, location.href).href;
  const scope = new URL(page ? location.pathname : "./", location.href).href;
  const former = await serviceWorker.getRegistration(scope);
  // A scope has room for one worker, and the site may have its own.
  if (former?.scope === scope && former.active && former.active.scriptURL !== worker) return;
  await serviceWorker.register(worker, { scope });
  addToHead("link", { rel: "apple-touch-icon", href: `${stem}.png` });
  // The manifest names a lone page, and would lead astray from a renamed one.
  if (page && !scope.replace(/\.html$/, "").endsWith(`/${page}`)) return;
  addToHead("link", { rel: "manifest", href: `${stem}.webmanifest` });
}

// That fails for a page that is hosted alone, or without HTTPS. It then works online only.
if (isHosted) addEventListener("load", () => install().catch(() => {}));
