// Plays a rule many times, off the main thread where the browser allows it.

/** @import { Engine, Job, Tally } from "./game.js" */
/** @typedef {(id: number, tally: Tally) => void} Report */

/**
 * Gives the function that takes jobs. A job replaces any of the same id, and they take turns in
 * short slices. This is also the whole program of the worker, so it uses nothing from outside.
 * @type {(engine: Engine, report: Report) => (job: Job) => void}
 */
function sampler(engine, report) {
  const [mostPlays, mostMilliseconds, slice, reportEvery] = [10_000, 2500, 12, 250];
  /** @type {Map<number, { job: Job, tally: Tally, spent: number, reported: number }>} */
  const running = new Map();

  /** @type {(job: Job, tally: Tally) => void} */
  function playOnce(job, tally) {
    tally.plays += 1;
    try {
      const result = engine[job.export](job.inputs);
      job.outputs.forEach((name, at) => {
        const value = JSON.stringify(result[name] ?? null);
        tally.counts[at].set(value, (tally.counts[at].get(value) ?? 0) + 1);
      });
    } catch (error) {
      if (!(error instanceof engine.Refused)) throw error;
      tally.refused += 1;
      tally.refusal = /** @type {Error} */ (error).message;
    }
  }

  function work() {
    for (const [id, run] of running) {
      const { job, tally } = run;
      const start = performance.now();
      do playOnce(job, tally);
      while (tally.plays < mostPlays && performance.now() - start < slice);
      run.spent += performance.now() - start;
      tally.isDone = tally.plays >= mostPlays || run.spent >= mostMilliseconds;
      if (tally.isDone) running.delete(id);
      if (tally.isDone || run.spent - run.reported >= reportEvery) {
        run.reported = run.spent;
        report(id, tally);
      }
    }
    if (running.size) setTimeout(work);
  }

  return (job) => {
    if (!running.size) setTimeout(work);
    const counts = job.outputs.map(() => new Map());
    const tally = { turn: job.turn, plays: 0, refused: 0, refusal: "", counts, isDone: false };
    running.set(job.id, { job, tally, spent: 0, reported: 3 * slice - reportEvery });
  };
}

export class Estimator {
  /** @type {Map<number, { job: Job, listener: (tally: Tally) => void }>} */
  latest = new Map();
  /** @type {((job: Job) => void) | null} */
  send = null;

  /** @param {() => Engine} makeEngine */
  constructor(makeEngine) {
    this.makeEngine = makeEngine;
  }

  /** @param {Job} job @param {(tally: Tally) => void} listener */
  estimate(job, listener) {
    this.latest.set(job.id, { job, listener });
    this.send ??= this.inWorker();
    this.send(job);
  }

  // A report may have been on its way when its job was replaced.
  /** @type {Report} */
  hear = (id, tally) => {
    const asked = this.latest.get(id);
    if (asked?.job.turn === tally.turn) asked.listener(tally);
  };

  /** @returns {(job: Job) => void} */
  inWorker() {
    const program = `const take = (${sampler})((${this.makeEngine})(), (...a) => postMessage(a));
      onmessage = (message) => take(message.data);`;
    try {
      const worker = new Worker(
        URL.createObjectURL(new Blob([program], { type: "text/javascript" })),
      );
      worker.onmessage = ({ data }) => this.hear(data[0], data[1]);
      worker.onerror = () => {
        worker.terminate();
        this.send = sampler(this.makeEngine(), this.hear);
        for (const { job } of this.latest.values()) this.send(job);
      };
      return (job) => worker.postMessage(job);
    } catch {
      return sampler(this.makeEngine(), this.hear);
    }
  }
}
