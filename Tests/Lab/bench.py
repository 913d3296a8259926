"""Holds `hangar record`, bundles, the gate and `expectNoSlower` to their targets. The arguments name some of those."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import bundles
from support import PROGRAM, ROOT, hangar, planted

# Whether it met its target, and what was measured.
Outcome = tuple[bool, str]


def output(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


def measure(folder: Path, *words: object) -> tuple[float, float, float]:
    """Returns the seconds that a command took, its seconds of CPU time, and its peak memory in MB."""
    start = time.monotonic()
    output("/usr/bin/time", "--format=%U %S %M", f"--output={folder}/used", *words)
    user, system, kilobytes = map(float, (folder / "used").read_text().split())
    return time.monotonic() - start, user + system, kilobytes * 1024 / 1e6


def record(folder: Path) -> Iterator[Outcome]:
    ours = [PROGRAM, "record", "-o", folder / "run.hangar", "--"]
    perf = ["perf", "record", "-q", "-F", 100, "--call-graph", "dwarf", "-o", folder / "perf.data", "--"]
    rounds = [[json.loads(output(*prefix, planted(), "work", 100))["all"] for prefix in ([], ours, perf)] for _ in range(11)]
    slower = [100 * statistics.median(times[index] / times[0] - 1 for times in rounds) for index in (1, 2)]
    yield slower[0] < 3, f"record slows a busy program by {slower[0]:.1f}% (target: under 3%), and perf by {slower[1]:.1f}%"
    sizes = [(folder / name).stat().st_size for name in ("run.hangar", "perf.data")]
    yield sizes[0] * 10 <= sizes[1], f"its file has {sizes[0]} bytes, and perf's {sizes[1]} (target: a tenth)"

    with subprocess.Popen([planted(), "idle", "200"], stdin=subprocess.PIPE) as program:
        time.sleep(1)
        # The difference of two lengths leaves out starting and naming.
        short, long = (measure(folder, *ours[:-1], "--pid", program.pid, "--duration", length)[1] for length in ("2s", "12s"))
    share = (long - short) * 10
    yield share < 5, f"200 idle threads and a busy one cost it {share:.1f}% of a core (target: under 5%)"

    alone, watched = (json.loads(output(*prefix, planted(), "serve", 3000)) for prefix in ([], ours))
    yield watched["interrupted"] == 0, (
        f"{watched['interrupted']:.0f} of 3,000 epoll_waits ended early (target: none); "
        f"they overran by {watched['late']:.2f} s in all, and {alone['late']:.2f} s unrecorded")


def time_to_read(path: Path) -> float:
    """Asked for a run that is not there, `trace` reads all that is, and stops before its analysis."""
    start = time.monotonic()
    if "run" not in hangar("trace", path, "--run", 9, folder=path.parent).stderr.split("hangar: ")[-1]:
        sys.exit(f"{path} was not read")
    return time.monotonic() - start


def bundle(folder: Path) -> Iterator[Outcome]:
    chance = random.Random(18)
    path, distinct = [0], []
    # A walk over a call graph: each stack returns from a few frames, and calls on to a depth of 25 to 55.
    while len(distinct) < 300_000:
        del path[max(1, len(path) - chance.choice([60] + [chance.randrange(6)] * 499)):]
        for _ in range(min(55, max(25, len(path) + chance.randrange(6))) - len(path)):
            path.append((path[-1] * 7919 + chance.choice([0, 0, 0, 1, 2, 3]) * 104729 + 1) % 20_000)
        distinct.append(tuple(sys.intern(f"{'UI' if site % 5 else 'Shop'}.function{site}()") for site in reversed(path)))
    stacks = distinct + chance.choices(distinct, k=700_000)
    generated = bundles.Bundle()
    generated.add_run().add_samples(stacks)
    bundles.save(generated.finish(), folder / "Shop.trace", packed=True)
    with (folder / "profile.xml").open("w") as file:
        file.writelines(bundles.export(generated, stacks))
    paths = [folder / "Shop.trace", folder / "profile.xml"]
    direct, exported = (measure(folder, PROGRAM, "trace", path) for path in paths)
    read = [min(time_to_read(path) for _ in range(3)) for path in paths]
    yield read[1] >= 5 * read[0], (
        f"a bundle of a million samples is read in {read[0]:.2f} s, and their export in {read[1]:.2f} s: "
        f"{read[1] / read[0]:.1f}x (target: 5x). With the analysis they take {direct[0]:.1f} s and {exported[0]:.1f} s")
    yield direct[2] < 400, f"and {direct[2]:.0f} MB (target: under 400)"


def gate(folder: Path) -> Iterator[Outcome]:
    named, failed, trials = 0, 0, int(os.environ.get("TRIALS", "20"))
    for _ in range(trials):
        for number in range(5):
            for side, work in [("old", 100), ("same", 100), ("slower", 120)]:
                (folder / side).mkdir(exist_ok=True)
                output(PROGRAM, "record", "-o", folder / side / f"{number}.hangar", "--", planted(), "work", work)
        answer = json.loads(hangar("trace", "slower", "--against", "old", "--format", "json", folder=folder).stdout)
        named += answer["verdict"] == "worse" and ("parse(_:)", "grown") in [(part["function"], part["change"]) for part in answer["changes"]]
        failed += hangar("trace", "same", "--against", "old", folder=folder).returncode != 0
    yield named >= 0.9 * trials, f"the gate named a function made 20% slower in {named} of {trials} trials (target: 9 in 10)"
    yield failed <= trials / 20, f"and failed unchanged code in {failed} (target: 1 in 20)"


def slower(_: Path) -> Iterator[Outcome]:
    # Twice as many neighbours as cores, which come and go, and churn the caches.
    neighbour = "import random, time\nwhile True:\n    sorted(bytes(9**7) + random.randbytes(9**6))\n    time.sleep(random.random() / 4)"
    neighbours = [subprocess.Popen([sys.executable, "-c", neighbour]) for _ in range(2 * (os.cpu_count() or 1))]
    try:
        lines = output(ROOT / ".build/release/hangar-slower-trials").splitlines()
    finally:
        for process in neighbours:
            process.kill()
    trials, caught, failed = (sum(int(line.split()[index]) for line in lines) for index in (1, 2, 3))
    yield caught >= 0.9 * trials, f"expectNoSlower caught a 1.5-fold slowdown in {caught} of {trials} trials on a busy machine (target: 9 in 10)"
    yield failed < trials / 20, f"and failed unchanged code in {failed} (target: under 1 in 20)"


def main() -> int:
    benches: dict[str, Callable[[Path], Iterator[Outcome]]] = {"record": record, "bundle": bundle, "gate": gate, "slower": slower}
    misses = 0
    for name in sys.argv[1:] or benches:
        with tempfile.TemporaryDirectory() as folder:
            for passes, text in benches[name](Path(folder)):
                print("pass " if passes else "MISS ", text, flush=True)
                misses += not passes
    return min(misses, 1)


if __name__ == "__main__":
    sys.exit(main())
