"""Names each break of the libraries' API since the first release, and fails if the changelog has no step for one.

`swift package diagnose-api-breaking-changes` would build the whole tool at both commits. This builds only the old libraries, and
runs the digester that the command runs. It sees what Linux compiles, which leaves out HangarApple.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT: Path = Path(__file__).resolve().parents[1]
RELEASE: str = "dadd98c"
WORK: Path = ROOT / ".build" / f"api-{RELEASE}"
LIBRARIES: list[str] = ["HangarTesting", "HangarImages", "HangarUpload", "HangarMonitor", "HangarKit", "HangarLifecycle"]


def run(*words: object, folder: Path = ROOT) -> None:
    subprocess.run(list(map(str, words)), cwd=folder, check=True)


def build_release() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    run("git", "archive", "--output", WORK / "source.tar", RELEASE)
    run("tar", "xf", "source.tar", folder=WORK)
    # These bring the others with them.
    for library in LIBRARIES[:3]:
        run("swift", "build", "--quiet", "--target", library, folder=WORK)


def without_internals(node: dict[str, Any]) -> dict[str, Any]:
    """The digester also lists what is only `package`, which no app can name."""
    if "children" in node:
        node["children"] = [child for child in node["children"] if not child.get("isInternal")]
    return node


def describe(package: Path, output: Path) -> None:
    """Writes the public API of a built package."""
    built = package / ".build" / "debug"
    maps = [built / "CHangarSystem.build/module.modulemap", *package.glob("Sources/**/CHangarImages/include/module.modulemap")]
    flags = [word for path in maps for word in ("-Xcc", f"-fmodule-map-file={path}")]
    modules = [word for library in LIBRARIES for word in ("-module", library)]
    run("swift-api-digester", "-dump-sdk", "-abort-on-module-fail", "-I", built / "Modules", *flags, *modules, "-o", output)
    output.write_text(json.dumps(json.loads(output.read_text(), object_hook=without_internals)))


def find_breaks() -> list[str]:
    before, after, report = WORK / "before.json", WORK / "after.json", WORK / "breaks.txt"
    if not before.exists():
        build_release()
        describe(WORK, before)
    describe(ROOT, after)
    run("swift-api-digester", "-diagnose-sdk", "-input-paths", before, "-input-paths", after, "-o", report)
    return [line for line in report.read_text().splitlines() if line and not line.startswith("/*")]


def broken_name(line: str) -> str:
    """`Func Debouncer.send(_:) has ...` gives `Debouncer.send`."""
    return line.split(": ", 1)[-1].split()[1].split("(")[0]


def main() -> int:
    steps = (ROOT / "CHANGELOG.md").read_text().split("### What needs a step from you")[1].split("\n### ")[0]
    breaks = find_breaks()
    print(*breaks, sep="\n")
    lacking = sorted({name for name in map(broken_name, breaks) if not re.search(rf"`{re.escape(name)}[`(]", steps)})
    if lacking:
        print(f"CHANGELOG.md has no upgrade step for {', '.join(lacking)}.", file=sys.stderr)
        return 1
    print(f"CHANGELOG.md has a step for each of the {len(breaks)} breaks since {RELEASE}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
