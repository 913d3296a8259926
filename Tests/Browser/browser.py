"""Headless Chromium, on local files and loopback alone."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        # No name resolves, so that a page that tried to load something would fail the test and reach nothing.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        for flag in ["--headless=new", "--disable-dev-shm-usage", rules]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def open(self, path, fragment="", width=1280, scheme="light"):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.driver.get("about:blank")
        self.driver.get((path if isinstance(path, str) else path.as_uri()) + fragment)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def click_through(self, target):
        """Clicks, and waits for the next page. While one document replaces another, any question may fail."""
        self.run("window.isLeaving = true")
        target.click()
        wait = WebDriverWait(self.driver, 60, poll_frequency=0.05, ignored_exceptions=[WebDriverException])
        wait.until(lambda _: self.run("return !window.isLeaving && document.readyState === 'complete'"))

    def settle(self):
        """Waits for the toggle events and redraws that are due."""
        script = "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))"
        self.driver.execute_async_script(script)

    def unfold(self):
        self.run("document.querySelectorAll('details').forEach((details) => details.open = true)")
        self.settle()

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def console(self):
        """What was logged since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses asked for since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]


class FileTests(unittest.TestCase):
    """Tests of the pages that `write` puts in a folder. None may log anything, or ask for another address."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.pages = cls.write(Path(folder.name))
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.driver.quit)
        cls.browser.driver.get("about:blank")
        cls.browser.requests()

    def tearDown(self):
        self.assertEqual(self.browser.console(), [])
        own = [path.as_uri() for path in self.pages.values()] + ["data:,"]
        self.assertEqual([url for url in self.browser.requests() if url.split("#")[0] not in own], [])
