"""The HTML pages, as a reader uses them. `make test-browser` runs these."""

from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import pages
from browser import FileTests

# The lowest contrast of any text on show with the nearest background behind it, by WCAG's formula.
LOWEST_CONTRAST = """
const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
  .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
  .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
return Math.min(...[...document.querySelectorAll("body *")]
  .filter((node) => node.checkVisibility() && [...node.childNodes].some((child) => child.nodeValue?.trim()))
  .map((node) => {
    let behind = node;
    while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
    const ratio = luminance(getComputedStyle(node).color) / luminance(getComputedStyle(behind).backgroundColor);
    return Math.max(ratio, 1 / ratio);
  }));
"""


class PageTests(FileTests):
    write = staticmethod(pages.write)

    def open(self, name, **options):
        self.browser.open(self.pages[name], **options)
        return self.browser

    def frame(self, name):
        return self.browser.one(f'.frames [aria-label*="{name}"]')

    def selected(self):
        return self.browser.one('.frames [aria-selected="true"]').get_attribute("aria-label")

    def width(self, name):
        return self.frame(name).rect["width"] / self.frame("All").rect["width"]

    def test_a_click_zooms_and_the_button_resets(self):
        browser = self.open("report")
        self.assertAlmostEqual(self.width("ThumbnailLoader"), 0.22, delta=0.01)
        self.frame("ThumbnailLoader").click()
        self.assertAlmostEqual(self.width("ThumbnailLoader"), 1, delta=0.01)
        self.assertEqual(browser.all('.frames [aria-label*="PriceFormatter"]'), [])
        self.assertIn("22% of this graph", browser.one(".status").text)
        browser.one(".tools button").click()
        self.assertAlmostEqual(self.width("ThumbnailLoader"), 0.22, delta=0.01)

    def test_a_graph_words_its_amounts_as_the_text_does(self):
        amounts = [[1, "share"], [0.25, "share"], [1.5, "share"], [1, "count"], [1, "samples"]]
        words = self.open("report").run("return arguments[0].map((amount) => formatAmount(...amount))", amounts)
        self.assertEqual(words, ["100%", "25%", "1.5 builds' worth", "1", "1 sample"])

    def test_search_marks_frames_and_counts_each_stack_once(self):
        browser = self.open("report")
        field = browser.one(".tools input")
        cases = [("priceformatter", "2 matches, 26%", 2), ("main", "3 matches, 100%", 3), ("(*", "No match", 0)]
        for text, result, marked in cases:
            field.clear()
            field.send_keys(text)
            self.assertEqual((browser.one(".tools output").text, len(browser.all(".match"))), (result, marked))

    def test_the_keyboard_alone_reaches_a_cause_and_works_its_graph(self):
        browser = self.open("report")
        for _ in range(30):
            browser.press(Keys.TAB)
            if "PriceFormatter" in browser.driver.switch_to.active_element.text:
                break
        browser.press(Keys.ENTER)
        self.assertTrue(browser.driver.current_url.endswith("#" + pages.top_cause(*pages.SAMPLE)))
        browser.press(Keys.TAB, Keys.TAB)
        self.assertEqual(browser.driver.switch_to.active_element.get_attribute("role"), "tree")
        self.assertEqual(self.selected(), "◆ PriceFormatter.string(_:)")
        browser.press(Keys.UP, Keys.UP, Keys.RIGHT)
        self.assertEqual(self.selected(), "CatalogViewController.cellForItem(at:)")
        browser.press(Keys.ENTER, Keys.DOWN)
        self.assertAlmostEqual(self.width("ProductCell"), 1, delta=0.01)
        browser.press(Keys.ESCAPE, Keys.UP, Keys.LEFT)
        self.assertEqual(self.selected(), "SearchViewController.cellForResult(at:)")
        browser.press("/", "icu", Keys.ENTER)
        self.assertEqual(self.selected(), "libicucore.A.dylib")
        browser.press(Keys.TAB, Keys.TAB)
        self.assertTrue(browser.run("return !document.activeElement.closest('.flame')"), "the graph holds the focus")

    def test_an_address_opens_its_cause_even_among_the_folded_ones(self):
        anchor = self.open("large").all(".more .cause")[5].get_attribute("id")
        browser = self.open("large", fragment="#" + anchor)
        self.assertTrue(browser.one(f'[id="{anchor}"] .frames').is_displayed())
        self.assertLess(abs(browser.run("return document.querySelector(':target').getBoundingClientRect().top")), 50)

    def test_the_differential_graph_blames_only_the_new_cause(self):
        browser = self.open("comparison")
        self.assertEqual(self.frame("PriceFormatter").get_attribute("aria-label"), "▲ new PriceFormatter.string(_:)")
        self.assertIn("level", self.frame("ThumbnailLoader").get_attribute("class"))
        Select(browser.one(".tools select")).select_by_visible_text("2.0.0")
        self.assertEqual(browser.all('.frames [aria-label*="PriceFormatter"]'), [])
        self.assertAlmostEqual(self.width("ThumbnailLoader"), 0.30, delta=0.01)

    def test_light_and_dark_are_both_legible(self):
        for name in ["report", "cause", "comparison"]:
            for scheme, background in [("light", "255, 255, 255"), ("dark", "18, 21, 26")]:
                with self.subTest(page=name, scheme=scheme):
                    browser = self.open(name, scheme=scheme)
                    browser.unfold()
                    self.assertIn(background, browser.one("body").value_of_css_property("background-color"))
                    self.assertGreaterEqual(browser.run(LOWEST_CONTRAST), 4.5)

    def test_no_page_scrolls_sideways(self):
        for name in self.pages:
            for width in [375, 850]:
                with self.subTest(page=name, width=width):
                    browser = self.open(name, width=width)
                    browser.unfold()
                    self.assertEqual(len(browser.all(".frames")), len(browser.all(".flame")))
                    page = browser.one("html")
                    self.assertEqual(page.get_property("scrollWidth"), page.get_property("clientWidth"))

    def test_hostile_names_stay_text(self):
        shown = pages.HOSTILE.replace("\u001b", "\\u{1b}").replace("\u202e", "\\u{202e}")
        for name in ["hostile report", "hostile cause", "hostile comparison"]:
            with self.subTest(page=name):
                browser = self.open(name)
                browser.unfold()
                self.assertEqual(browser.all("img"), [])
                self.assertIn(shown, browser.one("h1").text)
                self.assertIn(shown, browser.one('.frames [aria-level="2"]').get_attribute("textContent"))
                self.assertIn("<img src=x>.json", browser.one("#left-out").text)

    def test_the_policy_stops_any_other_script(self):
        browser = self.open("cause")
        script = "Object.assign(document.createElement('script'), {text: 'window.ran = true'})"
        browser.run(f"document.body.append({script})")
        self.assertIsNone(browser.run("return window.ran"))
        self.assertIn("Content Security Policy", " ".join(browser.console()))

    def test_a_large_report_stays_small_and_says_what_was_cut(self):
        browser = self.open("large")
        self.assertLess(self.pages["large"].stat().st_size, 1_500_000)
        self.assertEqual((len(browser.all(".plot > div")), len(browser.all(".plot > .unknown"))), (50, 1))
        self.assertEqual(self.frame("frames folded").get_attribute("aria-label"), "49,800 frames folded")
        drawn = browser.all('.frames > div > [style$="--row:1"]')
        covered = sum(box.rect["width"] for box in drawn) / self.frame("All").rect["width"]
        self.assertAlmostEqual(covered, 1, delta=0.01, msg="narrow frames leave a gap")
        self.assertIn("smaller causes", browser.one(".rest").text)
