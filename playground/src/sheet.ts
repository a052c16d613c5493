// Shows the built sheet in a sandboxed frame, which can reach neither this page nor its storage.

import type { FromSheet, Memory } from "./bridge.ts";
import { offerAddress } from "./documents.ts";
import { el } from "./dom.ts";

declare const BRIDGE: string;

export class Sheet {
  private html = "";
  private printsNext = false;
  private memory: Memory = { top: 0, items: [] };
  private frame: HTMLIFrameElement | undefined;

  constructor(private readonly holder: HTMLElement) {
    addEventListener("message", ({ source, data }) => {
      if (source === this.frame?.contentWindow) this.hear(data);
    });
  }

  /** The new frame loads behind the old one, so that the sheet does not flash. */
  show(html: string): void {
    if (html === this.html) return;
    this.html = html;
    const bridge = el("script", {}, BRIDGE);
    bridge.dataset.memory = JSON.stringify(this.memory);
    this.frame = el("iframe", { title: "The sheet", className: "loading" });
    this.frame.sandbox.add("allow-scripts", "allow-forms", "allow-modals");
    // Ahead of the sheet's own policy, which admits only its own scripts.
    this.frame.srcdoc = html.replace("<head>", () => `<head>${bridge.outerHTML}`);
    this.holder.append(this.frame);
  }

  clear(): void {
    this.html = "";
    this.memory = { top: 0, items: [] };
    this.holder.replaceChildren();
  }

  print(): void {
    this.printsNext = Boolean(this.frame?.classList.contains("loading"));
    if (!this.printsNext) this.frame?.contentWindow?.postMessage("print", "*");
  }

  private hear(message: FromSheet): void {
    if ("memory" in message) this.memory = message.memory;
    else if ("address" in message) offerAddress(String(message.address));
    else {
      for (const frame of [...this.holder.children]) if (frame !== this.frame) frame.remove();
      this.frame?.classList.remove("loading");
      if (this.printsNext) this.print();
    }
  }
}
