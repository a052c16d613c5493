// The median time of one run of each contender, in processor time. They take turns.

const TURN = 0.05;
const ROUNDS = 21;

const seconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

/** @param {() => unknown} run */
async function turn(run) {
  const begun = seconds();
  let runs = 0;
  for (; !runs || seconds() - begun < TURN; runs++) await run();
  return (seconds() - begun) / runs;
}

/** @type {(contenders: Record<string, () => unknown>, calls: number) => Promise<object>} */
export async function medians(contenders, calls) {
  const names = Object.keys(contenders);
  /** @type {number[][]} */
  const times = names.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [n, name] of names.entries()) times[n].push((await turn(contenders[name])) / calls);
  }
  return Object.fromEntries(
    names.map((name, n) => [name, times[n].sort((a, b) => a - b)[ROUNDS >> 1]]),
  );
}

/** @param {string} source */
export function addressOf(source) {
  return `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`;
}
