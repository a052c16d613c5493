// Writes the `*.min.*` files of `rules_dsl/`, which are committed so that a build needs no Node.
// With `--check`, it writes nothing, and fails if one of them is stale.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transformSync } from "esbuild";
import * as ts from "typescript/ast";
import { API } from "typescript/sync";

const PACKAGE = fileURLToPath(new URL("../rules_dsl", import.meta.url));
const RUNTIME = join(PACKAGE, "codegen/javascript/runtime");
// A module's classes and constants may be made of those of the modules before it.
const RUNTIME_MODULES = [
  ...["values", "work", "arithmetic", "members", "dice", "items", "tables"],
  ...["notation", "writing", "reading", "records", "rolling", "picking", "pools", "cards"],
  "deciding",
  ...["rounds", "braces", "story", "texts", "tracing"],
];
const MINIFIED = { minify: true, target: "es2022" };

const parser = new API();

/** @type {(path: string) => string} */
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

// Parsed as JavaScript, the types in comments would be statements too.
/** @type {(path: string) => ts.Statement[]} */
function statementsOf(path) {
  const parsed = parser.createSourceFile(path, read(path), { scriptKind: ts.ScriptKind.TS });
  return [...parsed.sourceFile.statements];
}

// The variables that the code refers to, without the names of properties and declarations.
/** @type {(node: ts.Node) => string[]} */
function references(node) {
  if (!ts.isIdentifier(node)) return [...node.childrenIter()].flatMap(references);
  const isName = "name" in node.parent && node.parent.name === node;
  return isName && !ts.isShorthandPropertyAssignment(node.parent) ? [] : [node.text];
}

/** @type {(statement: ts.Statement) => string} */
function declaredName(statement) {
  const [declaration, ...others] = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations
    : [statement];
  if (others.length || !("name" in declaration) || !statement.getText().startsWith("export ")) {
    throw new Error(`A statement of the runtime must export one name: ${statement.getText()}`);
  }
  return /** @type {ts.Node} */ (declaration.name).getText();
}

/** @type {(text: string) => string[]} */
const untypedLines = (text) => text.split("\n").filter((line) => !line.trim().startsWith("/**"));

// Each definition of the runtime, as `Definition` in `bundle.py` describes it.
function runtimeDefinitions() {
  const statements = RUNTIME_MODULES.flatMap((name) => statementsOf(join(RUNTIME, `${name}.js`)));
  const definitions = statements.filter((statement) => !ts.isImportDeclaration(statement));
  const names = definitions.map(declaredName);
  return definitions.map((statement, at) => {
    const code = statement.getText().slice("export ".length);
    const trivia = statement.getFullText().slice(0, statement.getLeadingTriviaWidth());
    const used = references(statement);
    return {
      name: names[at],
      comment: untypedLines(trivia.split("\n\n").at(-1) ?? "").filter(Boolean),
      lines: untypedLines(code),
      minified: transformSync(code, MINIFIED).code.trimEnd(),
      uses: names.filter((name) => used.includes(name)),
      is_hoisted: ts.isFunctionDeclaration(statement),
    };
  });
}

/** @type {(path: string) => string[]} */
function runtimeImports(path) {
  return statementsOf(path)
    .filter(ts.isImportDeclaration)
    .filter(({ moduleSpecifier: from }) => ts.isStringLiteral(from) && isRuntime(path, from.text))
    .flatMap(({ importClause }) => [...(importClause?.namedBindings?.childrenIter() ?? [])])
    .map((specifier) => specifier.getText());
}

/** @type {(importer: string, path: string) => boolean} */
const isRuntime = (importer, path) => dirname(resolve(dirname(importer), path)) === RUNTIME;

// The module's `start` with all that it imports, as `script` in `screen/script.py` takes it.
/** @param {string} entry */
async function program(entry) {
  /** @type {Set<string>} */
  const helpers = new Set();
  // The runtime comes from the engine, since a second copy would have classes of its own.
  /** @type {import("esbuild").Plugin} */
  const runtimeFromEngine = {
    name: "runtime from the engine",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./ }, ({ importer, path }) =>
        isRuntime(importer, path) ? { namespace: "engine", path: importer } : null,
      );
      onLoad({ filter: /./, namespace: "engine" }, ({ path }) => {
        const names = runtimeImports(path);
        for (const name of names) helpers.add(name);
        return { contents: `export const { ${names} } = engine;` };
      });
    },
  };
  const { outputFiles } = await build({
    ...MINIFIED,
    stdin: {
      contents: `import { start } from "./${entry}"; start(data, engine, makeEngine);`,
      resolveDir: PACKAGE,
    },
    banner: { js: '(data,makeEngine)=>{"use strict";const engine=makeEngine();' },
    footer: { js: "}" },
    bundle: true,
    format: "esm",
    plugins: [runtimeFromEngine],
    tsconfigRaw: {},
    write: false,
  });
  return { code: outputFiles[0].text.trimEnd(), helpers: [...helpers].sort() };
}

/** @type {(...names: string[]) => string} */
function styles(...names) {
  const sheets = names.map((name) => read(join(PACKAGE, "publish/sheet/templates", name)));
  return transformSync(sheets.join(""), { loader: "css", minifyWhitespace: true }).code;
}

/** @type {(name: string) => string} */
function hostingScript(name) {
  const source = read(join(PACKAGE, "publish/hosting/scripts", name));
  return transformSync(source, { ...MINIFIED, format: "iife" }).code.trimEnd();
}

/** @type {(data: unknown) => string} */
const json = (data) => `${JSON.stringify(data)}\n`;

const MACRO = "publish/exports/foundry/macro";
const files = {
  "codegen/javascript/runtime.min.json": json(runtimeDefinitions()),
  "publish/screen/client.min.json": json(await program("publish/screen/client/start.js")),
  "publish/screen/deciding.min.json": json(
    await program("publish/screen/client/deciding/start.js"),
  ),
  [`${MACRO}/start.min.json`]: json(await program(`${MACRO}/start.js`)),
  [`${MACRO}/start_tables.min.json`]: json(await program(`${MACRO}/start_tables.js`)),
  "publish/hosting/scripts.min.json": json({
    page: hostingScript("page.js"),
    worker: hostingScript("worker.js"),
  }),
  "publish/sheet/templates/page.min.css": styles("sheet.css", "blocks.css", "screen.css"),
};
parser.close();

for (const [name, text] of Object.entries(files)) {
  const path = join(PACKAGE, name);
  if (existsSync(path) && read(path) === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`rules_dsl/${name} is stale. Run \`make bundle\`.`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, text);
    console.log(`Wrote rules_dsl/${name}`);
  }
}
