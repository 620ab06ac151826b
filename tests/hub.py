"""A stand-in for a model hub, on loopback. It serves one folder, under the name `NAME`."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NAME = "tiny/bert"
COMMIT = "1" * 40


class Hub(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        #: While this is set, it accepts connections and never answers.
        self.hangs = False
        #: It falls silent at the weights: before it answers "HEAD", or halfway through "GET".
        self.stalls_at = None
        self.requests, self.closing = [], threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.command, self.path))
        stalls = self.command == hub.stalls_at and self.path.endswith(".bin")
        if hub.hangs or (stalls and self.command == "HEAD"):
            hub.closing.wait()
            return
        files = {f"/{NAME}/resolve/main/{path.name}": path for path in hub.folder.iterdir()}
        status, body = 200, b""
        if self.path == f"/api/models/{NAME}":
            siblings = [{"rfilename": path.name} for path in files.values()]
            body = json.dumps({"id": NAME, "sha": COMMIT, "siblings": siblings}).encode()
        elif self.path in files:
            body = files[self.path].read_bytes()
        else:
            status = 404
        self.send_response(status)
        if status == 404:
            self.send_header(
                "X-Error-Code", "EntryNotFound" if NAME in self.path else "RepoNotFound"
            )
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if stalls:
            self.wfile.write(body[: len(body) // 2])
            hub.closing.wait()
        elif self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
