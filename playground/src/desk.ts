// The game and the file that this tab has open. Other tabs have their own.

import { rootOf } from "./links.ts";
import type { Bundle, Files } from "./protocol.ts";
import { forgetLink } from "./sharing.ts";
import type { Game } from "./store/game.ts";
import { areSame, attempt, type Contents, contentsOf, type GameFile } from "./store/plain.ts";
import type { Shelf } from "./store/shelf.ts";

const SEAT = "rules-dsl/seat";

/** What a reload comes back to. A game that is not stored yet is here whole. */
interface Seat {
  game: string;
  file: string;
  untouched?: Contents;
}

export class Desk {
  game: Game;
  /** Another game or file is open, or any game has changed, here or in another tab. */
  onChange = () => {};
  private fileId = "";
  /** The copy of the game in the page's address, which is true of it until it is changed. */
  private linked: Game | undefined;
  private remembered = "";

  /** Opens the `linked` game, or what this tab had open, or else the game that was changed last. */
  constructor(
    readonly shelf: Shelf,
    private readonly starter: Bundle,
    linked: Contents | undefined,
  ) {
    const seat: Seat | null | undefined = attempt(() =>
      JSON.parse(sessionStorage.getItem(SEAT) ?? "null"),
    );
    const isSeated = !linked || areSame(linked.files, seat?.untouched?.files ?? []);
    const fresh = linked ?? seat?.untouched;
    const own = (!linked && seat && shelf.find(seat.game)) || (fresh && shelf.begin(fresh));
    this.game = own ?? this.latest();
    if (linked) this.linked = this.game;
    this.turnTo(own && isSeated && seat ? seat.file : this.liveFileOf(this.game));
    shelf.listen(() => this.turnTo(this.fileId));
  }

  /** It stays open if another tab puts it in the bin, so that no key lands in the wrong file. */
  get file(): GameFile {
    const { game } = this;
    return game.file(this.fileId) ?? game.live[0] ?? (game.files[0] as GameFile);
  }

  get files(): Files {
    return this.game.toCompile(this.file);
  }

  /** The ruleset that the open file is, or is a part of. */
  get root(): GameFile | undefined {
    return rootOf(this.file, this.game.live);
  }

  open(game: Game, fileId = this.liveFileOf(game)): void {
    this.game = game;
    this.turnTo(fileId);
  }

  /** Opens a copy, which is stored once it is changed. */
  begin(bundle: Bundle, origin: string): Game {
    this.open(this.shelf.begin(contentsOf(bundle, origin)));
    return this.game;
  }

  openLinked(contents: Contents): void {
    this.linked = this.shelf.begin(contents);
    this.open(this.linked);
  }

  /** Leaves a game that has been deleted. */
  leave(): void {
    this.open(this.latest());
  }

  turnTo(fileId: string): void {
    this.fileId = fileId;
    this.fileId = this.file.id;
    this.remember();
    this.onChange();
  }

  private latest(): Game {
    const card = this.shelf.cards.find(({ about }) => !about.binned);
    return (card && this.shelf.find(card.id)) ?? this.shelf.begin(contentsOf(this.starter, ""));
  }

  private liveFileOf({ live, touch }: Game): string {
    return (live.find(({ id }) => id === touch.file) ?? live[0])?.id ?? "";
  }

  private remember(): void {
    const { id, isKept, about, files, touch } = this.game;
    const state = `${id} ${this.fileId} ${isKept}`;
    if (state === this.remembered) return;
    this.remembered = state;
    if (this.linked && (isKept || this.linked !== this.game)) {
      this.linked = undefined;
      forgetLink();
    }
    const seat = {
      game: id,
      file: this.fileId,
      untouched: isKept ? undefined : { about, files, touch },
    };
    attempt(() => {
      sessionStorage.removeItem(SEAT); // the next line may be refused
      sessionStorage.setItem(SEAT, JSON.stringify(seat));
    });
  }
}
