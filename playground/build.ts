// Writes the playground as one HTML file: `tsx build.ts PYTHON OUT.html`.
// Beside it go the files that let a hosted copy be installed.

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";
import { unzipSync, zipSync } from "fflate";
import { loadPyodide, type PyodideAPI } from "pyodide";
import type { Content } from "./src/protocol.ts";
import { APP, install, startServer } from "./src/python.ts";

type Files = Record<string, Uint8Array>;

/** What `kit.py` prints. */
interface Kit {
  content: Content;
  python: Record<string, string>;
  hosting: { script: string; files: Record<string, string> };
}

const HERE = dirname(fileURLToPath(import.meta.url));
const PYODIDE = join(HERE, "node_modules", "pyodide");
// Large parts of Python's library that neither Pyodide nor the compiler imports.
const UNUSED =
  /^(_pyrepl|dbm|doctest|imaplib|mailbox|multiprocessing|pdb|pydoc|unittest|wsgiref|xml|xmlrpc|encodings\/(cp(?!437)|mac|iso)\w+)\b/;
// What the odds never reach of numpy. Its own import needs `linalg`, and `unique` may need `ma`.
const UNUSED_OF_NUMPY =
  /^numpy\/(_pyinstaller|conftest|core|ctypeslib|doc|f2py|fft|polynomial|random|testing)\b|\/tests\/|(_tests|_simd|lapack_lite)\./;

function bundle(entry: string, options: BuildOptions = {}): string {
  const settings = { bundle: true, minify: true, format: "esm", target: "es2022" } as const;
  const entryPoints = [join(HERE, "src", entry)];
  const { outputFiles } = buildSync({ entryPoints, ...settings, ...options, write: false });
  return outputFiles.map((file) => file.text).join("");
}

/** numpy's modules as bytecode, and its licence. The Makefile fetches the wheel. */
function compiledNumpy(python: PyodideAPI): Files {
  const [wheel = "numpy"] = readdirSync(join(HERE, "wheels"));
  const files = unzipSync(readFileSync(join(HERE, "wheels", wheel)), {
    filter: ({ name }) => /\.(py|so)$|licenses\/LICENSE/.test(name) && !UNUSED_OF_NUMPY.test(name),
  });
  install(python, files);
  python.runPython(`
import compileall, importlib
assert compileall.compile_dir(
    "${APP}/numpy", legacy=True, quiet=1,
    invalidation_mode=compileall.py_compile.PycInvalidationMode.UNCHECKED_HASH,
)
importlib.invalidate_caches()
sys.dont_write_bytecode = True
import numpy`);
  const paths = Object.keys(files).map((path) => path.replace(/\.py$/, ".pyc"));
  return Object.fromEntries(paths.map((path) => [path, python.FS.readFile(`${APP}/${path}`)]));
}

/** Adds the bytecode and parser tables that a visit needs. Compiling them would double the wait. */
async function warmedUp(app: Files, content: Content) {
  const python = await loadPyodide({ indexURL: PYODIDE });
  install(python, app);
  python.runPython("import sys; sys.dont_write_bytecode = False");
  const serve = startServer(python, () => {});
  for (const kind of ["check", "colours", "format", "build"]) {
    const reply = JSON.parse(serve(JSON.stringify({ ...content.start.game, kind })));
    if (!("answer" in reply)) throw new Error(`The starting game fails: ${reply.declined}`);
  }
  python.runPython("import difflib, wcwidth"); // for hints and for wide letters
  const numpy = compiledNumpy(python);
  const written: { app: string[]; stdlib: Record<string, string> } = JSON.parse(
    python.runPython(readFileSync(join(HERE, "bytecode.py"), "utf8")),
  );
  const stdlib = unzipSync(readFileSync(join(PYODIDE, "python_stdlib.zip")), {
    filter: ({ name }) => !UNUSED.test(name),
  });
  for (const [source, bytecode] of Object.entries(written.stdlib)) {
    delete stdlib[source];
    stdlib[`${source}c`] = python.FS.readFile(bytecode);
  }
  const compiled = { ...app };
  for (const path of written.app) {
    const data = python.FS.readFile(`${APP}/${path}`);
    // Bytecode takes the place of its source, except in the runtime, which engines are copied from.
    const source = path.replace(/__pycache__\/(\w+)\..*/, "$1.py");
    if (path.startsWith("rules_dsl/runtime/") || !path.endsWith(".pyc")) compiled[path] = data;
    else {
      delete compiled[source];
      compiled[`${source}c`] = data;
    }
  }
  return { app: compiled, stdlib, numpy };
}

/** Stored only, since one gzip over the whole archive comes out smaller. */
const archive = (files: Files) => zipSync(files, { level: 0, mtime: "2000-01-01" });
const packed = (data: Uint8Array | string) => gzipSync(data, { level: 8 }).toString("base64");

const [interpreter, out] = process.argv.slice(2);
if (!interpreter || !out) throw new Error("Usage: tsx build.ts PYTHON OUT.html");

const kit: Kit = JSON.parse(
  execFileSync(interpreter, [join(HERE, "kit.py")], { encoding: "utf8", maxBuffer: 2 ** 28 }),
);
const sources = Object.entries(kit.python).map(([path, file]) => [path, readFileSync(file)]);
const { app, stdlib, numpy } = await warmedUp(Object.fromEntries(sources), kit.content);
const { info } = JSON.parse(readFileSync(join(PYODIDE, "pyodide-lock.json"), "utf8"));
const bridge = bundle("bridge.ts", { format: "iife" });

const parts: Record<string, string> = {
  hosting: kit.hosting.script,
  style: bundle("style/index.css"),
  content: JSON.stringify(kit.content).replaceAll("<", "\\u003c"),
  script: bundle("main.ts", { format: "iife", define: { BRIDGE: JSON.stringify(bridge) } }),
  worker: packed(
    bundle("worker.ts", {
      external: ["node:*", "ws"],
      define: { LOCK_FILE: JSON.stringify({ info, packages: {} }) },
    }),
  ),
  wasm: packed(readFileSync(join(PYODIDE, "pyodide.asm.wasm"))),
  stdlib: packed(archive(stdlib)),
  app: packed(archive(app)),
  numpy: packed(archive(numpy)),
};
const page = readFileSync(join(HERE, "src", "index.html"), "utf8").replace(
  /\{\{(\w+)\}\}/g,
  (_, name: string) => parts[name] ?? "",
);
mkdirSync(dirname(out), { recursive: true });
writeFileSync(out, page);
for (const [name, content] of Object.entries(kit.hosting.files)) {
  writeFileSync(join(dirname(out), name), content, "base64");
}
console.log(`Wrote ${out}, ${(Buffer.byteLength(page) / 1e6).toFixed(1)} MB`);
