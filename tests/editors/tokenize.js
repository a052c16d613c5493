// Prints the TextMate tokens of the text on standard input as JSON: [line, text, scopes] for each.

const fs = require("node:fs");
const path = require("node:path");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/** @param {string} file */
function readFromExtension(file) {
  return JSON.parse(fs.readFileSync(path.join(__dirname, "../../editors/vscode", file), "utf8"));
}

async function main() {
  const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
  await oniguruma.loadWASM(wasm);
  const [{ scopeName, path: file }] = readFromExtension("package.json").contributes.grammars;
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => readFromExtension(file),
  });
  const grammar = await registry.loadGrammar(scopeName);
  if (!grammar) throw new Error(`There is no grammar for ${scopeName}.`);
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
