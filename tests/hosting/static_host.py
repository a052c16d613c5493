"""A web host on loopback, which a test can make slow, broken or gone."""

import hashlib
import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit


class Host(ThreadingHTTPServer):
    """Serves the folder, and lets browsers keep each file for ten minutes, as real hosts do.

    `fault` is a status for every answer, "silent" for none, or "stalls" for half of one.
    With `is_pretty`, it leads from `game.html` to `game`, and from `index.html` to the folder.
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.fault, self.is_pretty, self.asked = folder, None, False, []
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}/{quote(path, safe='/;,')}"

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        host, path = self.server, urlsplit(self.path).path
        host.asked.append(unquote(path))
        file = Path(host.folder, unquote(path).lstrip("/"), "index.html" * path.endswith("/"))
        file = file if file.suffix else file.with_suffix(".html")
        with suppress(ConnectionError):
            if host.fault == "silent" or host.stopped.is_set():
                host.stopped.wait()
            elif isinstance(host.fault, int) or not file.is_file():
                self.send_error(host.fault or 404)
            elif host.is_pretty and path.endswith(".html"):
                self._open(308, {"Location": path.removesuffix(".html").removesuffix("index")})
            else:
                self._send(file)

    def _send(self, file):
        content = file.read_bytes()
        tag = f'"{hashlib.sha256(content).hexdigest()}"'
        if self.headers["If-None-Match"] == tag:
            return self._open(304, {"ETag": tag})
        headers = {"Content-Type": self.guess_type(file), "Content-Length": len(content)}
        self._open(200, headers | {"ETag": tag, "Cache-Control": "max-age=600"})
        self.wfile.write(content[: len(content) // 2])
        if self.server.fault == "stalls":
            return self.server.stopped.wait()
        self.wfile.write(content[len(content) // 2 :])

    def _open(self, status, headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        pass
