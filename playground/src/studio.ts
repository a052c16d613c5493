// Keeps the editor, the compiler and the views in step with the open game.

import { Compiler, Outdated, orNothing, Stopped } from "./compiler.ts";
import { byId, counted, el, fill, words } from "./dom.ts";
import { Editor } from "./editor.ts";
import { forgetLink } from "./link.ts";
import { notify, showDialog } from "./notices.ts";
import { type Actions, describedChanges, type Fixable, listProblems, marks } from "./problems.ts";
import type { Build, Check, Content, Files, Fix, Place } from "./protocol.ts";
import { Shelf } from "./shelf.ts";
import { showActivity, showSaving } from "./status.ts";
import { Views } from "./views.ts";

const PAUSE_BEFORE_BUILD = 200;
const PAUSE_BEFORE_FIXES = 300;
const MOST_FIXED = 8;

const pause = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));

export class Studio implements Actions {
  /** Two workers, so that a long build or a hard question never holds up the diagnostics. */
  readonly checker: Compiler = new Compiler(() => this.showActivity());
  readonly runner: Compiler = new Compiler(() => this.showActivity());
  readonly shelf: Shelf;
  readonly editor: Editor;
  readonly views: Views;
  /** The build of the text as it stands, or null if there can be none. */
  built: Promise<Build | null> = Promise.resolve(null);
  onFilesChanged = () => {};
  onPasted = (_text: string, _from: number) => {};
  private revision = 0;
  private markedRevision = 0;

  constructor(private readonly content: Content) {
    this.shelf = new Shelf(content.start.game, {
      replaced: (isOtherGame) => this.showGame(isOtherGame),
      stored: () => {
        forgetLink();
        showSaving(this.shelf);
      },
      forked: () => notify("Another tab changed this game too. Both versions are under Games."),
    });
    this.editor = new Editor(byId("editor"), {
      checker: this.checker,
      openers: content.openers,
      files: () => this.shelf.game,
      typed: (text) => {
        this.shelf.type(text);
        this.refresh();
      },
      pasted: (text, from) => this.onPasted(text, from),
      goTo: (place) => this.goTo(place),
    });
    this.views = new Views(this.runner, content.manual, (place) => this.goTo(place));
  }

  goTo(place: Place): void {
    if (!(place.file in this.shelf.game.files)) {
      notify(`That is on line ${place.line} of \`${place.file}\`, which you can open under Games.`);
      return;
    }
    if (place.file !== this.shelf.game.open) this.shelf.turnTo(place.file);
    this.editor.select(place);
  }

  fix(fix: Fix): void {
    if (this.markedRevision !== this.revision) return;
    this.goTo(fix);
    if (fix.file === this.shelf.game.open) this.editor.replace(fix.from, fix.to, fix.text);
  }

  async migrate(): Promise<void> {
    const { revision } = this;
    try {
      const migration = await this.checker.ask("migrate", this.shelf.game, {});
      if (revision !== this.revision) return;
      const { files, open } = this.shelf.game;
      const { [open]: text, ...others } = migration.files;
      if (Object.keys(others).length) this.shelf.setFiles({ ...files, ...others }, open);
      if (text !== undefined) this.editor.rewrite(text);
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
      const text = await this.checker.ask("format", this.shelf.game, {});
      if (text === this.shelf.text) notify("This file is tidy already.");
      else if (revision === this.revision) this.editor.rewrite(text);
    } catch (error) {
      if (!(error instanceof Outdated)) notify((error as Error).message);
    }
  }

  private showGame(isOtherGame: boolean): void {
    const { key, game, text } = this.shelf;
    const { start } = this.content;
    this.editor.show(`${key}/${game.open}`, text);
    if (isOtherGame) {
      this.views.clear();
      this.showCheck({ problems: [], unlisted: 0, canMigrate: false, outline: [] });
      this.showStale("");
    }
    if (isOtherGame && JSON.stringify(game.files) === JSON.stringify(start.game.files)) {
      this.editor.colour(start.colours);
      this.showCheck(start.check);
      this.views.show(start.build, game);
    }
    this.showTitle();
    showSaving(this.shelf);
    this.onFilesChanged();
    this.refresh();
  }

  private refresh(): void {
    const revision = ++this.revision;
    const isCurrent = () => revision === this.revision;
    const { game } = this.shelf;
    byId("see").ariaBusy = "true";
    this.runner.boot();
    this.checker.dropIfSlow("check");
    this.runner.dropIfSlow("build", "odds", "sweep");
    this.built = this.checkAndBuild(game, isCurrent)
      .catch((error: Error) => {
        if (isCurrent()) this.showTrouble(error);
        return null;
      })
      .finally(() => {
        if (isCurrent()) byId("see").ariaBusy = "false";
      });
    orNothing(this.checker.ask("colours", game, {})).then((colours) => {
      if (colours && isCurrent()) this.editor.colour(colours);
    });
  }

  private async checkAndBuild(game: Files, isCurrent: () => boolean): Promise<Build | null> {
    const check = await this.checker.ask("check", game, {});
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
    this.shelf.retitle(build.title);
    this.showTitle();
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

  private showCheck(check: Check): void {
    const { problems, unlisted, outline } = check;
    const { open } = this.shelf.game;
    this.markedRevision = this.revision;
    this.editor.mark(marks(problems, open, this));
    listProblems(byId("problems"), check, open, this);
    const severity = problems.some((each) => each.severity === "error") ? "error" : "warning";
    const count = counted(problems.length + unlisted, severity === "error" ? "mistake" : "warning");
    const verdict = byId("verdict");
    verdict.className = problems.length ? severity : "sound";
    verdict.textContent = problems.length ? count : "No mistakes";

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

  private showTitle(): void {
    byId("title").textContent = this.shelf.game.title;
    document.title = `${this.shelf.game.title} · Rules playground`;
  }

  private showActivity(): void {
    showActivity(this.checker, this.runner);
  }
}
