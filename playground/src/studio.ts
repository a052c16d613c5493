// Keeps the editor, the compiler and the views in step with the open game.

import { Compiler, Outdated, orNothing, Stopped } from "./compiler.ts";
import type { Desk } from "./desk.ts";
import { byId, counted, el, fill, words } from "./dom.ts";
import { Editor } from "./editor.ts";
import { followUndo } from "./files.ts";
import { keepFigures } from "./keeping.ts";
import { rootOf } from "./links.ts";
import { notify, showDialog } from "./notices.ts";
import { type Actions, describedChanges, type Fixable, listProblems, marks } from "./problems.ts";
import type { Build, Check, Content, Files, Fix, Place } from "./protocol.ts";
import { showActivity } from "./status.ts";
import type { Game } from "./store/game.ts";
import { areSame, type GameFile } from "./store/plain.ts";
import { Views } from "./views.ts";

const PAUSE_BEFORE_BUILD = 200;
const PAUSE_BEFORE_FIXES = 300;
/** A build that follows sooner than this spares the sheet a flicker. */
const PAUSE_BEFORE_DIMMING = 800;
const MOST_FIXED = 8;

const pause = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));

export class Studio implements Actions {
  /** Two workers, so that a long build or a hard question never holds up the diagnostics. */
  readonly checker: Compiler = new Compiler(() => this.showActivity());
  readonly runner: Compiler = new Compiler(() => this.showActivity());
  readonly editor: Editor;
  readonly views: Views;
  onPasted = (_from: number, _to: number) => {};
  /** What was last sent to the compiler. The views are of the ruleset whose id is `root`. */
  private shown: { game: Game; files: GameFile[]; root: string } | undefined;
  private checking: Promise<Check | null> = Promise.resolve(null);
  private building: Promise<Build | null> = Promise.resolve(null);
  private dimming: ReturnType<typeof setTimeout> | undefined;
  private revision = 0;
  private markedRevision = 0;

  constructor(
    readonly desk: Desk,
    private readonly content: Content,
  ) {
    this.editor = new Editor(byId("editor"), {
      checker: this.checker,
      openers: content.openers,
      files: () => desk.files,
      typed: () => desk.game.recover(desk.file.id),
      undone: () => followUndo(desk, this.shown?.files[0]?.text ?? ""),
      pasted: (from, to) => this.onPasted(from, to),
      goTo: (place) => this.goTo(place),
    });
    this.views = new Views(
      this.runner,
      content.manual,
      (place) => this.goTo(place),
      (...kept) => {
        this.editor.focus(); // or else the key for undo works on the field that was last typed in
        keepFigures(desk, ...kept);
      },
    );
  }

  /** Catches up with the desk. */
  follow(): void {
    const { game, file, root = file } = this.desk;
    const [before, files] = [this.shown, [file, ...game.live]];
    const isOtherGame = game !== before?.game;
    const isOtherFile = isOtherGame || file.id !== before.files[0]?.id;
    if (!isOtherFile && areSame(files, before.files)) return;
    // While its `ruleset` line is being retyped, a file is still the one that the sheet is of.
    this.shown = { game, files, root: this.desk.root || isOtherFile ? root.id : before.root };
    if (isOtherFile) {
      this.editor.show(game.sharedText(file.id), game.undoOf(file.id));
      this.showCheck(undefined);
    }
    if (isOtherGame || this.shown.root !== before.root) {
      this.views.clear(isOtherGame);
      this.showStale("");
    }
    const { start } = this.content;
    if (isOtherGame && JSON.stringify(this.desk.files.files) === JSON.stringify(start.game.files)) {
      this.editor.colour(start.colours);
      this.showCheck(start.check);
      this.views.show(start.build, start.game);
      this.refresh("fresh");
    } else this.refresh("stale");
  }

  /** The check of the text as it stands, once the typing has let one finish. */
  async checked(): Promise<Check | null> {
    this.follow();
    const { revision } = this;
    const check = await orNothing(this.checking);
    return revision === this.revision ? check : this.checked();
  }

  /** Likewise the build, and never the dimmed one. It is null if there can be none. */
  async built(): Promise<Build | null> {
    const { revision } = this;
    const build = await this.building;
    return revision === this.revision ? build : this.built();
  }

  goTo(place: Place): void {
    const file = [this.desk.file, ...this.desk.game.live].find(({ name }) => name === place.file);
    if (!file) {
      notify(`That is on line ${place.line} of \`${place.file}\`, which you can open under Games.`);
      return;
    }
    this.desk.turnTo(file.id);
    this.editor.select(place);
  }

  fix(fix: Fix): void {
    if (this.markedRevision !== this.revision) return;
    this.goTo(fix);
    if (fix.file === this.desk.file.name)
      this.editor.replace({ from: fix.from, to: fix.to, insert: fix.text });
  }

  async migrate(): Promise<void> {
    const { revision } = this;
    try {
      const migration = await this.checker.ask("migrate", this.desk.files, {});
      if (revision !== this.revision) return;
      this.desk.game.recover(this.desk.file.id);
      this.desk.game.overwrite(migration.files, "the earlier meaning was kept");
      showDialog("These rules mean what they did before", describedChanges(migration));
    } catch (error) {
      if (!(error instanceof Outdated)) notify((error as Error).message);
    }
  }

  explain(code: string): void {
    this.views.turnTo("manual");
    this.views.manual.turnTo(`diagnostics.md#${code}`);
  }

  async tidy(): Promise<void> {
    const { revision } = this;
    try {
      const text = await this.checker.ask("format", this.desk.files, {});
      if (text === this.desk.file.text) notify("This file is tidy already.");
      else if (revision === this.revision) this.editor.rewrite(text);
    } catch (error) {
      if (!(error instanceof Outdated)) notify((error as Error).message);
    }
  }

  /** The views of the starting game are `fresh` before the compiler has run. */
  private refresh(views: "fresh" | "stale"): void {
    const revision = ++this.revision;
    const isCurrent = () => revision === this.revision;
    const game = this.desk.files;
    byId("see").ariaBusy = "true";
    const dim = () => byId("see").classList.add("behind");
    if (views === "stale") this.dimming ??= setTimeout(dim, PAUSE_BEFORE_DIMMING);
    else this.undim();
    this.runner.boot();
    this.checker.dropIfSlow("check");
    this.runner.dropIfSlow("build", "odds", "sweep", "levers", "whatIf", "chart", "graph");
    const checking = this.checker.ask("check", game, {});
    this.checking = checking;
    this.building = checking
      .then((check) => this.build(check, game, isCurrent))
      .catch((error: Error) => {
        if (isCurrent()) this.showTrouble(error);
        return null;
      })
      .finally(() => {
        if (!isCurrent()) return;
        byId("see").ariaBusy = "false";
        this.undim();
      });
    orNothing(this.checker.ask("colours", game, {})).then((colours) => {
      if (colours && isCurrent()) this.editor.colour(colours);
    });
  }

  private undim(): void {
    clearTimeout(this.dimming);
    this.dimming = undefined;
    byId("see").classList.remove("behind");
  }

  private async build(check: Check, game: Files, isCurrent: () => boolean): Promise<Build | null> {
    if (!isCurrent()) return null;
    this.showCheck(check);
    const fixing = this.findFixes(check, game, isCurrent);
    if (check.problems.some((problem) => problem.severity === "error")) {
      this.showStale("This waits until the mistake is mended.");
      await fixing;
      return null;
    }
    await pause(PAUSE_BEFORE_BUILD);
    if (!isCurrent()) return null;
    const build = await this.runner.ask("build", game, {});
    if (!isCurrent()) return null;
    this.views.show(build, game);
    this.retitle(build.title);
    if (build.failures.length) {
      check.problems.push(...build.failures);
      this.showCheck(check);
      this.showStale("This waits until every example and chart works.", "failing");
      return null;
    }
    this.showStale("");
    return build;
  }

  /** Each fix costs a check, so they follow once the typing has paused. */
  private async findFixes(check: Check, game: Files, isCurrent: () => boolean): Promise<void> {
    const problems: Fixable[] = check.problems.slice(0, MOST_FIXED);
    if (problems.length) await pause(PAUSE_BEFORE_FIXES);
    for (const [number, problem] of problems.entries()) {
      if (!isCurrent()) return;
      problem.fixes = (await orNothing(this.checker.ask("fixes", game, { number }))) ?? [];
      if (isCurrent() && problem.fixes.length) this.showCheck(check);
    }
  }

  /** Without a check there is no verdict yet. */
  private showCheck(check: Check | undefined): void {
    const known = check ?? { problems: [], unlisted: 0, canMigrate: false, outline: [] };
    const { problems, unlisted, outline } = known;
    const open = this.desk.file.name;
    this.markedRevision = this.revision;
    this.editor.mark(marks(problems, open, this));
    listProblems(byId("problems"), known, open, this);
    const severity = problems.some((each) => each.severity === "error") ? "error" : "warning";
    const count = counted(problems.length + unlisted, severity === "error" ? "mistake" : "warning");
    const verdict = byId("verdict");
    verdict.className = !check ? "" : problems.length ? severity : "sound";
    verdict.textContent = !check ? "Checking…" : problems.length ? count : "No mistakes";

    const picker = byId<HTMLSelectElement>("outline");
    const options = outline.map(({ kind, name }) => el("option", {}, `${kind} ${name}`));
    fill(picker, el("option", {}, "Go to…"), ...options);
    picker.onchange = () => {
      const entry = outline[picker.selectedIndex - 1];
      picker.selectedIndex = 0;
      if (entry) this.goTo(entry);
    };
  }

  private showTrouble(error: Error): void {
    if (error instanceof Outdated) return;
    const isStopped = error instanceof Stopped;
    this.showStale(
      isStopped ? "Stopped. This goes on at your next change." : "This is out of date.",
    );
    this.editor.mark([]);
    fill(byId("problems"), !isStopped && el("li", { className: "error" }, words(error.message)));
    byId("verdict").className = "error";
    byId("verdict").textContent = "Not built";
  }

  /** The examples and the odds are up to date even while an example is `failing`. */
  private showStale(reason: string, cause: "mistake" | "failing" = "mistake"): void {
    byId("see").dataset.stale = reason && cause;
    byId("stale").textContent = reason;
  }

  /** Until the designer names a game, it goes by the title in its first file. */
  private retitle(name: string): void {
    const { game, root } = this.desk;
    const isFirst = game.live[0] && rootOf(game.live[0], game.live) === root;
    const { about } = game;
    if (game.isKept && isFirst && !about.isNamed && about.name !== name) game.describe({ name });
  }

  private showActivity(): void {
    showActivity(this.checker, this.runner);
  }
}
