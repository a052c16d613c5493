// Tells whether the work is saved, and what the compiler is busy with.

import type { Compiler } from "./compiler.ts";
import { byId } from "./dom.ts";
import type { Shelf } from "./shelf.ts";

/** Work that ends sooner than this is not worth a word. */
const NOTICEABLE = 700;
const DOING: Record<string, string> = {
  build: "Building",
  odds: "Working out the odds",
  sweep: "Working out the graph",
  export: "Exporting",
  roll: "Rolling",
  bring: "Reading the table",
};

let timer: ReturnType<typeof setTimeout>;

export function showSaving({ state }: Shelf): void {
  const told = { untouched: "", saved: "Saved in this browser", unsaved: "Not saved" };
  byId("saving").textContent = told[state];
  byId("unsaved").hidden = state !== "unsaved";
}

export function showActivity(checker: Compiler, runner: Compiler): void {
  const busy = [runner, checker].find(
    ({ activity }) => activity && performance.now() - activity.since > NOTICEABLE,
  );
  const isBooting = checker.state === "booting" || runner.state === "booting";
  let doing = isBooting ? "Starting the compiler…" : "";
  if (busy?.activity) {
    const { kind, since, progress } = busy.activity;
    const seconds = Math.round((performance.now() - since) / 1000);
    const done = progress && ` · ${progress}`;
    doing = `${DOING[kind] ?? "Checking"}… ${seconds} s${done}`;
  }
  byId("doing").textContent = doing;
  byId("activity").hidden = !doing;
  byId("stop").hidden = !busy;
  byId("stop").onclick = () => busy?.stop();
  clearTimeout(timer);
  if (checker.activity || runner.activity) timer = setTimeout(showActivity, 250, checker, runner);
}
