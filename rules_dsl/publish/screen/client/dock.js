// The bar at the foot of the screen: search, contents, the last form and the log.

import { all, button, el, fill, goTo, newId } from "./dom.js";
import { narrowTo } from "./search.js";
import { counted } from "./words.js";

/** @import { Log } from "./log.js" */

export class Dock {
  /** @type {HTMLElement | undefined} */
  lastForm = all(".card[data-form]")[0];
  notice = el("div", { class: "notice", hidden: true });
  status = el("p", { class: "unseen", role: "status" });
  box = el("input", { type: "search", placeholder: "Search", "aria-label": "Search the sheet" });
  nothing = el("p", { class: "nothing scripted", hidden: true });

  /** @param {Log} log */
  constructor(log) {
    const { box } = this;
    box.addEventListener("input", () => this.search());
    box.addEventListener("keydown", ({ key }) => {
      const [first] = all(".card:not(.missed)");
      if (key === "Enter" && first) goTo(first);
    });
    addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.matches("input, select");
      if (event.key === "Escape") this.notice.hidden = true;
      if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      box.focus();
    });
    // A link may lead to what the search has hidden.
    const follow = (/** @type {Event} */ { target }) => {
      if (target instanceof Element && target.closest('a[href^="#"]')) this.leave();
    };
    addEventListener("click", follow, true);
    const bar = el(
      "div",
      { class: "bar" },
      box,
      button("Go to", { "aria-haspopup": "dialog" }, () => this.open("Go to", this.contents())),
      button("Log", { "aria-haspopup": "dialog" }, () => this.open("Log", log.view())),
      this.lastForm && button("Play", { class: "main" }, () => this.visit(this.lastForm)),
    );
    const attributes = { class: "dock scripted", "aria-label": "Tools" };
    document.querySelector("main")?.append(this.nothing);
    document.querySelector("main")?.before(el("aside", attributes, this.notice, bar, this.status));
  }

  search() {
    const left = narrowTo(this.box.value);
    this.nothing.hidden = left > 0;
    fill(this.nothing, `Nothing on this sheet has “${this.box.value.trim()}”.`);
    if (this.box.value) this.announce(`${counted(left, "part")} found`);
    scrollTo(0, 0);
  }

  // Ends a search, so that all of the sheet can be reached.
  leave() {
    if (!this.box.value) return;
    this.box.value = "";
    this.search();
  }

  /** @param {HTMLElement} card */
  remember(card) {
    this.lastForm = card;
    this.notice.hidden = true;
  }

  /** @param {HTMLElement | undefined} place */
  visit(place) {
    if (!place) return;
    this.leave();
    all(":scope > .form:not([open]) > summary", place)[0]?.click();
    goTo(place);
  }

  // For a screen reader.
  /** @param {string} text */
  announce(text) {
    fill(this.status, el("span", {}, text));
  }

  /** @param {HTMLElement} content */
  notify(content) {
    const dismiss = button("×", { "aria-label": "Dismiss" }, () => {
      this.notice.hidden = true;
    });
    fill(this.notice, content, dismiss);
    this.notice.hidden = false;
  }

  contents() {
    /** @type {(place: HTMLElement, heading: HTMLElement) => HTMLElement} */
    const entry = (place, heading) => {
      const kind = place.localName === "section" ? "part" : place.dataset.form ? "plays" : "";
      return button(el("span", {}, heading.textContent), { class: kind }, () => {
        document.querySelector("dialog")?.close();
        this.visit(place);
      });
    };
    const entries = all("main :is(h2, h3)").flatMap((heading) =>
      heading.parentElement ? [entry(heading.parentElement, heading)] : [],
    );
    return el("div", { class: "contents" }, ...entries);
  }

  /** @param {string} title @param {HTMLElement} content */
  open(title, content) {
    const id = newId();
    const close = button("Close", { autofocus: "" }, () => dialog.close());
    const foot = el("div", { class: "foot" }, el("h2", { id, class: "title" }, title), close);
    const body = el("div", { class: "body" }, content);
    const dialog = el("dialog", { class: "scripted", "aria-labelledby": id }, body, foot);
    dialog.addEventListener("close", () => dialog.remove());
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
    document.body.append(dialog);
    dialog.showModal();
  }
}
