// Starts `rules lsp` for rule files, and says what to do if that command is missing or not trusted.

const { execFile } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// The open folder is no place to start in: programs look for libraries and helpers there.
const AWAY_FROM_THE_FOLDER = { cwd: os.homedir() };

/** @type {LanguageClient | undefined} */
let client;
let restarting = Promise.resolve();

function openFolders() {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

/**
 * The full path of a command. One with a slash starts from the home folder or the open one.
 * A bare name is looked up here, since Windows would try the working folder before PATH.
 * @param {string} setting
 */
function locate(setting) {
  if (/[\\/]/.test(setting)) {
    return path.resolve(
      openFolders()[0] ?? os.homedir(),
      setting.replace(/^~(?=[\\/])/, os.homedir),
    );
  }
  const name = process.platform === "win32" && !path.extname(setting) ? `${setting}.exe` : setting;
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .find(isProgram);
}

/** @param {string} file */
function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * Whether an open folder decides what this command is, by its name or through a link.
 * @param {string} command
 */
function comesFromOpenFolder(command) {
  /** @param {string} place */
  const names = (place) => (fs.existsSync(place) ? [place, fs.realpathSync(place)] : [place]);
  return openFolders()
    .flatMap(names)
    .flatMap((folder) => names(command).map((file) => path.relative(folder, file)))
    .some((route) => route.split(path.sep)[0] !== ".." && !path.isAbsolute(route));
}

/**
 * @param {string} command
 * @returns {Promise<string | undefined>} What is wrong with it, if anything.
 */
function troubleWith(command) {
  return new Promise((resolve) => {
    execFile(command, ["--version"], AWAY_FROM_THE_FOLDER, (error) => {
      if (!error) resolve(undefined);
      else resolve(error.code === "ENOENT" ? "was not found" : "does not start");
    });
  });
}

/**
 * @param {string} command
 * @param {string} trouble
 */
async function offerTheSetting(command, trouble) {
  const answer = await vscode.window.showWarningMessage(
    `Rule files get colours only, because the command "${command}" ${trouble}. ` +
      "Install rules-dsl, or tell VS Code where its rules command is.",
    "Set the path",
    "Try again",
  );
  if (answer === "Try again") await restart();
  if (answer === "Set the path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "rules.path");
  }
}

/** @param {string} command */
async function askForTrust(command) {
  const answer = await vscode.window.showWarningMessage(
    `Rule files get colours only until you trust this folder, because "${command}" comes from it.`,
    "Manage trust",
  );
  if (answer) await vscode.commands.executeCommand("workbench.trust.manage");
}

/** No message is awaited: it may stay unanswered, and a restart must not wait for it. */
async function start() {
  const setting = vscode.workspace.getConfiguration("rules").get("path", "").trim() || "rules";
  const command = locate(setting);
  if (!command) {
    void offerTheSetting(setting, "was not found");
    return;
  }
  if (!vscode.workspace.isTrusted && comesFromOpenFolder(command)) {
    void askForTrust(command);
    return;
  }
  const trouble = await troubleWith(command);
  if (trouble) {
    void offerTheSetting(command, trouble);
    return;
  }
  client = new LanguageClient(
    "rules",
    "Rule files",
    { command, args: ["lsp"], options: AWAY_FROM_THE_FOLDER },
    { documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "rules" })) },
  );
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

/** Restarts take turns, so that typing in the setting never leaves two servers. */
function restart() {
  restarting = restarting.then(stop).then(start).catch(console.error);
  return restarting;
}

/** @param {Pick<vscode.ExtensionContext, "subscriptions">} context */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("rules.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("rules.path")) void restart();
    }),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
