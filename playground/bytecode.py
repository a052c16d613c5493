"""Runs in Pyodide during the build. Its last value lists the bytecode of what has been imported."""

import json
import marshal
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipimport import zipimporter

UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)

stdlib = {}
for name, module in sorted(sys.modules.items()):
    spec = getattr(module, "__spec__", None)
    if spec and isinstance(spec.loader, zipimporter) and spec.name == name:
        bytecode = Path(f"/tmp/{name}.pyc")
        code = spec.loader.get_code(name)
        bytecode.write_bytes(MAGIC_NUMBER + UNCHECKED_HASH + marshal.dumps(code))
        stdlib[spec.origin.partition(".zip/")[2]] = str(bytecode)

app = sorted(str(path.relative_to("/app")) for path in Path("/app").glob("**/__pycache__/*"))
json.dumps({"app": app, "stdlib": stdlib})
