// One game as a Yjs document, so that the changes of several tabs merge and none overwrites another.
//
// `about` is a map. `files` maps an id to a map with the file's name, its text and when it was
// binned. Deleting only sets that time, so a key that is typed elsewhere meanwhile is kept too.

import { simpleDiffString } from "lib0/diff";
import * as Y from "yjs";
import type { Files } from "../protocol.ts";
import { Chronicle } from "./chronicle.ts";
import { type Edit, editsBetween } from "./edits.ts";
import {
  type About,
  areSame,
  type Card,
  type Contents,
  type FileCopy,
  freeFileName,
  type GameFile,
  newId,
  type Touch,
  textsOf,
  type Version,
} from "./plain.ts";

/** A Yjs update, with the version from just before it if that is to be kept. */
export interface Change {
  game: string;
  update: Uint8Array;
  touch: Touch;
  version?: Version;
}

/** The origin of a transaction that undo takes back. With a `why`, it keeps a version. */
class Step {
  constructor(readonly why: string) {}
}

const MERGED = "merged";
const PURGED = "purged";

/** Has the keys of a `GameFile`, with a `Y.Text` for its text, and its `place` among the tabs. */
type FileMap = Y.Map<unknown>;

function fileMap({ id, text, ...marks }: GameFile, place: number): FileMap {
  return new Y.Map(Object.entries({ ...marks, text: new Y.Text(text), place }));
}

const placeOf = (map: FileMap) => map.get("place") as number;
const outsideBin = (files: GameFile[]) => files.filter((file) => !file.binned);

/** The same contents give the same update, so two tabs that both migrate a game agree. */
export function firstUpdate({ about, files }: Contents): Uint8Array {
  const doc = new Y.Doc();
  doc.clientID = 0;
  for (const [key, value] of Object.entries(about)) doc.getMap("about").set(key, value);
  for (const [place, file] of files.entries())
    doc.getMap("files").set(file.id, fileMap(file, place));
  return Y.encodeStateAsUpdate(doc);
}

export class Game {
  /** A game is not stored until it is changed. */
  isKept = false;
  touch: Touch = { time: 0, file: "", line: "" };
  /** In the order of their tabs, with those in the bin. */
  files: GameFile[] = [];
  private readonly doc = new Y.Doc();
  private readonly maps = this.doc.getMap<FileMap>("files");
  private readonly undos = new Map<string, Y.UndoManager>();
  private readonly chronicle = new Chronicle();

  constructor(
    readonly id: string,
    private readonly changed: (change: Change) => void,
  ) {
    this.doc.on("update", (update, origin, _, transaction) => {
      const before = this.files;
      this.files = this.read(transaction);
      const edits = origin === MERGED || origin === PURGED ? [] : editsBetween(before, this.files);
      if (!edits.length && !areSame(outsideBin(before), this.live)) this.chronicle.interrupt();
      if (origin !== MERGED) this.tell(update, before, edits, origin);
    });
  }

  get about(): About {
    return this.doc.getMap("about").toJSON() as About;
  }

  get live(): GameFile[] {
    return outsideBin(this.files);
  }

  get card(): Card {
    const files = this.files.map(({ text, ...rest }) => ({ ...rest, isEmpty: !text }));
    return { id: this.id, about: this.about, files, touch: this.touch };
  }

  get state(): Uint8Array {
    return Y.encodeStateAsUpdate(this.doc);
  }

  file(id: string): GameFile | undefined {
    return this.files.find((file) => file.id === id);
  }

  /** The open file counts even if another tab has just put it in the bin. */
  toCompile(open: GameFile): Files {
    return { files: textsOf([...this.live, open]), open: open.name };
  }

  sharedText(id: string): Y.Text {
    return this.maps.get(id)?.get("text") as Y.Text;
  }

  /** It takes back only what this tab did. */
  undoOf(id: string): Y.UndoManager {
    const trackedOrigins = new Set([Step]);
    const undo = this.undos.get(id) ?? new Y.UndoManager(this.sharedText(id), { trackedOrigins });
    this.undos.set(id, undo);
    return undo;
  }

  merge(update: Uint8Array, touch: Touch): void {
    if (touch.time >= this.touch.time) this.touch = touch;
    Y.applyUpdate(this.doc, update, MERGED);
  }

  /** Has it stored, though it is not changed. */
  keep(): void {
    this.changed({ game: this.id, update: this.state, touch: this.touch });
  }

  keepVersion(version: Version): void {
    const update = Y.encodeStateAsUpdate(new Y.Doc());
    this.changed({ game: this.id, update, touch: this.touch, version });
  }

  describe(about: Partial<About>): void {
    this.doc.transact(() => {
      for (const [key, value] of Object.entries(about)) this.doc.getMap("about").set(key, value);
    });
  }

  add(name: string, text: string): string {
    const file = { id: newId(), name, text, binned: 0, isSettled: false, formerNames: [] };
    this.maps.set(file.id, fileMap(file, Math.max(0, ...[...this.maps.values()].map(placeOf)) + 1));
    return file.id;
  }

  mark(id: string, marks: Partial<Omit<GameFile, "id" | "text">>): void {
    this.doc.transact(() => {
      for (const [key, value] of Object.entries(marks)) this.maps.get(id)?.set(key, value);
    });
  }

  /** Takes the game out of the bin, and this file too, under another name if its own is taken. */
  recover(id = ""): void {
    const file = this.file(id);
    const taken = this.live.map(({ name }) => name);
    this.doc.transact(() => {
      if (this.about.binned) this.describe({ binned: 0 });
      if (file?.binned) this.mark(id, { binned: 0, name: freeFileName(file.name, taken) });
    });
  }

  /** It only empties the file, which a tab may still be typing in. */
  purge(id: string): void {
    if (this.file(id)?.binned) this.doc.transact(() => this.write(id, ""), PURGED);
  }

  /** What `work` does to a file's text is one step for its undo. `why` follows "before". */
  step<T>(why: string, work: () => T): T {
    const undos = this.live.map(({ id }) => this.undoOf(id));
    for (const undo of undos) undo.stopCapturing();
    const result = this.doc.transact(work, new Step(why));
    for (const undo of undos) undo.stopCapturing();
    return result;
  }

  edit(id: string, from: number, to: number, insert: string): void {
    const shared = this.sharedText(id);
    this.doc.transact(() => {
      shared.delete(from, to - from);
      shared.insert(from, insert);
    });
  }

  /** Gives files new texts by name, and adds those that it lacks. */
  overwrite(texts: Files["files"], why: string): void {
    this.step(why, () => {
      for (const [name, text] of Object.entries(texts)) {
        const file = this.live.find((each) => each.name === name);
        if (file) this.write(file.id, text);
        else this.add(name, text);
      }
    });
  }

  /** Files that the version lacks go to the bin. */
  restore(files: FileCopy[]): void {
    this.step("an earlier version was restored", () => {
      for (const { id } of this.live) {
        if (!files.some((file) => file.id === id)) this.mark(id, { binned: Date.now() });
      }
      for (const { id, name, text } of files) {
        const now = this.file(id);
        // What lies in the bin is in no version, and so must not be written over.
        if (!now || (now.binned && now.text !== text)) this.add(name, text);
        else {
          this.mark(id, { name, binned: 0 });
          this.write(id, text);
        }
      }
    });
  }

  private write(id: string, text: string): void {
    const { index, remove, insert } = simpleDiffString(this.sharedText(id).toString(), text);
    this.edit(id, index, index + remove, insert);
  }

  /** Two tabs may give one name to two files at once. The later file then gets a number. */
  private read({ changed }: Y.Transaction): GameFile[] {
    const maps = [...this.maps].sort(
      ([id, map], [otherId, other]) => placeOf(map) - placeOf(other) || (id < otherId ? -1 : 1),
    );
    const taken: string[] = [];
    return maps.map(([id, map]) => {
      const [shared, known] = [map.get("text") as Y.Text, this.file(id)];
      const text = known && !changed.has(shared as never) ? known.text : shared.toString();
      const binned = map.get("binned") as number;
      const name = freeFileName(map.get("name") as string, binned ? [] : taken);
      if (!binned) taken.push(name);
      const isSettled = map.get("isSettled") as boolean;
      return { id, name, text, binned, isSettled, formerNames: map.get("formerNames") as string[] };
    });
  }

  private tell(update: Uint8Array, before: GameFile[], edits: Edit[], origin: unknown): void {
    const why = origin instanceof Step ? origin.why : "";
    const isTyped = origin !== null && !(origin instanceof Step);
    this.touch = { ...this.touch, time: Date.now() };
    for (const { id, line } of isTyped ? edits : []) {
      this.touch = { ...this.touch, file: id, line: line || this.touch.line };
    }
    const files = before.filter((file) => !file.binned || edits.some(({ id }) => id === file.id));
    this.changed({
      game: this.id,
      update: this.isKept ? update : this.state,
      touch: this.touch,
      version: this.chronicle.versionBefore(files, edits, why),
    });
  }
}
