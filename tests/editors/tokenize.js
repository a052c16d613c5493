// Prints the TextMate tokens of the text on standard input as JSON: [line, text, scopes] for each.

const fs = require("node:fs");
const path = require("node:path");
const folder = path.join(__dirname, "../../editors/vscode");
const fromExtension = require("node:module").createRequire(path.join(folder, "package.json"));
const oniguruma = fromExtension("vscode-oniguruma");
const textmate = fromExtension("vscode-textmate");

async function main() {
  const wasm = fs.readFileSync(fromExtension.resolve("vscode-oniguruma/release/onig.wasm"));
  await oniguruma.loadWASM(wasm);
  const [{ scopeName, path: file }] = fromExtension("./package.json").contributes.grammars;
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => fromExtension(file),
  });
  const grammar = await registry.loadGrammar(scopeName);
  const found = [];
  let state = textmate.INITIAL;
  for (const [number, line] of fs.readFileSync(0, "utf8").split("\n").entries()) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    for (const { startIndex, endIndex, scopes } of tokens) {
      found.push([number + 1, line.slice(startIndex, endIndex), scopes.slice(1)]);
    }
  }
  console.log(JSON.stringify(found));
}

main();
