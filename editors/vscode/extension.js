// Starts `rules lsp` for rule files, and says what to do if that command is missing.

const { execFile } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let watcher;
let restarting = Promise.resolve();

/** A bare name is left for PATH to find. A path starts from the home folder or the open one. */
function serverCommand() {
  const setting = vscode.workspace.getConfiguration("rules").get("path")?.trim() || "rules";
  if (!/[\\/]/.test(setting)) return setting;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  return path.resolve(folder, setting.replace(/^~(?=[\\/])/, os.homedir));
}

function startupError(command) {
  return new Promise((resolve) => execFile(command, ["--version"], resolve));
}

async function explain(command, error) {
  const trouble = error.code === "ENOENT" ? "was not found" : "does not start";
  const answer = await vscode.window.showWarningMessage(
    `Rule files get colours only, because the command "${command}" ${trouble}. ` +
      "Install rules-dsl, or tell VS Code where its rules command is.",
    "Set the path",
    "Try again",
  );
  if (answer === "Try again") restart();
  if (answer === "Set the path") {
    vscode.commands.executeCommand("workbench.action.openSettings", "rules.path");
  }
}

async function start() {
  const command = serverCommand();
  const error = await startupError(command);
  if (error) {
    // Not awaited: the message may stay unanswered, and a restart must not wait for it.
    explain(command, error);
    return;
  }
  client = new LanguageClient(
    "rules",
    "Rule files",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "rules" })),
      synchronize: { fileEvents: watcher },
    },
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

function activate(context) {
  watcher = vscode.workspace.createFileSystemWatcher("**/*.rules");
  context.subscriptions.push(
    watcher,
    vscode.commands.registerCommand("rules.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("rules.path")) restart();
    }),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
