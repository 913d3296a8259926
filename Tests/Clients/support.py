"""A collector and a stand-in server, both on loopback, for tests that use other makers' clients."""

import http.client
import json
import os
import subprocess
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ["HANGAR"]
REPORTERS = ROOT / "Tests/Fixtures/cases/reporters"
UPLOAD = "uploadtokenfortests"
ADMIN = "admin-token-for-tests"

# No client may find its way to a proxy, to a DSN of the user's, or to their credentials.
for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith(("SENTRY_", "HANGAR_ASC_"))]:
    del os.environ[name]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def hangar(self, *arguments, **environment):
        return subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, env={**os.environ, **environment},
            capture_output=True, text=True, check=False, timeout=120)

    def json(self, *arguments):
        outcome = self.hangar(*arguments, "--format", "json")
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return json.loads(outcome.stdout)

    def collect(self, *flags, prelude=""):
        """Starts a collector, whose store is `store` and whose temporary folder is `tmp`."""
        (self.folder / "tmp").mkdir(exist_ok=True)
        environment = {**os.environ, "HANGAR_UPLOAD_TOKEN": UPLOAD, "HANGAR_ADMIN_TOKEN": ADMIN, "TMPDIR": str(self.folder / "tmp")}
        command = ["sh", "-c", f'{prelude}\nexec "$@" 2>>log', "sh", PROGRAM, "serve", "--listen", "127.0.0.1:0", "--store", "store"]
        self.collector = self.enterContext(
            subprocess.Popen([*command, *flags], cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True))
        self.addCleanup(self.collector.kill)
        self.origin = self.collector.stdout.readline().split()[-1]

    def ask(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.origin.removeprefix("http://"), timeout=60)
        self.addCleanup(connection.close)
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        response.body = response.read()
        return response

    def stand_in(self, answer):
        """Serves with `answer(request)`, which returns a status, a body and headers. Returns the server's origin."""

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, body, headers = answer(self)
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for header in {**headers, "Content-Length": len(data)}.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"
