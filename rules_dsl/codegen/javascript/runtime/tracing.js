// How the engine of a tracing plan reports its steps.

/** @typedef {(event: number, ...operands: any[]) => void} Listener */

/** @type {Listener | null} */
export let _listener = null;

// From now on, the listener gets the number of each event and its operands. Null ends that.
/** @type {(listener: Listener | null) => void} */
export function _listen(listener) {
  _listener = listener;
}

/** @type {<T>(event: number, first: T, ...rest: unknown[]) => T} */
export function _trace(event, first, ...rest) {
  _listener?.(event, first, ...rest);
  return first;
}
