// The bar at the foot of the screen: search, contents, the last form, and its dialogs.

import { afterPaint, all, button, el, fill, goTo, newId } from "./dom.js";
import { filesView, NOT_KEPT } from "./keeping/files.js";
import { narrowTo } from "./search.js";
import { counted } from "./words.js";

/** @import { Memory } from "./keeping/memory.js" */

/**
 * A dialog of what is kept. While it is open, `watch` tells of each change to that.
 * @typedef {object} Panel
 * @property {(words: string, undo: (() => void) | null) => void} report
 * @property {(watcher: (keys: string[]) => void) => void} watch
 */

export class Dock {
  /** @type {HTMLElement | undefined} */
  lastForm = all(".card[data-form]")[0];
  notice = el("div", { class: "notice", hidden: true });
  alert = el("div", { role: "alert" });
  status = el("p", { class: "unseen", role: "status" });
  box = el("input", { type: "search", placeholder: "Search", "aria-label": "Search the sheet" });
  nothing = el("p", { class: "nothing scripted", hidden: true });

  /** @param {Memory} memory @param {string} game */
  constructor(memory, game) {
    this.memory = memory;
    this.game = game;
    const { box } = this;
    let wasSafe = true;
    memory.watch(() => {
      // In the frame of a preview, nobody expects more.
      if (wasSafe && !memory.isSafe && window === top) this.warn(NOT_KEPT);
      wasSafe = memory.isSafe;
    });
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
    this.play = button("Play", { class: "main" }, () => this.visit(this.lastForm));
    this.play.hidden = !this.lastForm;
    const bar = el("div", { class: "bar" }, box, this.play);
    this.addTool("Go to", () => this.open("Go to", this.contents()));
    const attributes = { class: "dock scripted", "aria-label": "Tools" };
    const dock = el("aside", attributes, this.alert, this.notice, bar, this.status);
    document.querySelector("main")?.append(this.nothing);
    document.querySelector("main")?.before(dock);
    // On a narrow screen the bar has more rows, and what has the focus must stay clear of it.
    new ResizeObserver(() => {
      if (bar.offsetHeight)
        document.documentElement.style.setProperty("--dock", `${bar.offsetHeight}px`);
    }).observe(bar);
  }

  /** @param {string} name @param {() => void} open */
  addTool(name, open) {
    this.play.before(button(name, { "aria-haspopup": "dialog" }, open));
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

  // A warning stays until it is dismissed.
  /** @param {string} words */
  warn(words) {
    const dismiss = button("×", { "aria-label": "Dismiss" }, () => warning.remove());
    const warning = el("div", { class: "notice" }, el("p", { class: "warning" }, words), dismiss);
    this.alert.append(warning);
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

  /** @param {string} title @param {(panel: Panel) => HTMLElement} view */
  openKept(title, view) {
    const status = el("div", { class: "report", role: "status" });
    /** @type {(() => void)[]} */
    const endings = [];
    /** @type {Panel} */
    const panel = {
      watch: (watcher) => endings.push(this.memory.watch(watcher)),
      report(words, undo) {
        const back =
          undo &&
          button("Undo", {}, () => {
            undo();
            panel.report("Undone.", null);
            all(".foot button", dialog)[0].focus();
          });
        fill(status, el("span", {}, words), back);
        back?.focus();
      },
    };
    const [files, update] = filesView(this.memory, this.game, panel.report);
    update();
    panel.watch(update);
    const dialog = this.open(title, el("div", {}, files, view(panel)), status);
    dialog.addEventListener("close", () => {
      for (const end of endings) end();
    });
  }

  /** @param {string} title @param {HTMLElement} content @param {HTMLElement} [status] */
  open(title, content, status) {
    const id = newId();
    const close = button("Close", { autofocus: "" }, () => dialog.close());
    const foot = el("div", { class: "foot" }, el("h2", { id, class: "title" }, title), close);
    const body = el("div", { class: "body" }, content);
    const dialog = el("dialog", { class: "scripted", "aria-labelledby": id }, body, status, foot);
    const opener = document.activeElement;
    dialog.addEventListener("close", () => {
      dialog.remove();
      const isAstray = document.activeElement === document.body;
      if (isAstray && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    });
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
    document.body.append(dialog);
    // A modal dialog restyles the whole sheet behind it, so that waits until it has been drawn.
    dialog.show();
    afterPaint(() => {
      if (!dialog.open) return;
      dialog.removeAttribute("open");
      dialog.showModal();
    });
    return dialog;
  }
}
