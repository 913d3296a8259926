"""`hangar pull`, against a stand-in that answers as App Store Connect's specification says. Nothing here contacts Apple."""

import json
import time
from urllib.parse import parse_qs, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from support import REPORTERS, Case

APP = "com.example.larder"
METRICS = json.loads((REPORTERS / "asc-perf-power.json").read_text())


def pem(key):
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def error(status, detail="", headers=None):
    return status, {"errors": [{"status": str(status), "code": "CODE", "title": "Refused", "detail": detail}]}, headers or {}


def logs(function, depth=1):
    """One log, whose stack ends in this function. It is written by hand, since `json` cannot nest so deep."""
    frame = '{{"symbolName":"{}","binaryName":"Larder","fileName":"Pantry.swift","lineNumber":"9","sampleCount":5,"subFrames":['
    tree = frame.format("run()") * depth + frame.format(function) + "]}" * (depth + 1)
    return ('{"productData":[{"diagnosticLogs":[{"callStackTree":[{"callStacks":[{"callStackRootFrames":[' + tree + "]}]}]}]}]}").encode()


class PullTests(Case):
    def setUp(self):
        super().setUp()
        self.key = ec.generate_private_key(ec.SECP256R1())
        (self.folder / "AuthKey_KEY1.p8").write_bytes(pem(self.key))
        self.signatures = {
            "b2": {"s1": ("HANGS", 0.6), "s2": ("HANGS", 0.3), "s3": ("LAUNCHES", 1.0)}, "b1": {"s4": ("HANGS", 1.0)},
        }
        self.logs = {"s1": logs("Pantry.sortAll()", depth=600), "s2": logs("Pantry.load()"), "s4": logs("Pantry.load()")}
        self.requests, self.claims, self.tokens, self.faults = [], [], set(), {}
        self.left = 3500
        self.origin = self.stand_in(self.answer)

    def answer(self, request):
        url = urlsplit(request.path)
        self.requests.append(url.path)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.tokens.add(token)
        try:
            claims = jwt.decode(token, self.key.public_key(), ["ES256"], audience="appstoreconnect-v1", options={"require": ["iat", "exp"]})
        except jwt.InvalidTokenError:
            return error(401, f"not a token: {token}")
        if claims["exp"] - claims["iat"] > 1200 or jwt.get_unverified_header(token) != {"alg": "ES256", "kid": "KEY1", "typ": "JWT"}:
            return error(401)
        self.claims.append(claims)
        if self.left == 0:
            self.fail("a request past the rate limit")
        self.left -= 1
        if self.faults.get(url.path):
            return self.faults[url.path].pop(0)
        status, body, _ = self.route(url.path.split("/")[2:], {key: value[0] for key, value in parse_qs(url.query).items()}, request)
        return status, body, {"X-Rate-Limit": f"user-hour-lim:3500;user-hour-rem:{self.left};"}

    def route(self, path, query, request):
        def page(items, included=()):
            """One item at a time, and then an empty page."""
            start = int(query.get("cursor", 0))
            link = f"{self.origin}/v1/{'/'.join(path)}?{urlencode({**query, 'cursor': start + 1})}"
            links = {"next": link} if start < len(items) else {}
            return 200, {"data": items[start:start + 1], "included": list(included[start:start + 1]), "links": links}, {}

        def typed(name, body):
            return (200, body, {}) if request.headers["Accept"] == f"application/vnd.apple.{name}+json" else error(406)

        if int(query.get("limit", 1)) > 200:
            return error(400)
        match path:
            case ["apps"]:
                return page([{"id": str(number), "attributes": {"bundleId": name}} for number, name in enumerate([APP + ".clip", APP])])
            case ["builds"] if (query["filter[app]"], query["include"]) == ("1", "preReleaseVersion"):
                names = [("b3", "../3.0", "300"), ("b2", "2.1.0", "210"), ("b1", "2.0.0", "200")]
                builds = [
                    {"id": build, "attributes": {"version": number}, "relationships": {"preReleaseVersion": {"data": {"id": "v" + build}}}}
                    for build, _, number in names]
                return page(builds, [{"id": "v" + build, "attributes": {"version": version}} for build, version, _ in names])
            case ["builds", build, "diagnosticSignatures"] if build in self.signatures:
                return page([
                    {"id": name, "attributes": {"diagnosticType": kind, "signature": f"Larder: {name}() + 4", "weight": weight}}
                    for name, (kind, weight) in self.signatures[build].items()])
            case ["diagnosticSignatures", name, "logs"] if name in self.logs:
                return typed("diagnostic-logs", self.logs[name])
            case ["apps", "1", "perfPowerMetrics"]:
                return typed("xcode-metrics", METRICS)
            case ["apps", "1", "betaFeedbackCrashSubmissions"] if query["fields[betaFeedbackCrashSubmissions]"] == "createdDate":
                return page([{"id": "c1"}, {"id": "c2"}])
            case ["betaFeedbackCrashSubmissions", "c1", "crashLog"]:
                text = (REPORTERS / "plcrashreporter.txt").read_text()
                return 200, {"data": {"id": "c1", "type": "betaCrashLogs", "attributes": {"logText": text}}}, {}
        return error(404)

    def pull(self, *flags, status=0, **environment):
        self.requests.clear()
        signing_in = [] if environment else ["--key", "AuthKey_KEY1.p8"]
        outcome = self.hangar("pull", "app-store-connect", "--app", APP, "-o", "apple", "--origin", self.origin, *signing_in, *flags, **environment)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        said = " ".join((outcome.stdout + outcome.stderr).split())
        saved = "".join(file.read_text() for file in self.folder.glob("apple/**/*.json"))
        for secret in [token.split(".")[-1] for token in self.tokens] + [pem(self.key).decode().split("\n")[1]]:
            self.assertNotIn(secret, said + saved)
        return said

    def shares(self, *place):
        causes = self.json("report", *(place or ["apple"]), "--release", "2.1.0", "--kind", "hang")["causes"]
        return {cause["function"]: round(cause["share"], 6) for cause in causes}

    def test_a_first_answer_with_a_team_key(self):
        said = self.pull("--issuer", "team-1")
        self.assertIn("4 signatures in 2 builds, and 1 TestFlight crash log", said)
        self.assertIn("no data yet for 1 build, the logs of 1 signature, 1 TestFlight crash log", said)
        self.assertEqual({(claims.get("iss"), claims.get("sub")) for claims in self.claims}, {("team-1", None)})
        self.assertEqual(self.shares(), {"Pantry.sortAll()": 0.6, "Pantry.load()": 0.3})

        report = self.json("report", "apple", "--strict")
        self.assertEqual(report["sources"], ["appStoreConnect"])
        self.assertEqual([point["value"] for point in report["appleFigures"][0]["series"][0]["points"]], [1.5, 4])
        self.assertTrue(all(release["metrics"]["hangRate"] is None for release in report["releases"]))
        self.assertEqual([cause["channel"] for cause in report["causes"] if cause["kind"] == "crash"], ["testFlight"])
        comparison = self.hangar("compare", "2.0.0", "2.1.0", "apple")
        self.assertEqual(comparison.returncode, 3)
        self.assertIn("Apple's figures", comparison.stdout)

    def test_an_individual_key_and_a_ready_token(self):
        self.pull("--key-id", "KEY1", HANGAR_ASC_KEY=pem(self.key).decode())
        self.assertEqual({(claims.get("iss"), claims.get("sub")) for claims in self.claims}, {(None, "user")})
        claims = {"iss": "ready", "iat": int(time.time()), "exp": int(time.time()) + 600, "aud": "appstoreconnect-v1"}
        self.pull(HANGAR_ASC_TOKEN=jwt.encode(claims, self.key, "ES256", {"kid": "KEY1"}))
        self.assertEqual(self.claims[-1], claims)

    def test_a_wrong_key_is_named_and_never_shown(self):
        (self.folder / "AuthKey_KEY1.p8").write_bytes(pem(ec.generate_private_key(ec.SECP256R1())))
        self.assertIn("does not take the key", self.pull(status=2))
        (self.folder / "AuthKey_KEY1.p8").write_bytes(pem(ec.generate_private_key(ec.SECP384R1())))
        self.assertIn("P-256", self.pull(status=2))
        self.assertIn("cannot be read", self.pull("--key=" + pem(self.key).decode(), status=2))
        self.assertEqual(self.requests, [])

    def test_a_later_pull_fetches_only_what_is_new_and_a_store_follows(self):
        self.pull()
        self.json("ingest", "apple", "--store", "store")
        self.assertIn("0 files new or changed", self.pull())
        self.signatures["b2"] = {"s1": ("HANGS", 0.2), "s5": ("HANGS", 0.8)}
        self.logs["s5"] = logs("Pantry.index()")
        self.pull()
        self.assertEqual([path for path in self.requests if path.endswith("logs")], ["/v1/diagnosticSignatures/s5/logs"])
        self.assertNotIn("/v1/betaFeedbackCrashSubmissions/c1/crashLog", self.requests)
        self.json("ingest", "apple", "--store", "store")
        for place in [["apple"], ["--store", "store"]]:
            self.assertEqual(self.shares(*place), {"Pantry.index()": 0.8, "Pantry.sortAll()": 0.2})

    def test_it_stops_at_the_rate_limit_with_right_shares_and_resumes(self):
        self.left = 14
        self.assertIn("used up its requests for the hour", self.pull(status=2))
        self.assertEqual(len(self.requests), 14)
        self.assertEqual(self.shares(), {"Pantry.sortAll()": 0.6, "s2()": 0.3})
        self.left = 3500
        self.pull()
        self.assertNotIn("/v1/diagnosticSignatures/s1/logs", self.requests)
        self.assertEqual(self.shares(), {"Pantry.sortAll()": 0.6, "Pantry.load()": 0.3})

    def test_a_passing_fault_is_tried_again_and_a_forbidden_part_left_out(self):
        self.faults = {
            "/v1/builds": [error(429, headers={"Retry-After": "0"}), error(500, headers={"Retry-After": "0"})],
            "/v1/apps/1/betaFeedbackCrashSubmissions": [error(403, "wrong role")],
        }
        self.assertIn("TestFlight's crashes were left out", self.pull())
        self.faults = {"/v1/apps/1/perfPowerMetrics": [(200, b"<html>", {})]}
        self.assertIn("not JSON", self.pull(status=2))

    def test_a_lasting_fault_in_one_part_does_not_block_the_rest(self):
        self.faults = {"/v1/diagnosticSignatures/s1/logs": [error(500, headers={"Retry-After": "0"})] * 4}
        self.assertIn("the logs of signature s1 were left out", self.pull())
        self.assertIn("/v1/diagnosticSignatures/s2/logs", self.requests)
        self.assertIn("/v1/apps/1/betaFeedbackCrashSubmissions", self.requests)

    def test_the_token_goes_to_no_other_origin(self):
        strays = []
        other = self.stand_in(lambda request: strays.append(request) or (200, {"data": []}, {}))
        faults = {
            "another server": (200, {"data": [], "links": {"next": other + "/v1/apps"}}, {}),
            "redirects": (302, {}, {"Location": other + "/v1/apps"}),
            "never end": (200, {"data": [], "links": {"next": self.origin + "/v1/apps"}}, {}),
        }
        for words, fault in faults.items():
            self.faults = {"/v1/apps": [fault] * 3}
            self.assertIn(words, self.pull(status=2))
        self.assertEqual(strays, [])
