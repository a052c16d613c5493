// Activates the extension with stand-ins for VS Code, and prints what it did as JSON.
// The arguments are the value of the setting `rules.path` and the open folder.

const Module = require("node:module");

const [setting, folder] = process.argv.slice(2);
const did = { warnings: [], started: [], commands: [] };
const standIns = {
  vscode: {
    commands: { registerCommand() {}, executeCommand: (...words) => did.commands.push(words) },
    window: {
      async showWarningMessage(message, firstButton) {
        did.warnings.push(message);
        return firstButton;
      },
    },
    workspace: {
      workspaceFolders: [{ uri: { fsPath: folder } }],
      getConfiguration: () => ({ get: () => setting }),
      createFileSystemWatcher() {},
      onDidChangeConfiguration() {},
    },
  },
  "vscode-languageclient/node": {
    LanguageClient: class {
      constructor(id, name, server) {
        this.start = async () => did.started.push([server.command, ...server.args]);
      }
    },
  },
};
const load = Module._load;
Module._load = (name, ...rest) => standIns[name] ?? load(name, ...rest);

require("../../editors/vscode/extension.js").activate({ subscriptions: [] });
process.on("exit", () => console.log(JSON.stringify(did)));
