"""The collector, as Sentry's own SDK and command see it."""

import gzip
import hashlib
import json
import os
import queue
import shutil
import subprocess

import sentry_sdk
from support import ADMIN, REPORTERS, ROOT, UPLOAD, Case

CRASH = (REPORTERS / "sentry-crash.envelope").read_bytes()
DSYMS = ROOT / "Tests/Fixtures/TwoReleases/dSYMs"
AUTH = {"X-Sentry-Auth": f"Sentry sentry_version=7,sentry_client=sentry.cocoa/9.26.0,sentry_key={UPLOAD}"}
AS_ADMIN = {"Authorization": f"Bearer {ADMIN}"}
CHUNKS = "/api/0/organizations/team/chunk-upload/"
ASSEMBLY = "/api/0/projects/team/shop/files/difs/assemble/"


def form(*parts):
    """A body and its headers, from (name, file name, bytes)."""
    head = '--edge\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n'
    body = b"".join(head.format(name, file).encode() + data + b"\r\n" for name, file, data in parts) + b"--edge--\r\n"
    return body, {"Content-Type": "multipart/form-data; boundary=edge"}


def sha1(data):
    return hashlib.sha1(data).hexdigest()


class SentryTests(Case):
    def send(self, body=CRASH, headers=AUTH, path="/api/1/envelope/"):
        return self.ask("POST", path, body, headers)

    def cli(self, *arguments, token=ADMIN):
        environment = {
            "PATH": os.environ["PATH"], "HOME": str(self.folder), "SENTRY_DISABLE_UPDATE_CHECK": "true", "SENTRY_AUTH_TOKEN": token,
            "SENTRY_DSN": self.origin.replace("//", f"//{UPLOAD}@") + "/1", "SENTRY_HTTP_MAX_RETRIES": "0",
        }
        return subprocess.run(
            [shutil.which("sentry-cli"), "--url", self.origin, *map(str, arguments)], cwd=self.folder, env=environment,
            capture_output=True, text=True, check=False, timeout=120)

    def upload_symbols(self, path, token=ADMIN):
        return self.cli("debug-files", "upload", "--org", "team", "--project", "shop", "--wait", path, token=token)

    def test_changing_the_dsn_is_enough_and_nothing_personal_is_kept(self):
        self.collect()
        event = json.loads(CRASH.split(b"\n")[2])
        dsn = self.origin.replace("//", f"//{UPLOAD}@") + "/prefix/7"
        sentry_sdk.init(dsn, release=event["release"], default_integrations=False, traces_sample_rate=1.0)
        self.addCleanup(sentry_sdk.get_client().close)
        sentry_sdk.set_user(event.pop("user"))
        sentry_sdk.add_breadcrumb(message="secret crumb")
        sentry_sdk.get_isolation_scope().start_session()
        sentry_sdk.capture_event({key: event[key] for key in event.keys() - {"timestamp", "breadcrumbs"}})
        sentry_sdk.capture_message("secret message")
        sentry_sdk.get_isolation_scope().end_session()
        sentry_sdk.flush(30)

        self.assertIn("transaction", sentry_sdk.get_client().transport._disabled_until)
        self.assertNotIn("error", sentry_sdk.get_client().transport._disabled_until)
        self.collector.kill()
        self.collector.wait()
        report = self.json("report", "--store", "store")
        self.assertEqual([(cause["function"], cause["source"]) for cause in report["causes"]], [("Larder+0x8a43", "sentry")])
        self.assertEqual(report["releases"][0]["exits"]["foreground"], {"abnormal": 1})
        shown = self.json("show", "--install", "install-1", "--store", "store")["events"]
        self.assertEqual([event["labels"] for event in shown], [{"environment": "production", "screen": "Shelves"}])
        files = b"".join(file.read_bytes() for file in self.folder.rglob("*") if file.is_file())
        for word in [b"secret", b"ada@", b"203.0.113.7", b"install-1"]:
            self.assertNotIn(word, files)

    def test_the_key_is_the_upload_token_and_reads_nothing(self):
        self.collect()
        self.assertEqual(self.send(headers={}).status, 401)
        self.assertEqual(self.send(headers={"X-Sentry-Auth": "Sentry sentry_key=wrong"}).status, 401)
        self.assertEqual(self.send(headers={}, path=f"/api/1/envelope/?sentry_key={UPLOAD}").status, 200)
        self.assertEqual(self.ask("GET", "/v1/report", headers=AUTH).status, 401)
        self.assertEqual(self.ask("GET", CHUNKS, headers={"Authorization": f"Bearer {UPLOAD}"}).status, 403)
        self.assertEqual(self.cli("send-envelope", "--raw", REPORTERS / "sentry-flat-tree.envelope").returncode, 0)
        self.assertEqual(self.json("report", "--store", "store")["releases"][0]["events"], {"hang": 1, "crash": 1})

    def test_only_what_can_never_succeed_gets_an_error_status(self):
        self.collect("--max-upload", "1")
        answer = self.send(b'{"event_id":"0a"}\n{"type":"log"}\n{}\n')
        self.assertEqual((answer.status, json.loads(answer.body)), (200, {"id": "0a"}))
        self.assertEqual(self.send(b"no envelope").status, 400)
        self.assertEqual(self.send(CRASH[:300]).status, 400)
        self.assertEqual(self.send(CRASH + bytes(1 << 20)).status, 413)
        self.assertEqual(self.send(gzip.compress(CRASH + b" " * (5 << 20))).status, 413)
        self.assertEqual(self.send(headers={**AUTH, "Content-Encoding": "br"}).status, 415)

    def test_an_envelope_over_the_rate_gets_no_answer(self):
        self.collect("--max-rate", "1")
        with self.assertRaises(ConnectionError):
            for _ in range(1000):
                self.assertEqual(self.send().status, 200)

    def test_an_envelope_that_the_store_cannot_take_gets_no_answer(self):
        self.hangar("ingest", REPORTERS / "kscrash.json", "--store", "store")
        self.collect(prelude="ulimit -f 1024")
        with self.assertRaises(ConnectionError):
            for number in range(5000):
                self.assertEqual(self.send(CRASH.replace(b"%032x" % 1, b"%032x" % number)).status, 200)
        self.assertIn(b"hangar_envelopes_deferred_total 1", self.ask("GET", "/metrics", headers=AS_ADMIN).body)

    def test_envelopes_are_forwarded_whole_and_again_after_a_fault(self):
        received = queue.Queue()
        statuses = [503]

        def sentry(request):
            received.put(request)
            return (statuses.pop() if statuses else 200), {}, {}

        dsn = self.stand_in(sentry).replace("//", "//theirkey@") + "/42"
        self.collect("--forward", dsn)
        packed = gzip.compress(CRASH)
        answer = self.send(packed, {**AUTH, "Content-Encoding": "gzip"})
        self.assertEqual((answer.status, answer.getheader("X-Sentry-Rate-Limits")), (200, None))
        for _ in range(2):
            request = received.get(timeout=60)
            self.assertEqual((request.path, request.body, request.headers["Content-Encoding"]), ("/api/42/envelope/", packed, "gzip"))
            self.assertIn("sentry_key=theirkey", request.headers["X-Sentry-Auth"])
            self.assertNotIn(UPLOAD, str(request.headers))

        items = b'\n{"type":"transaction"}\n{}\n'
        self.assertEqual(self.send(gzip.compress(json.dumps({"dsn": "ours", "trace": {"public_key": UPLOAD}}).encode() + items)).status, 200)
        self.collector.terminate()
        self.assertEqual(self.collector.wait(), 0)
        body = received.get_nowait().body
        self.assertEqual(json.loads(body.removesuffix(items)), {"dsn": dsn, "trace": {"public_key": "theirkey"}})
        self.assertNotIn("theirkey", (self.folder / "log").read_text())

    def test_sentry_cli_uploads_symbols_of_several_chunks(self):
        self.collect()
        shutil.copytree(DSYMS, self.folder / "dSYMs")
        with next((self.folder / "dSYMs").rglob("DWARF/Shop")).open("ab") as file:
            file.write(os.urandom(9 << 20))
        self.assertNotEqual(self.upload_symbols("dSYMs", token=UPLOAD).returncode, 0)
        for _ in range(2):
            outcome = self.upload_symbols("dSYMs")
            self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        self.assertEqual([file for file in (self.folder / "tmp").rglob("*") if file.is_file()], [])
        self.collector.kill()
        self.collector.wait()
        report = self.json("report", DSYMS.parent / "reports", "--store", "store")
        self.assertEqual(report["missingSymbols"], [])
        self.assertIn("PriceFormatter.string(_:)", [cause["function"] for cause in report["causes"]])

    def test_chunks_are_checked_against_their_names(self):
        self.collect()

        def send(name, data):
            body, headers = form(("file_gzip", name, gzip.compress(data)))
            return self.ask("POST", CHUNKS, body, {**headers, **AS_ADMIN}).status

        def assemble(name, chunks):
            answer = self.ask("POST", ASSEMBLY, json.dumps({name: {"name": "../Shop", "chunks": chunks}}), AS_ADMIN)
            return json.loads(answer.body)[name]["state"] if answer.status == 200 else answer.status

        self.assertEqual(send(sha1(b"other"), b"text"), 400)
        self.assertEqual(send(sha1(bytes(5 << 20)), bytes(5 << 20)), 413)
        self.assertEqual(assemble(sha1(b"text"), ["../../store/hangar.sqlite"]), 400)
        self.assertEqual(assemble(sha1(b"text"), [sha1(b"text")]), "not_found")
        for name in [sha1(b"other"), sha1(b"text")]:
            self.assertEqual(send(sha1(b"text"), b"text"), 200)
            self.assertEqual(assemble(name, [sha1(b"text")]), "error")

    def test_kscrashs_sink_sends_a_form_with_the_token_in_its_address(self):
        self.collect()
        reports = [json.loads((REPORTERS / name).read_text()) for name in ["kscrash.json", "kscrash-profile.json"]]
        body, headers = form(("reports", "reports.json", json.dumps(reports).encode() + b" " * 200_000))
        self.assertEqual(self.ask("POST", "/v1/reports?token=wrong", body, headers).status, 401)
        self.assertEqual(self.ask("POST", f"/v1/reports?token={ADMIN}", body, headers).status, 401)
        self.assertEqual(self.ask("POST", f"/v1/reports?token={UPLOAD}", body[:-20], headers).status, 400)
        self.assertEqual(self.ask("POST", f"/v1/reports?token={UPLOAD}", body, headers).status, 200)
        self.assertEqual(self.json("report", "--store", "store")["releases"][0]["events"], {"crash": 1, "profile": 1})
