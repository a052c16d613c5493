// Tells what the compiler is busy with, and what waits for that.

import type { Compiler } from "./compiler.ts";
import { byId, listed } from "./dom.ts";

/** Work that ends sooner than this is not worth a word. */
const NOTICEABLE = 700;
const DOING: Record<string, string> = {
  build: "Building",
  odds: "Working out the odds",
  bestPlay: "Working out best play",
  strategy: "Working out a strategy",
  sweep: "Working out the graph",
  graph: "Working out the graph",
  chart: "Working out a chart",
  levers: "Trying each figure",
  whatIf: "Working out the odds",
  export: "Exporting",
  exportName: "Exporting",
  dice: "Working out the dice",
  diceCsv: "Writing the CSV",
  roll: "Rolling",
  bring: "Reading the table",
  buildAll: "Building every file",
};
const AWAITED: Record<string, string> = {
  build: "the sheet",
  odds: "the odds",
  bestPlay: "best play",
  strategy: "a strategy",
  sweep: "the graph",
  graph: "the graph",
  chart: "a chart",
  levers: "the levers",
  whatIf: "the pinned answer",
  keep: "what you keep",
  export: "the export",
  exportName: "the export",
  dice: "the dice",
  diceCsv: "the CSV",
  roll: "your roll",
  bring: "the import",
  buildAll: "the zip",
  check: "the check",
};

let timer: ReturnType<typeof setTimeout>;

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
  const awaited = new Set(busy?.queued.flatMap((kind) => AWAITED[kind] ?? []));
  const names = listed(awaited);
  byId("waiting").textContent = names && `Waiting until this is done or stopped: ${names}.`;
  byId("doing").textContent = doing;
  byId("activity").hidden = !doing;
  byId("stop").hidden = !busy;
  byId("stop").onclick = () => busy?.stop();
  clearTimeout(timer);
  if (checker.activity || runner.activity) timer = setTimeout(showActivity, 250, checker, runner);
}
