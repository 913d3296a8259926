"""The collector's live pages, from an app's hang to a reader's browser."""

import os
import subprocess
import tempfile
import unittest
import urllib.request
from pathlib import Path

from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

import pages
from browser import Browser

UPLOAD, ADMIN = "upload-token-for-tests", "admin token+for&tests"


class CollectorTests(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        command = [pages.PROGRAM, "serve", "--listen", "127.0.0.1:0", "--store", self.folder / "store"]
        environment = {**os.environ, "HANGAR_UPLOAD_TOKEN": UPLOAD, "HANGAR_ADMIN_TOKEN": ADMIN}
        server = self.enterContext(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        self.address = server.stdout.readline().split()[-1]
        self.browser = Browser()
        self.addCleanup(self.browser.driver.quit)

    def send(self, method, path, body):
        request = urllib.request.Request(self.address + path, body, {"Authorization": f"Bearer {ADMIN}"}, method=method)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120).close()

    def follow(self, text):
        """Clicks the link or button with this text, and waits for the next page."""
        found = self.browser.driver.find_elements(By.XPATH, f'//a[.="{text}"] | //button[.="{text}"]')
        target = next(element for element in found if element.is_displayed())
        self.browser.click_through(target)

    def sign_in(self, path, token=ADMIN, **options):
        self.browser.open(self.address + path, **options)
        self.browser.one("[name=token]").send_keys(token)
        self.follow("Sign in")

    def text(self, selector="main"):
        return self.browser.one(selector).text

    def test_a_hang_is_named_once_its_symbols_arrive(self):
        sender = pages.PROGRAM.with_name("Sender")
        said = subprocess.check_output([sender, self.folder / "reports", self.address, UPLOAD], text=True, timeout=120)
        self.assertEqual(said, "refused 0, remaining 0\n")
        self.sign_in("/report")
        self.assertIn("Sender+0x", self.text())
        self.assertNotIn("sortCatalogue", self.text())
        self.follow("Symbols")
        self.assertEqual(self.text("h1"), "Symbols are missing for 1 build")

        self.send("PUT", "/v1/symbols?name=Sender", sender.read_bytes())
        self.follow("Symbols")
        self.assertIn("lack none", self.text("h1"))
        self.follow("Report")
        self.assertRegex(self.text(".causes"), r"sortCatalogue\(\)\nSender · Sender.swift:\d+")

    def test_a_shared_address_survives_signing_in_and_every_view_has_one(self):
        for file in (pages.REPOSITORY / "Tests/Fixtures/TwoReleases/reports").iterdir():
            self.send("POST", "/v1/reports", file.read_bytes())
        for file in (pages.REPOSITORY / "Tests/Fixtures/TwoReleases/dSYMs").glob("*/Contents/Resources/DWARF/Shop"):
            self.send("PUT", "/v1/symbols?name=Shop", file.read_bytes())
        self.sign_in("/", token=UPLOAD)
        self.assertIn("not the admin token", self.text())
        self.sign_in("/report?device=iPhone*")
        self.assertEqual(self.browser.driver.current_url, self.address + "/report?device=iPhone*")
        self.assertEqual(self.browser.run("return document.cookie"), "")
        self.browser.console()

        Select(self.browser.one("[name=release]")).select_by_value("2.0.0+200")
        self.follow("Apply")
        self.assertNotIn("PriceFormatter", self.text())
        cause = self.text(".cause code")
        self.browser.one(".cause summary").click()
        self.follow("All about this cause")
        self.assertEqual(self.text("h1"), cause)
        self.assertRegex(self.browser.driver.current_url, r"/causes/\w{16}\?release=2.0.0%2B200&device=iPhone\*$")
        self.assertTrue(self.browser.all(".frames"))
        self.follow("Compare")
        self.assertIn("base=2.0.0%2B200&candidate=2.1.0%2B210&device=iPhone*", self.browser.driver.current_url)
        self.assertIn("worse", self.text("h1"))
        self.assertEqual(self.browser.console(), [])
        self.follow("Sign out")
        self.assertEqual(self.text("h1"), "Sign in")

    def test_hostile_names_stay_text_and_fit_a_phone(self):
        self.send("POST", "/v1/reports", pages.hang(pages.HOSTILE, pages.HOSTILE, [16, 32]).encode())
        self.sign_in("/?device=%22%3E%3Cimg%20src=x%3E", width=360, scheme="dark")
        self.assertEqual(self.browser.one("[name=device]").get_attribute("value"), '"><img src=x>')
        for link in ["Clear", "Trend", "Events", "Compare", "Symbols"]:
            self.follow(link)
            self.assertIn("</script>", self.text("[name=app]"))
            self.assertEqual(self.browser.all("img"), [])
            self.assertLessEqual(self.browser.run("return document.documentElement.scrollWidth"), 360)
