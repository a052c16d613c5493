// Packs the steps of a roll for the store. A long fight has thousands of lines, much alike.

/** @import { Line } from "../game.js" */

/** @type {(data: BlobPart, through: GenericTransformStream) => Response} */
function piped(data, through) {
  return new Response(new Blob([data]).stream().pipeThrough(through));
}

/** @type {(lines: Line[]) => Promise<string>} */
export async function packed(lines) {
  const bytes = await piped(JSON.stringify(lines), new CompressionStream("gzip")).arrayBuffer();
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

/** @type {(kept: Line[] | string) => Promise<Line[]>} */
export async function unpacked(kept) {
  if (typeof kept !== "string") return kept;
  const bytes = Uint8Array.from(atob(kept), (letter) => letter.charCodeAt(0));
  return piped(bytes, new DecompressionStream("gzip")).json();
}
