// The CodeMirror editor. All that it knows of the language, it asks of the compiler.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { indentService } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import {
  EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Transaction,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  type Tooltip,
} from "@codemirror/view";
import { simpleDiffString } from "lib0/diff";
import { yCollab, ySyncAnnotation, yUndoManagerKeymap } from "y-codemirror.next";
import type * as Y from "yjs";
import { type Compiler, orNothing } from "./compiler.ts";
import { prose } from "./dom.ts";
import type { Colours, Files, Place } from "./protocol.ts";

export interface Owner {
  checker: Compiler;
  openers: string[];
  files(): Files;
  typed(): void;
  undone: () => void;
  pasted(from: number, to: number): void;
  goTo(place: Place): void;
}

const setColours = StateEffect.define<Colours>();

/** Until new colours come, the old ones move with the text. */
const colouring = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const colours = effects.find((effect) => effect.is(setColours))?.value as Colours | undefined;
    if (!colours) return marks.map(changes);
    return Decoration.set(
      colours.map(([from, to, classes]) => Decoration.mark({ class: classes }).range(from, to)),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

const unbroken = Decoration.line({ class: "row" });

/** Long lines wrap, but a table whose rows wrap cannot be read. */
const wholeRows = EditorView.decorations.of(({ viewport, state }) => {
  const rows = [];
  let start = viewport.from;
  for (const line of state.doc.slice(viewport.from, viewport.to).iterLines()) {
    if (line.trimStart().startsWith("|")) rows.push(unbroken.range(start));
    start += line.length + 1;
  }
  return Decoration.set(rows);
});

/** Enter indents below what opens a block, and after an empty line goes back to the margin. */
const indentation = (openers: string[]) =>
  indentService.of((context, at) => {
    const { text } = context.lineAt(at, -1);
    if (!text.trim()) return 0;
    const opens = /^[^#>|]*: *$/.test(text) || openers.some((start) => text.startsWith(start));
    return context.lineIndent(at, -1) + (opens ? context.unit : 0);
  });

const isOwn = (change: Transaction) => change.docChanged && !change.annotation(ySyncAnnotation);

/** Keys in a row are one step for undo. A paste, a fix or a tidying is a step by itself. */
const isStep = (change: Transaction) =>
  isOwn(change) && !change.isUserEvent("input.type") && !change.isUserEvent("delete");

export class Editor {
  private readonly view: EditorView;
  /** Each file keeps its own cursor and colours. */
  private readonly states = new WeakMap<Y.Text, EditorState>();
  private shown: { text: Y.Text; undo: Y.UndoManager } | undefined;

  constructor(
    parent: HTMLElement,
    private readonly owner: Owner,
  ) {
    const dispatchTransactions = (changes: readonly Transaction[]) => {
      const undo = changes.some(isStep) ? this.shown?.undo : undefined;
      undo?.stopCapturing();
      this.view.update(changes);
      undo?.stopCapturing();
    };
    this.view = new EditorView({ parent, dispatchTransactions });
  }

  /** From here on, the editor and the shared text follow each other. */
  show(text: Y.Text, undo: Y.UndoManager): void {
    if (text === this.shown?.text) return;
    if (this.shown) this.states.set(this.shown.text, this.view.state);
    this.shown = { text, undo };
    undo.on("stack-item-popped", this.owner.undone);
    const [left, doc] = [this.states.get(text), text.toString()];
    const anchor = Math.min(left?.selection.main.head ?? 0, doc.length);
    const extensions = () => [yCollab(text, null, { undoManager: undo }), this.extensions()];
    this.view.setState(
      left?.doc.toString() === doc
        ? left
        : EditorState.create({ doc, selection: { anchor }, extensions: extensions() }),
    );
    this.view.dispatch({ scrollIntoView: true });
  }

  colour(colours: Colours): void {
    this.view.dispatch({ effects: setColours.of(colours) });
  }

  mark(diagnostics: Diagnostic[]): void {
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  select({ from, to }: Place): void {
    const end = this.view.state.doc.length;
    const selection = { anchor: Math.min(from, end), head: Math.min(to, end) };
    const effects = EditorView.scrollIntoView(selection.anchor, { y: "center" });
    this.view.dispatch({ selection, effects });
    this.focus();
  }

  /** One step, after which the cursor is behind the last edit. */
  replace(...edits: { from: number; to: number; insert: string }[]): void {
    const changes = this.view.state.changes(edits);
    const selection = { anchor: changes.mapPos(edits.at(-1)?.to ?? 0, 1) };
    this.view.dispatch({ changes, selection, scrollIntoView: true });
    this.focus();
  }

  /** The cursor keeps its line. */
  rewrite(text: string): void {
    const { doc, selection } = this.view.state;
    const lines = text.split("\n").slice(0, doc.lineAt(selection.main.head).number);
    const { index, remove, insert } = simpleDiffString(doc.toString(), text);
    const changes = { from: index, to: index + remove, insert };
    this.view.dispatch({ changes, selection: { anchor: lines.join("\n").length } });
  }

  pasteAtEnd(text: string): void {
    const from = this.view.state.doc.length;
    const changes = { from, insert: `\n${text}` };
    this.view.dispatch({
      changes,
      selection: { anchor: from + 1 },
      scrollIntoView: true,
      userEvent: "input.paste",
    });
    this.focus();
  }

  undo(): void {
    this.shown?.undo.undo();
  }

  focus(): void {
    this.view.focus();
  }

  private extensions(): Extension {
    return [
      lineNumbers(),
      lintGutter(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      drawSelection(),
      search({ top: true }),
      colouring,
      wholeRows,
      indentation(this.owner.openers),
      EditorView.lineWrapping,
      // The list of mistakes opens from below, and must not cover the line that is being typed.
      EditorView.scrollMargins.of((view) => ({ bottom: view.dom.clientHeight / 4 })),
      EditorView.contentAttributes.of({ "aria-label": "Rules", class: "rules", tabindex: "0" }),
      autocompletion({ override: [(context) => this.complete(context)], icons: false }),
      hoverTooltip((_, at) => this.hover(at)),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "F12", run: () => Boolean(this.goToDefinition()) },
        ...defaultKeymap,
        ...yUndoManagerKeymap,
        ...searchKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      // A dropped file is for the page to open or import, and not for the editor to insert.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ transactions, changes }) => {
        if (!transactions.some(isOwn)) return;
        this.owner.typed();
        if (transactions.some((t) => t.isUserEvent("input.paste") || t.isUserEvent("input.drop"))) {
          changes.iterChanges((_from, _to, from, to) => this.owner.pasted(from, to));
        }
      }),
    ];
  }

  private async complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.{]$/u)) return null;
    // The next key starts a new request, and does not wait for this one.
    context.addEventListener("abort", () => {}, { onDocChange: true });
    const { checker, files } = this.owner;
    const found = await orNothing(checker.ask("complete", files(), { at: context.pos }));
    if (!found) return null;
    // A word that is complete offers nothing, so that Enter after it starts a line.
    const typed = context.state.sliceDoc(found.from, found.to);
    if (!context.explicit && found.offers.some(({ text }) => text.trim() === typed)) return null;
    const options = found.offers.map(({ text, detail, html }, at) => ({
      label: text.trim(),
      apply: text,
      detail,
      boost: -at / 3,
      info: html ? () => prose(html) : undefined,
    }));
    return { from: found.from, options };
  }

  private async hover(at: number): Promise<Tooltip | null> {
    const found = await orNothing(this.owner.checker.ask("hover", this.owner.files(), { at }));
    return found && { pos: found.from, end: found.to, create: () => ({ dom: prose(found.html) }) };
  }

  private async goToDefinition(): Promise<void> {
    const at = this.view.state.selection.main.head;
    const found = await orNothing(this.owner.checker.ask("definition", this.owner.files(), { at }));
    if (found) this.owner.goTo(found);
  }
}
