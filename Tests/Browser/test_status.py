"""The pages that a team lives in, on a collector that has the sample."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import pages
from browser import Browser, FileTests
from selenium.webdriver.common.by import By

SAMPLE = [pages.REPOSITORY / "Sample/reports", "--symbols", pages.REPOSITORY / "Sample/dSYMs"]


class StatusTests(unittest.TestCase):
    @classmethod
    def serve(cls, store):
        command = [pages.PROGRAM, "serve", "--open", "--listen", "127.0.0.1:0", "--store", store]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        server = cls.enterClassContext(process)
        cls.addClassCleanup(server.terminate)
        return server.stdout.readline().split()[-1]

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        pages.hangar("ingest", *SAMPLE, "--store", cls.folder / "store")
        cls.address = cls.serve(cls.folder / "store")
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.driver.quit)

    def tearDown(self):
        self.assertEqual(self.browser.console(), [])

    def follow(self, text):
        found = self.browser.driver.find_elements(By.LINK_TEXT, text)
        self.browser.click_through(next(element for element in found if element.is_displayed()))

    def texts(self, selector):
        return [element.text for element in self.browser.all(selector)]

    def test_a_regression_has_a_badge_in_the_colour_of_its_card(self):
        self.browser.open(self.address + "/")
        badge, card = self.browser.run(
            "const style = (selector) => getComputedStyle(document.querySelector(selector));"
            "return [style('.status .regression .badge').color, style('.status .regression').borderLeftColor]"
        )
        self.assertEqual(badge, card)

    def test_a_finding_leads_to_its_cause_an_event_and_the_install_that_sent_it(self):
        self.browser.open(self.address + "/")
        self.assertRegex(self.texts("h1")[0], r"^The hang rate is up \d+% in 2.1.0\+210$")
        self.assertEqual(self.texts(".status .badge"), ["▲ Regression", "▲ Returned cause", "! Past incident"])
        self.follow("PriceFormatter.string(_:)")
        self.assertIn("History", self.texts("figcaption b"))
        self.assertIn("iPhone 11 (iPhone12,1)", self.texts(".cards")[0])
        self.browser.click_through(self.browser.one(".events a"))
        self.assertIn("Labels: plan=", self.texts("main")[0])
        self.assertIn("PriceFormatter.string(_:) at PriceFormatter.swift:7", self.texts("main")[0])
        self.follow("This install's events")
        self.assertEqual(self.texts("h1"), ["One install's events"])
        self.assertEqual(len(set(self.texts(".events td:nth-child(5)"))), 1)

    def test_the_trend_marks_findings_on_the_days_that_they_began(self):
        self.browser.open(self.address + "/trend")
        chart = self.browser.one(".by-day")
        days = chart.find_elements(By.CSS_SELECTOR, ".columns > div")
        self.assertEqual(len(days), 42)
        self.assertEqual(len(chart.find_elements(By.CSS_SELECTOR, ".rollout > div")), 42)
        for selector, date in [(".span", "2025-10-27"), (".flag", "2025-11-08")]:
            day = next(day for day in days if day.get_attribute("title").startswith(date))
            self.assertAlmostEqual(chart.find_element(By.CSS_SELECTOR, selector).rect["x"], day.rect["x"], delta=1)
        for label in self.texts(".by-day .scale:not(.use) span"):
            self.assertRegex(label, r"^[\d.,]+ ?[a-zA-Z/]+$")

    def test_a_slice_is_a_click_away_and_stays_on_the_page(self):
        self.browser.open(self.address + "/events")
        for menu, value in [("Device", "iPhone 11 (iPhone12,1)"), ("screen", "Orders")]:
            self.browser.driver.find_element(By.XPATH, f'//summary[.="{menu}"]').click()
            self.follow(value)
        self.assertTrue(self.browser.driver.current_url.endswith("/events?device=iPhone12,1&label=screen%3DOrders"))
        self.assertEqual({text.split(",")[0] for text in self.texts(".events td:nth-child(5)")}, {"iPhone 11 (iPhone12"})
        self.assertTrue(all("screen=Orders" in text for text in self.texts(".events td:nth-child(6)")))

    def test_the_pages_fit_a_phone(self):
        for path in ["/", "/trend", "/events"]:
            with self.subTest(path):
                self.browser.open(self.address + path, width=360, scheme="dark")
                self.assertLessEqual(self.browser.run("return document.documentElement.scrollWidth"), 360)

    def test_an_empty_collector_shows_how_to_send_to_its_own_address(self):
        address = self.serve(self.folder / "empty")
        self.browser.open(address + "/")
        self.assertIn(f"{address}/v1/reports", self.texts("pre")[0])
        command = self.texts("pre")[0].replace("tar c payloads", "tar c Tests/Fixtures/TwoReleases/reports")
        subprocess.run(command, shell=True, check=True, cwd=pages.REPOSITORY, capture_output=True, timeout=120)
        self.browser.open(address + "/")
        self.assertIn("The hang rate is up", self.texts("h1")[0])


class StatusFileTests(FileTests):
    @classmethod
    def write(cls, folder):
        written = {name: folder / f"{name}.html" for name in ["status", "trend", "show"]}
        for name, path in written.items():
            pages.hangar(name, *SAMPLE, "--format", "html", "-o", path)
        return written

    def test_files_have_the_charts_and_whole_events_and_load_nothing(self):
        for name, selector in [("status", ".status .by-day path"), ("trend", ".by-day .span"), ("show", ".more .entries")]:
            with self.subTest(name):
                self.browser.open(self.pages[name])
                self.assertTrue(self.browser.all(selector))
                self.assertEqual(self.browser.all("a[href^='/']"), [])
