// Sets the compiler up in Pyodide, in the same way for the build and for the page.

import type { PyodideAPI } from "pyodide";

export const APP = "/app";

/** Bytecode records the time of its source, so every file gets the same one. */
export function install(python: PyodideAPI, files: Record<string, Uint8Array>): void {
  for (const [name, data] of Object.entries(files)) {
    const path = `${APP}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, data);
    python.FS.utime(path, 1000, 1000);
  }
}

export function startServer(
  python: PyodideAPI,
  progress: (words: string) => void,
): (request: string) => string {
  python.FS.mkdirTree("/game");
  python.runPython(`import sys; sys.path.insert(0, "${APP}")`);
  const server = python.pyimport("rules_dsl.playground.requests").Server("/game", progress);
  return (request) => server.answer(request);
}
