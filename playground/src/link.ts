// A game as the part of a link after its `#`, which a browser sends to no server.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { Game } from "./protocol.ts";
import { parseGame } from "./shelf.ts";

const MARK = "#game=";
export const MOST_BYTES = 10_000_000;

export const hasLink = () => location.hash.startsWith(MARK);

export function linkTo({ title, files, open }: Game): string {
  const bytes = deflateSync(strToU8(JSON.stringify({ title, files, open })), { level: 9 });
  const code = btoa(strFromU8(bytes, true)).replaceAll("+", "-").replaceAll("/", "_");
  return location.href.split("#")[0] + MARK + code.replaceAll("=", "");
}

/** Throws if the link is damaged, or unpacks to more than a rule file may hold. */
export function linkedGame(): Game {
  const code = location.hash.slice(MARK.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = inflateSync(strToU8(atob(code), true), { out: new Uint8Array(MOST_BYTES) });
  return parseGame(strFromU8(bytes));
}

export function forgetLink(): void {
  if (hasLink()) history.replaceState(null, "", location.href.split("#")[0]);
}
