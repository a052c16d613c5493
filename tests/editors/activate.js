// Activates the extension with stand-ins for VS Code, and prints what it did as JSON.
// The arguments are the value of the setting `rules.path`, the open folder, and whether that is
// `trusted`, `untrusted` or trusted `later`.

const Module = require("node:module");

const [setting, folder, trust] = process.argv.slice(2);
/** @type {{warnings: string[], started: string[][], commands: string[][]}} */
const did = { warnings: [], started: [], commands: [] };
let onTrust = () => {};

const vscode = {
  commands: {
    registerCommand() {},
    /** @param {string[]} words */
    executeCommand: (...words) => did.commands.push(words),
  },
  window: {
    /** @type {(message: string, firstButton: string) => Promise<string>} */
    async showWarningMessage(message, firstButton) {
      did.warnings.push(message);
      return firstButton;
    },
  },
  workspace: {
    isTrusted: trust === "trusted",
    workspaceFolders: [{ uri: { fsPath: folder } }],
    getConfiguration: () => ({ get: () => setting }),
    onDidChangeConfiguration() {},
    /** @param {() => void} listener */
    onDidGrantWorkspaceTrust(listener) {
      onTrust = listener;
    },
  },
};

class LanguageClient {
  /**
   * @param {string} _id
   * @param {string} _name
   * @param {{command: string, args: string[]}} server
   */
  constructor(_id, _name, server) {
    this.start = async () => did.started.push([server.command, ...server.args]);
  }
}

/** @type {Record<string, object>} */
const standIns = { vscode, "vscode-languageclient/node": { LanguageClient } };
const realRequire = Module.prototype.require;
/** @param {string} name */
Module.prototype.require = function (name) {
  return standIns[name] ?? realRequire.call(this, name);
};

async function main() {
  await require("../../editors/vscode/extension.js").activate({ subscriptions: [] });
  if (trust === "later") {
    vscode.workspace.isTrusted = true;
    onTrust();
  }
}

main();
process.on("exit", () => console.log(JSON.stringify(did)));
