// The form of a rule with decisions, which Decide and Real dice ask for.

import { FormView } from "../forms.js";
import { playDeciding } from "./playing.js";
import { decisionView } from "./question.js";

/** @import { Deciding, Decision, Progress, Wanted } from "../game.js" */

export class DecidingView extends FormView {
  otherWays() {
    return [this.way("Decide", false), ...super.otherWays()];
  }

  /** @param {boolean} asks @returns {Progress} */
  opening(asks) {
    return { ...super.opening(asks), deciding: { made: [], asks: true, shares: [] } };
  }

  /** @param {Progress} progress */
  played(progress) {
    if (!progress.deciding) return super.played(progress);
    return playDeciding(this.screen, this.form, this.inputs.named(), progress, progress.deciding);
  }

  /** @param {Wanted | Decision} wanted @param {Progress} now @param {(() => void) | null} back */
  question(wanted, now, back) {
    const { deciding } = now;
    if ("need" in wanted || !deciding) return super.question(wanted, now, back);
    // A refusal leaves the question standing, so that a forbidden option does not lose the game.
    /** @type {(changes: Partial<Deciding>) => string} */
    const attempt = (changes) => {
      const progress = { ...now, deciding: { ...deciding, ...changes }, before: now };
      const next = this.played(progress);
      const refusal = "refusal" in next ? next.refusal : "";
      if (!refusal) this.run(progress, next);
      return refusal;
    };
    return decisionView(wanted, {
      answer: (answer) => attempt({ made: [...deciding.made, { name: wanted.name, answer }] }),
      restAsUsual: () => attempt({ asks: false }),
      back,
      cancel: () => this.cancel(),
    });
  }
}
