// Runs first inside the sheet's sandboxed frame, and does for it what the sandbox takes away.

/** What outlives one frame: how far it was scrolled, and what the sheet has stored. */
export interface Memory {
  top: number;
  items: [string, string][];
}

export type FromSheet = { memory: Memory } | { address: string } | { shown: true };

const memory: Memory = JSON.parse(document.currentScript?.dataset.memory ?? "");
const items = new Map(memory.items);
const tell = (message: FromSheet) => parent.postMessage(message, "*");
const remember = () => tell({ memory: { top: scrollY, items: [...items] } });

Object.defineProperty(window, "localStorage", {
  value: {
    getItem: (key: string) => items.get(key) ?? null,
    setItem(key: string, value: string) {
      items.set(key, String(value));
      remember();
    },
    removeItem(key: string) {
      items.delete(key);
      remember();
    },
  },
});

addEventListener("load", () => {
  scrollTo({ top: memory.top, behavior: "instant" });
  addEventListener("scroll", remember);
  tell({ shown: true });
});

// Even a link to a section would leave the frame, since it resolves against the page's address.
addEventListener("click", (event) => {
  const address = (event.target as Element).closest("a[href]")?.getAttribute("href");
  if (!address || event.defaultPrevented) return;
  event.preventDefault();
  if (address.startsWith("#")) document.getElementById(address.slice(1))?.scrollIntoView();
  else tell({ address });
});

addEventListener("message", ({ source, data }) => {
  if (source === parent && data === "print") print();
});
