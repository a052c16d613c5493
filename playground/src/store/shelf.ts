// All the games of this browser, kept in step with the database and with other tabs.
//
// A change goes at once to the journal and to the other tabs, and soon after to the database.
// Every way in is a merge, so it does no harm if a change arrives twice, late or out of order.

import { eraseGame, readGames, readVersions, type Stored, writeGame } from "./database.ts";
import { type Change, firstUpdate, Game } from "./game.ts";
import { changeOf, type Entry, entryOf, eraseEntry, readEntries, writeEntry } from "./journal.ts";
import { attempt, type Card, type Contents, freeGameName, newId, type Version } from "./plain.ts";

/** A change that the database does not have yet. If it is `atRisk`, nor does the journal. */
interface Unsaved {
  entry: Entry;
  change: Change;
  atRisk: boolean;
}

export type Saving = "untouched" | "saving" | "saved" | "refused";

/** A crash loses the journal's last moments. But the saving of a large game must not slow the keys. */
const SHORTEST_PAUSE = 100;
const PAUSE_PER_MILLISECOND_OF_WORK = 30;

export class Shelf {
  private readonly stored = new Map<string, Stored>();
  /** A game is read only when it is opened or changes. */
  private readonly games = new Map<string, Game>();
  private readonly unsaved = new Map<string, Unsaved>();
  private readonly refused = new Set<string>();
  private readonly listeners = new Set<() => void>();
  private readonly otherTabs = new BroadcastChannel("rules-dsl");
  private isTelling = false;
  private writing = Promise.resolve();
  private pause = SHORTEST_PAUSE;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Whether the database answered when it was last read. If not, games may be missing. */
  isWhole = true;

  constructor() {
    this.otherTabs.onmessage = ({ data }: MessageEvent<Entry | { purged: string }>) => {
      if ("purged" in data) this.drop(data.purged);
      else this.take(data);
    };
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.save() : this.catchUp(),
    );
    addEventListener("beforeunload", (event) => {
      if ([...this.unsaved.values()].some(({ atRisk }) => atRisk)) event.preventDefault();
    });
  }

  /** The latest first, with those in the bin. */
  get cards(): Card[] {
    const read = [...this.games.values()].filter((game) => game.isKept).map((game) => game.card);
    const unread = [...this.stored.values()].filter(({ id }) => !this.games.has(id));
    return [...read, ...unread.map(({ state, ...card }) => card)]
      .filter(({ files }) => files.length)
      .sort((one, other) => other.touch.time - one.touch.time);
  }

  get isRefused(): boolean {
    return this.refused.size > 0;
  }

  savingOf({ id, isKept }: Game): Saving {
    if (!isKept) return "untouched";
    if (this.refused.has(id)) return "refused";
    return this.unsavedOf(id).some(({ atRisk }) => atRisk) ? "saving" : "saved";
  }

  /** Listeners hear of a change once the editor has finished with it. Gives a way to stop. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Reads what other tabs have left, or wrote while this one slept. */
  async catchUp(): Promise<void> {
    // The journal first: an entry leaves it only after it is in the database.
    const entries = readEntries();
    const records = await readGames().catch(() => undefined);
    this.isWhole = Boolean(records);
    for (const record of records ?? []) {
      this.stored.set(record.id, record);
      this.games.get(record.id)?.merge(record.state, record.touch);
    }
    for (const entry of entries) this.take(entry);
    this.tell();
  }

  find(id: string): Game | undefined {
    const game = this.games.has(id) || this.stored.has(id) ? this.game(id) : undefined;
    return game?.isKept && game.files.length ? game : undefined;
  }

  /** A new game, which can overwrite no other. */
  begin(contents: Contents): Game {
    const game = this.game(newId());
    game.merge(firstUpdate(contents), contents.touch);
    return game;
  }

  /** The latest first. */
  async versionsOf(id: string): Promise<Version[]> {
    const waiting = this.unsavedOf(id).flatMap(({ change }) => change.version ?? []);
    const all = [...(await readVersions(id).catch(() => [])), ...waiting];
    const each = new Map(all.map((version) => [version.id, version]));
    return [...each.values()].sort((one, other) => other.time - one.time);
  }

  /** Deletes a game for good, unless it has left the bin meanwhile. */
  async purge(id: string): Promise<void> {
    await this.catchUp();
    await this.save();
    if (!this.find(id)?.about.binned) return;
    await eraseGame(id);
    this.drop(id);
    this.otherTabs.postMessage({ purged: id });
    await this.save(); // there may be room now for what was refused
  }

  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.writing = this.writing.then(async () => {
      const ids = new Set([...this.unsaved.values()].map(({ change }) => change.game));
      for (const id of ids) await this.write(this.game(id));
      this.tell();
    });
    return this.writing;
  }

  private game(id: string): Game {
    const known = this.games.get(id);
    if (known) return known;
    const game: Game = new Game(id, (change) => this.record(game, change));
    const record = this.stored.get(id);
    if (record) game.merge(record.state, record.touch);
    game.isKept = Boolean(record);
    this.games.set(id, game);
    return game;
  }

  private unsavedOf(id: string): Unsaved[] {
    return [...this.unsaved.values()].filter(({ change }) => change.game === id);
  }

  /** A change that this tab has made. */
  private record(game: Game, change: Change): void {
    const entry = entryOf(change);
    // After a gap, the journal could hold a deletion without the version from before it.
    const atRisk = this.unsavedOf(game.id).some((each) => each.atRisk) || !writeEntry(entry);
    const isNew = !game.isKept;
    game.isKept = true;
    this.hold({ entry, change, atRisk });
    this.otherTabs.postMessage(entry);
    if (isNew) this.tellApart(game);
    if (isNew || atRisk) this.save();
  }

  private tellApart(game: Game): void {
    const { name, isNamed } = game.about;
    const taken = this.cards.filter(({ id }) => id !== game.id).map(({ about }) => about.name);
    if (isNamed && taken.includes(name)) game.describe({ name: freeGameName(name, taken) });
  }

  /** A change from another tab, which may close before it has saved. A damaged one stays as it is. */
  private take(entry: Entry): void {
    if (this.unsaved.get(entry.key)?.entry.json === entry.json) return;
    attempt(() => {
      const change = changeOf(entry);
      const game = this.game(change.game);
      game.merge(change.update, change.touch);
      game.isKept = true;
      this.hold({ entry, change, atRisk: false });
    });
  }

  private hold(unsaved: Unsaved): void {
    this.unsaved.set(unsaved.entry.key, unsaved);
    this.timer ??= setTimeout(() => this.save(), this.pause);
    this.tell();
  }

  private async write(game: Game): Promise<void> {
    let written: Unsaved[] = [];
    try {
      await writeGame(game.id, (record) => {
        const start = performance.now();
        if (record) game.merge(record.state, record.touch);
        const { card, state } = game;
        const work = performance.now() - start;
        this.pause = Math.max(SHORTEST_PAUSE, PAUSE_PER_MILLISECOND_OF_WORK * work);
        written = this.unsavedOf(game.id);
        const versions = written.flatMap(({ change }) => change.version ?? []);
        return { game: { ...card, state }, versions };
      });
    } catch {
      this.refused.add(game.id);
      return;
    }
    this.refused.delete(game.id);
    this.release(written);
  }

  private release(written: Unsaved[]): void {
    for (const { entry } of written) {
      this.unsaved.delete(entry.key);
      eraseEntry(entry);
    }
  }

  /** A tab that still has the game open stores all of it again at its next key. */
  private drop(id: string): void {
    const game = this.games.get(id);
    if (game) game.isKept = false;
    this.release(this.unsavedOf(id));
    this.stored.delete(id);
    this.refused.delete(id);
    this.tell();
  }

  private tell(): void {
    if (this.isTelling) return;
    this.isTelling = true;
    queueMicrotask(() => {
      this.isTelling = false;
      for (const listener of this.listeners) listener();
    });
  }
}
