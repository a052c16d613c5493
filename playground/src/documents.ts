// The reference and the manual: long texts, with links that stay inside the page.

import { coloured, el, fill, prose } from "./dom.ts";
import { notify } from "./notices.ts";
import type { ManualPage } from "./protocol.ts";

const SECONDS_OFFERED = 20;
let withdrawOffer = () => {};

/** A link may come from a stranger's game, so its address is shown before it is followed. */
export function offerAddress(address: string): void {
  withdrawOffer();
  withdrawOffer = /^https?:\/\//i.test(address)
    ? notify(`This link leads to ${address}`, ["Open it", () => open(address, "", "noreferrer")])
    : notify(`This link leads outside the playground: ${address}`);
  setTimeout(withdrawOffer, SECONDS_OFFERED * 1000);
}

/** Goes to a heading by the anchor that GitHub would give it. */
function goToHeading(text: HTMLElement, anchor: string): void {
  const uses = new Map<string, number>();
  for (const heading of text.querySelectorAll<HTMLElement>("h1, h2, h3, h4")) {
    const plain = heading.textContent.toLowerCase().replace(/[^\p{L}\p{M}\p{N} _-]/gu, "");
    const slug = encodeURI(plain.replaceAll(" ", "-"));
    const before = uses.get(slug) ?? 0;
    uses.set(slug, before + 1);
    if (!anchor || anchor === (before ? `${slug}-${before}` : slug)) {
      heading.tabIndex = -1;
      heading.focus({ preventScroll: true });
      heading.scrollIntoView();
      return;
    }
  }
}

export function linked(html: string, follow = offerAddress): HTMLElement {
  const text = prose(html);
  for (const link of text.querySelectorAll("a")) {
    const address = link.dataset.address ?? "";
    link.href = "#";
    link.onclick = (event) => {
      event.preventDefault();
      if (address.startsWith("#")) goToHeading(text, address.slice(1));
      else follow(address);
    };
  }
  return text;
}

export class Manual {
  private readonly picker = el("select", { ariaLabel: "Page of the manual" });
  private readonly page = el("div", { className: "scrolls", tabIndex: 0 });

  constructor(
    holder: HTMLElement,
    private readonly pages: ManualPage[],
  ) {
    fill(this.picker, ...pages.map((page) => el("option", { value: page.file }, page.title)));
    this.picker.onchange = () => this.turnTo(this.picker.value);
    holder.append(el("div", { className: "bar" }, this.picker), this.page);
    this.render(pages[0] as ManualPage);
  }

  turnTo(address: string): void {
    const [file, anchor = ""] = address.split("#");
    const page = this.pages.find((each) => each.file === file);
    if (page) goToHeading(this.render(page), anchor);
    else offerAddress(address);
  }

  private render(page: ManualPage): HTMLElement {
    const text = linked(page.html, (address) => this.turnTo(address));
    text.querySelectorAll("code.rules").forEach((code, at) => {
      code.replaceWith(coloured(code.textContent, page.snippets[at] ?? []));
    });
    this.picker.value = page.file;
    fill(this.page, text);
    return text;
  }
}
