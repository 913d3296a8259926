"""From the commit that adds a stall to a confirmed fix, and to its return: a real program, collector, repository and browser."""

import json
import os
import queue
import subprocess
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pages
from browser import Browser
from selenium.webdriver.common.by import By

ADMIN = "admin-token-for-the-story"
INSTALLS = 24
MAIN = """import Glibc
import HangarMonitor

var configuration = Monitor.Configuration()
configuration.app = "com.example.shop"
configuration.version = CommandLine.arguments[1]
configuration.installID = CommandLine.arguments[2]
let monitor = Monitor.start(directory: CommandLine.arguments[3], configuration: configuration)
try await Task.sleep(for: .milliseconds(700))
loadCatalogue(of: UInt32(CommandLine.arguments[2])!)
try await Task.sleep(for: .milliseconds(700))
monitor.stop()
"""
CATALOGUE = "import Glibc\n\nfunc loadCatalogue(of install: UInt32) {{\n{}}}\n"
STALL = "    sleep(1 + install % 2)\n"


class StoryTests(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.repository = self.folder / "shop"
        (self.repository / "Sources").mkdir(parents=True)
        self.git("init", "-q", "-b", "main")
        self.git("remote", "add", "origin", "git@github.com:example/shop.git")
        self.alerts = alerts = queue.Queue()

        class Receiver(BaseHTTPRequestHandler):
            def do_POST(self):
                alerts.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(204)
                self.end_headers()

            def log_message(self, *_):
                pass

        self.receiver = self.enterContext(HTTPServer(("127.0.0.1", 0), Receiver))
        threading.Thread(target=self.receiver.serve_forever, daemon=True).start()
        self.addCleanup(self.receiver.shutdown)
        self.collector = None
        self.restart()
        self.browser = Browser()
        self.addCleanup(self.browser.driver.quit)

    def restart(self):
        """A collector looks for findings as it starts, and otherwise minutes after an upload."""
        if self.collector:
            self.collector.terminate()
            self.collector.wait()
        command = [pages.PROGRAM, "serve", "--listen", "127.0.0.1:0", "--store", self.folder / "store", "--repo", self.repository]
        command += ["--webhook", f"http://127.0.0.1:{self.receiver.server_port}/"]
        environment = {**os.environ, "HANGAR_UPLOAD_TOKEN": "upload", "HANGAR_ADMIN_TOKEN": ADMIN, "no_proxy": "127.0.0.1"}
        process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.collector = self.enterContext(process)
        self.addCleanup(process.terminate)
        self.address = process.stdout.readline().split()[-1]

    def git(self, *words):
        identity = ["-c", "user.name=Generated", "-c", "user.email=generated@example.com"]
        subprocess.run(["git", "-C", self.repository, *identity, *words], check=True)

    def commit(self, subject, body):
        (self.repository / "Sources/Catalogue.swift").write_text(CATALOGUE.format(body))
        self.git("add", "-A")
        self.git("commit", "-q", "-m", subject)

    def hangar(self, *words):
        command = [pages.PROGRAM, *words, "--server", self.address]
        return subprocess.run(command, env={**os.environ, "HANGAR_TOKEN": ADMIN}, capture_output=True, text=True, check=False)

    def release(self, version):
        """Tags it, builds it, runs it on every install, and sends the symbols and the reports."""
        self.git("tag", f"v{version}")
        built = pages.PROGRAM.parent
        modules = ["HangarMonitor", "HangarLifecycle", "HangarPlatform", "CHangarSystem"]
        objects = [path for module in modules for path in (built / f"{module}.build").rglob("*.o")]
        program = self.folder / version / "Shop"
        program.parent.mkdir()
        flags = ["-g", "-swift-version", "6", "-module-name", "Shop", "-I", built / "Modules", "-Xlinker", "--build-id"]
        flags += ["-Xcc", f"-fmodule-map-file={built}/CHangarSystem.build/module.modulemap"]
        subprocess.run(["swiftc", *flags, *self.repository.glob("Sources/*.swift"), *objects, "-o", program], check=True)
        reports = program.parent / "reports"
        runs = [subprocess.Popen([program, version, str(number), reports / str(number)]) for number in range(INSTALLS)]
        self.assertEqual({run.wait() for run in runs}, {0})
        sent = self.hangar("ingest", reports, "--symbols", program)
        self.assertEqual(sent.returncode, 0, sent.stderr)
        self.restart()

    def alert(self, kind, version):
        while True:
            alert = self.alerts.get(timeout=120)
            if (alert["finding"]["type"], alert["finding"]["version"]) == (kind, version):
                return alert

    def click(self, text):
        self.browser.click_through(self.browser.driver.find_element(By.XPATH, f'//a[.="{text}"] | //button[.="{text}"]'))

    def test_a_stall_is_found_fixed_confirmed_and_found_again(self):
        (self.repository / "Sources/main.swift").write_text(MAIN)
        (self.repository / "CODEOWNERS").write_text("* @example/everyone\nCatalogue.swift @example/catalogue\n")
        self.commit("Start", "    _ = getpid()\n")
        self.release("1.0")

        self.commit("Wait for the prices", "    _ = getpid()\n" + STALL)
        self.commit("Note the user", "    _ = getpid()\n" + STALL + "    _ = getuid()\n")
        self.release("1.1")
        self.assertEqual(self.hangar("compare", "1.0", "1.1").returncode, 1)
        self.assertIn("loadCatalogue(of:)", self.alert("regression", "1.1")["text"])

        self.browser.open(self.address + "/")
        self.browser.one("[name=token]").send_keys(ADMIN)
        self.click("Sign in")
        self.click("loadCatalogue(of:)")
        self.assertIn(STALL.strip(), self.browser.one("#code mark").text)
        self.assertIn("Owned by @example/catalogue.", self.browser.one("#code").text)
        commits = self.browser.all("#code .entries a")
        self.assertEqual([link.text for link in commits], ["Wait for the prices", "Note the user"])
        self.assertRegex(commits[0].get_attribute("href"), "^https://github.com/example/shop/commit/[0-9a-f]{40}$")
        self.browser.unfold()
        self.browser.one("button.copy").click()
        self.assertIn("Wait for the prices", self.browser.run("return getSelection().toString()"))

        self.browser.one(".marks [name=in]").send_keys("1.2")
        self.browser.one(".marks [name=note]").send_keys("<b>No more waiting</b>")
        self.click("Mark fixed")
        self.assertIn('"<b>No more waiting</b>". The fix is not confirmed yet', self.browser.one(".answer").text)

        self.commit("Do not wait", "    _ = getuid()\n")
        self.release("1.2")
        self.assertIn("Confirmed fix", self.alert("fixConfirmed", "1.2")["text"])

        self.commit("Wait again", STALL + "    _ = getuid()\n")
        self.release("1.3")
        cause = self.alert("returned", "1.3")["finding"]["causes"][0]["id"]
        answer = json.loads(self.hangar("cause", cause, "--repo", self.repository, "--format", "json").stdout)["causes"][0]
        self.assertEqual(answer["state"], "returned")
        self.assertEqual([commit["subject"] for commit in answer["commits"]], ["Wait again"])
