// Follows a pasted text through later edits, this tab's and others'.

import * as Y from "yjs";

const BLANK_LINE = /\n[ \t]*\n/;

export class Stretch {
  /** The outer marks hold on to the neighbours, and the inner ones to the text itself. */
  private readonly marks: Y.RelativePosition[];

  constructor(
    private readonly shared: Y.Text,
    from: number,
    to: number,
  ) {
    const text = shared.toString().slice(from, to);
    const [first, last] = [to - text.trimStart().length, from + text.trimEnd().length];
    const mark = (at: number, side: number) =>
      Y.createRelativePositionFromTypeIndex(shared, at, side);
    this.marks = [mark(from, -1), mark(first, 0), mark(last, -1), mark(to, 0)];
  }

  /** What has been typed at either end belongs to it, up to a blank line. */
  get now(): { from: number; to: number; text: string } {
    const whole = this.shared.toString();
    const [start = 0, first = 0, last = 0, end = 0] = this.marks
      .map((mark) => Y.createAbsolutePositionFromRelativePosition(mark, this.shared.doc as Y.Doc))
      .map((place) => place?.index ?? 0)
      .sort((one, other) => one - other);
    const [lead, tail] = [whole.slice(start, first), whole.slice(last, end)];
    if (first === last) return { from: first, to: first, text: "" };
    const from = first - (lead.split(BLANK_LINE).at(-1) ?? "").length;
    const to = last + (tail.split(BLANK_LINE)[0] ?? "").length;
    // The line ends around it stay, so that its neighbours are not joined when it goes.
    const { 0: blank = "" } = /^\s*\n/.exec(whole.slice(from, to)) ?? {};
    const text = whole.slice(from + blank.length, to).replace(/\n\s*$/, "");
    return { from: from + blank.length, to: from + blank.length + text.length, text };
  }
}
