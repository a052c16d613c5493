// The frame of the page: where its menus open, and the divider between its panes.

import { byId } from "./dom.ts";

export function placeMenus(): void {
  for (const menu of document.querySelectorAll<HTMLElement>("[popover]")) {
    const opener = document.querySelector(`[popovertarget=${menu.id}]`) as HTMLElement;
    menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
    menu.addEventListener("beforetoggle", () => {
      const { bottom, right } = opener.getBoundingClientRect();
      menu.style.top = `${bottom + 4}px`;
      menu.style.right = `${innerWidth - right}px`;
    });
  }
}

export function wireDivider(): void {
  const divider = byId("divider");
  function divideAt(percent: number): void {
    divider.ariaValueNow = `${Math.round(Math.min(Math.max(percent, 15), 85))}`;
    byId("panes").style.setProperty("--share", `${divider.ariaValueNow}%`);
  }
  divider.onpointerdown = ({ pointerId }) => divider.setPointerCapture(pointerId);
  divider.onpointermove = ({ pointerId, x, y }) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const { top, width, height } = byId("panes").getBoundingClientRect();
    const isStacked = divider.offsetWidth > divider.offsetHeight;
    divideAt(100 * (isStacked ? (y - top) / height : x / width));
  };
  divider.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 }[key];
    if (step) divideAt(Number(divider.ariaValueNow) + step);
  };
}
