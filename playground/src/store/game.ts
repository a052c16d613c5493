// One game as a Yjs document, so that the changes of several tabs merge and none overwrites another.
//
// `about` is a map. `files` maps an id to a map with the file's name, its text and when it was
// binned. Deleting only sets that time, so a key that is typed elsewhere meanwhile is kept too.

import { simpleDiffString } from "lib0/diff";
import * as Y from "yjs";
import type { Files } from "../protocol.ts";
import { Chronicle } from "./chronicle.ts";
import {
  type About,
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

/** The origin of a transaction that a file's undo takes back, and that keeps a version. */
class Overwriting {
  constructor(readonly why: string) {}
}

const MERGED = "merged";
const LONGEST_LINE = 80;

type FileMap = Y.Map<string | number | boolean | Y.Text>;

function fileMap({ name, text, binned, isSettled }: Omit<GameFile, "id">, place: number): FileMap {
  return new Y.Map(Object.entries({ name, text: new Y.Text(text), binned, isSettled, place }));
}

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
      if (origin === MERGED) this.chronicle.interrupt();
      else this.tell(update, before, origin);
    });
  }

  get about(): About {
    return this.doc.getMap("about").toJSON() as About;
  }

  get live(): GameFile[] {
    return this.files.filter((file) => !file.binned);
  }

  get card(): Card {
    const files = this.files.map(({ text, ...rest }) => rest);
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
    const trackedOrigins = new Set([Overwriting]);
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

  /** All that `work` changes is stored together, or not at all. */
  together<T>(work: () => T): T {
    return this.doc.transact(work);
  }

  describe(about: Partial<About>): void {
    this.together(() => {
      for (const [key, value] of Object.entries(about)) this.doc.getMap("about").set(key, value);
    });
  }

  add(name: string, text: string, id = newId()): string {
    const places = [...this.maps.values()].map((map) => map.get("place") as number);
    const file = { name, text, binned: 0, isSettled: false };
    this.maps.set(id, fileMap(file, Math.max(0, ...places) + 1));
    return id;
  }

  mark(id: string, marks: Partial<Omit<GameFile, "id" | "text">>): void {
    this.together(() => {
      for (const [key, value] of Object.entries(marks)) this.maps.get(id)?.set(key, value);
    });
  }

  /** Takes the game out of the bin, and this file too, under another name if its own is taken. */
  recover(id = ""): void {
    const file = this.file(id);
    const taken = this.live.map(({ name }) => name);
    this.together(() => {
      if (this.about.binned) this.describe({ binned: 0 });
      if (file?.binned) this.mark(id, { binned: 0, name: freeFileName(file.name, taken) });
    });
  }

  purge(id: string): void {
    if (this.file(id)?.binned) this.maps.delete(id);
  }

  /** An edit that undo leaves alone. */
  edit(id: string, from: number, to: number, insert: string): void {
    const shared = this.sharedText(id);
    this.together(() => {
      shared.delete(from, to - from);
      shared.insert(from, insert);
    });
  }

  /** Gives files new texts by name, and adds those that it lacks. `why` follows "Before". */
  overwrite(texts: Files["files"], why: string): void {
    this.overwriting(why, () => {
      for (const [name, text] of Object.entries(texts)) {
        const file = this.live.find((each) => each.name === name);
        if (file) this.write(file.id, text);
        else this.add(name, text);
      }
    });
  }

  /** Files that the version lacks go to the bin. */
  restore(files: FileCopy[]): void {
    this.overwriting("an earlier version was restored", () => {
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

  private overwriting(why: string, work: () => void): void {
    const undos = this.live.map(({ id }) => this.undoOf(id));
    for (const undo of undos) undo.stopCapturing();
    this.doc.transact(work, new Overwriting(why));
    for (const undo of undos) undo.stopCapturing();
  }

  /** Two tabs may give one name to two files at once. The later file then gets a number. */
  private read({ changed }: Y.Transaction): GameFile[] {
    const placeOf = (map: FileMap) => map.get("place") as number;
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
      return { id, name, text, binned, isSettled: map.get("isSettled") as boolean };
    });
  }

  private tell(update: Uint8Array, before: GameFile[], origin: unknown): void {
    const why = origin instanceof Overwriting ? origin.why : "";
    const edits = before.flatMap(({ id, text }) => {
      const now = this.file(id)?.text ?? text;
      return now === text ? [] : [{ id, now, ...simpleDiffString(text, now) }];
    });
    this.touch = { ...this.touch, time: Date.now() };
    // Without an origin, the page has changed a line that names a file.
    for (const { id, now, index, insert } of origin ? edits : []) {
      const line = lineAt(now, index + insert.trimEnd().length);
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

function lineAt(text: string, at: number): string {
  const start = text.lastIndexOf("\n", at - 1) + 1;
  return (text.slice(start, start + LONGEST_LINE).split("\n")[0] ?? "").trim().toWellFormed();
}
