"""Runs `hangar` in a folder of its own, and builds the program with planted shares."""

import functools
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

HERE: Path = Path(__file__).resolve().parent
ROOT: Path = HERE.parents[1]
PROGRAM: str = os.environ["HANGAR"]
CORPUS: Path = Path(os.environ.get("HANGAR_CORPUS", "no corpus"))


@functools.cache
def planted(*flags: str) -> Path:
    program = ROOT / ".build" / "lab" / ("fp" if flags else "plain") / "planted"
    program.parent.mkdir(parents=True, exist_ok=True)
    sources = ["-parse-as-library", "-import-objc-header", HERE / "Planted.h", HERE / "Planted.swift"]
    subprocess.run(["swiftc", "-O", *flags, *sources, "-o", program], check=True)
    return program


def hangar(*arguments: object, folder: Path, **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [PROGRAM, *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=False, timeout=300,
        env={**os.environ, "HANGAR_STORE": str(folder / "store")}, **options)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def hangar(self, *arguments, status=0, **options):
        outcome = hangar(*arguments, folder=self.folder, **options)
        self.assertEqual(outcome.returncode, status, outcome.stdout[-2000:] + outcome.stderr[-2000:])
        return outcome

    def json(self, *arguments, status=0):
        return json.loads(self.hangar(*arguments, "--format", "json", status=status).stdout)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def start(self, *words, **options):
        process = self.enterContext(subprocess.Popen(list(map(str, words)), cwd=self.folder, text=True, **options))
        self.addCleanup(process.kill)
        return process

    def wait_for_rows(self):
        """The recorder writes four times a second."""
        path = self.folder / "run.hangar"
        for _ in range(3000):
            if path.exists() and b'["state"' in path.read_bytes():
                return
            time.sleep(0.01)
        self.fail("nothing was recorded")

    def shares(self, *arguments):
        return {cause["function"]: round(cause["share"], 3) for cause in self.json(*arguments)["causes"]}
