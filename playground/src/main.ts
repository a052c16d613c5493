// The page's first code. It holds all the rest back until the browser has answered once.
//
// In a page from file://, Chromium may give a script that asks too early an empty localStorage
// that stores nothing, and does not say so. Yjs asks as soon as it is imported.

import { openDatabase } from "./store/database.ts";

document.getElementById("no-script")?.remove();
// Until the store is read, there is no game for a key or a click to go to.
document.body.inert = true;
Promise.allSettled([openDatabase()]).then(async () => (await import("./start.ts")).start());
