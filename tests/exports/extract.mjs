// Has Foundry's own tool extract each pack of some modules, into a folder beside `packs`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { extractPack } from "@foundryvtt/foundryvtt-cli";

for (const module of process.argv.slice(2)) {
  for (const { name, path } of JSON.parse(readFileSync(join(module, "module.json"), "utf8"))
    .packs) {
    await extractPack(join(module, path), join(module, "extracted", name));
  }
}
