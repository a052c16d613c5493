// Keeps values in localStorage. Where a browser refuses that, the screen works without it.

export class Memory {
  /** @param {string} game */
  constructor(game) {
    this.prefix = `rules-dsl screen 1 ${game} `;
  }

  /** @template Kept @param {string} key @param {Kept} otherwise @returns {Kept} */
  recall(key, otherwise) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key) ?? "null") ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  /** @param {string} key @param {unknown} value @returns {boolean} whether it was kept */
  keep(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}
