"""Runs the commands that the manual shows, compiles its Swift, and follows its links."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[2]
MANUAL: list[Path] = sorted(ROOT.glob("docs/*/*.md"))
PAGES: list[Path] = [
    *sorted(ROOT.glob("*.md")), *MANUAL, *sorted(ROOT.glob("Sources/Libraries/*/*.docc/*.md")), ROOT / "Examples/Landmarks/README.md",
    ROOT / "Tests/Corpus.md"]
APPLE_ONLY: re.Pattern[str] = re.compile(r"import (HangarApple|MetricKit|SwiftUI|UIKit)|MetricManager")


def blocks(page: Path, language: str) -> list[str]:
    return [text for word, text in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL) if word == language]


def commands(page: Path) -> str:
    """All that the page has its reader type, in order, and the steps of its workflows."""
    script: str = ""
    for language, text in re.findall(r"^```(sh|console|yaml)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL):
        if language == "console":
            text = "".join(re.findall(r"^\$ (.*\n)", text, re.MULTILINE))
        elif language == "yaml":
            steps: list[tuple[str, str]] = re.findall(r"run: \|\n(( +).*\n(?:\2.*\n)*)", text)
            text = "be_a_runner\n" + "".join(textwrap.dedent(step) for step, _ in steps)
        script += text
    # Folders stand in for the reader's own machine and database. `make test-clickhouse` runs those commands on a real one.
    return re.sub(r"http://\S*example\.com\S*", "database", script.replace("/var/lib/hangar", "store"))


def shown_output(page: Path) -> list[str]:
    return [line for text in blocks(page, "console") for line in text.splitlines() if line != "..." and not line.startswith("$ ")]


def doc_examples(source: Path) -> list[str]:
    comments: str = "".join(re.findall(r"^ */// ?(.*\n)", source.read_text(), re.MULTILINE))
    return re.findall(r"^```swift\n(.*?)^```$", comments, re.MULTILINE | re.DOTALL)


def library_flags() -> list[str]:
    flags: list[str] = ["-swift-version", "6", "-I", f"{ROOT}/.build/debug/Modules"]
    for folder in (".build/debug/CHangarSystem.build", "Sources/Libraries/CHangarImages/include"):
        flags += ["-Xcc", f"-fmodule-map-file={ROOT}/{folder}/module.modulemap"]
    return flags


def anchors(page: Path) -> set[str]:
    headings: list[str] = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTests(unittest.TestCase):
    def check(self, words: list[str], folder: str) -> str:
        """Returns its output. Whatever it leaves running, such as a collector, is ended."""
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            process: subprocess.Popen[bytes] = subprocess.Popen(
                words, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True,
                env={**os.environ, "ROOT": str(ROOT), "HANGAR_STORE": f"{folder}/store"})
            try:
                status: int = process.wait(timeout=300)
            finally:
                try:
                    os.killpg(process.pid, signal.SIGKILL)
                except ProcessLookupError:
                    pass
            output.seek(0)
            text: str = output.read()
            self.assertEqual(status, 0, text[-3000:])
            return text

    def test_commands_run_and_print_what_is_shown(self) -> None:
        pages: list[Path] = [page for page in PAGES if commands(page)]
        self.assertGreater(len(pages), 8)
        for page in pages:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                script: str = f'source "$ROOT/Tests/Manual/reader.sh"\n{commands(page)}'
                output: str = self.check(["bash", "-euxo", "pipefail", "-c", script], folder)
                self.assertEqual([line for line in shown_output(page) if line not in output], [])

    def test_the_examples_in_doc_comments_compile(self) -> None:
        libraries: list[str] = ["HangarImages", "HangarKit", "HangarLifecycle", "HangarMonitor", "HangarTesting", "HangarUpload"]
        program: str = "".join(f"import {name}\n" for name in ["Foundation", *libraries])
        examples: list[str] = [
            text for name in libraries for file in sorted((ROOT / "Sources/Libraries" / name).rglob("*.swift"))
            for text in doc_examples(file)]
        self.assertGreater(len(examples), 20)
        for number, text in enumerate(examples):
            program += f"@MainActor func example{number}() async throws {{\n{text}}}\n"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "Examples.swift").write_text(program)
            shutil.copy(ROOT / "Tests/Manual/App.swift", folder)
            self.check(["swiftc", "-typecheck", "-suppress-warnings", *library_flags(), "Examples.swift", "App.swift"], folder)

    def test_swift_compiles(self) -> None:
        flags: list[str] = library_flags()
        compiled: int = 0
        for page in PAGES:
            snippets: list[str] = blocks(page, "swift")
            portable: list[str] = [text for text in snippets if not APPLE_ONLY.search(text) and ".package(" not in text]
            compiled += len(portable)
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                for text in set(snippets) - set(portable):
                    Path(folder, "other.swift").write_text(text if APPLE_ONLY.search(text) else f"_ = [{text}]")
                    self.check(["swiftc", "-parse", "other.swift"], folder)
                if portable:
                    Path(folder, "main.swift").write_text("\n".join(portable))
                    shutil.copy(ROOT / "Tests/Manual/App.swift", folder)
                    self.check(["swiftc", "-typecheck", *flags, "main.swift", "App.swift"], folder)
        self.assertGreater(compiled, 8)

    def test_the_payload_saver_takes_deliveries_off_the_main_actor(self) -> None:
        """New Xcode projects isolate everything to the main actor, and MetricKit calls on a queue of its own."""
        saver: str = next(text for text in blocks(ROOT / "docs/reference/libraries.md", "swift") if "class PayloadSaver" in text)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "Saver.swift").write_text(saver.replace("import MetricKit", "import Foundation"))
            shutil.copy(ROOT / "Tests/Manual/Delivery.swift", folder)
            flags: list[str] = ["-swift-version", "6", "-default-isolation", "MainActor", "-warnings-as-errors"]
            self.check(["swiftc", "-typecheck", *flags, "Saver.swift", "Delivery.swift"], folder)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target: Path = page.parent / path if path else page
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_lists_every_page(self) -> None:
        readme: str = (ROOT / "README.md").read_text()
        self.assertGreater(len(MANUAL), 20)
        self.assertEqual([page.name for page in MANUAL if f"({page.relative_to(ROOT)})" not in readme], [])
