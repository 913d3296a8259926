import random
import subprocess

import bundles
from support import ROOT, Case, hangar

AGAINST = ("trace", "new", "--against", "old")


class GateTests(Case):
    def runs(self, side, **functions):
        """Each function has its samples in each run."""
        for number, counts in enumerate(zip(*functions.values(), strict=True)):
            self.write(f"{side}/{number}.folded", "".join(f"main;{name}() {count}\n" for name, count in zip(functions, counts, strict=True)))

    def changes(self, status):
        answer = self.json(*AGAINST, status=status)
        return answer["verdict"], {change["function"]: change["change"] for change in answer["changes"] if change["change"] != "same"}

    def test_the_noise_between_runs_decides(self):
        self.runs("old", parse=[1000, 1010, 990], render=[1000, 990, 1010])
        self.runs("new", parse=[1200, 1210, 1190], render=[1000, 1010, 990])
        self.assertEqual(self.changes(1), ("worse", {"parse()": "grown"}))
        self.assertEqual(self.json("trace", "old", "--against", "new")["verdict"], "better")
        self.assertEqual(self.json(*AGAINST, "--tolerance", "25%")["verdict"], "same")
        comment = self.hangar(*AGAINST, "--format", "markdown", status=1).stdout
        self.assertTrue(comment.startswith("Worse. ") and len(comment.splitlines()) < 25, comment)
        self.assertIn('<figure class="flame"', self.hangar(*AGAINST, "--format", "html", status=1).stdout)
        self.runs("new", parse=[800, 1200, 1600], render=[1000, 1010, 990])
        self.assertEqual(self.changes(0), ("inconclusive", {}))

    def test_a_renamed_function_is_not_worse(self):
        self.runs("old", parse=[1000, 1010, 990], render=[1000, 990, 1010])
        self.runs("new", decode=[1000, 1010, 990], render=[1000, 990, 1010])
        self.assertEqual(self.changes(0), ("same", {"parse()": "gone", "decode()": "new"}))

    def test_one_run_a_side_shows_only_what_has_doubled_and_says_so(self):
        self.runs("old", parse=[1000], render=[1000])
        self.runs("new", parse=[1500], render=[1000])
        self.assertEqual(self.changes(0), ("inconclusive", {}))
        self.assertIn("the noise between runs is unknown", " ".join(self.hangar(*AGAINST).stdout.split()))
        self.runs("new", parse=[2500], render=[1000])
        self.assertEqual(self.changes(1), ("worse", {"parse()": "grown"}))

    def test_its_error_rates_on_generated_runs(self):
        chance = random.Random(18)

        def trial(factor):
            for side, slowdown in [("old", 1), ("new", factor)]:
                # Half of the time is in one function. A run's pace varies by 4%, and each function's by 3% more.
                paces = [chance.gauss(1, 0.04) for _ in range(5)]
                sizes = {"parse": 1000 * slowdown} | {f"other{number}": 50 for number in range(20)}
                self.runs(side, **{name: [round(size * pace * chance.gauss(1, 0.03)) for pace in paces] for name, size in sizes.items()})
            return hangar(*AGAINST, folder=self.folder)

        self.assertGreaterEqual(sum(outcome.returncode == 1 and "parse()" in outcome.stdout for outcome in map(trial, [1.2] * 60)), 54)
        self.assertLessEqual(sum(outcome.returncode != 0 for outcome in map(trial, [1] * 60)), 3)

    def test_what_cannot_be_compared_never_passes(self):
        self.runs("old", parse=[1000])
        self.write("new/a.txt", "shop 1 1.0: 5 cpu-clock:\n\t10 parse (/shop)\n")
        self.assertEqual(self.json(*AGAINST, status=3)["unchecked"]["reason"], "nothingShared")
        self.assertEqual(self.json("trace", "new", "--against", "absent", status=3)["unchecked"]["reason"], "noBase")
        self.assertEqual(self.json("trace", "old", "--budget", "hangs=0", status=3)["budgets"][0]["outcome"], "unknown")
        self.assertIn("should limit hangs", self.hangar("trace", "old", "--budget", "hangRate.p90=1", status=2).stderr)

    def test_budgets_and_a_cause_from_the_field(self):
        bundle = bundles.Bundle()
        run = bundle.add_run()
        run.add_samples([("decode()", "load()", "UIApplicationMain", "main")] * 400)
        run.add_hangs([(0, 300)])
        bundles.save(bundle.finish(), self.folder / "Shop.trace")
        self.hangar("trace", "Shop.trace", "--budget", "hangs=1", "--budget", "hangTime=300ms")
        self.hangar("trace", "Shop.trace", "--budget", "longestHang=0.25", "--budget", "updates=5", status=1)
        self.write("field.folded", "Shop`main;UIKitCore`UIApplicationMain;Shop`load() 1\n")
        cause = self.json("report", "field.folded")["causes"][0]["id"]
        sought = self.json("trace", "Shop.trace", "--cause", cause[:6])["soughtCause"]
        self.assertEqual((sought["function"], sought["hangs"], round(sought["secondsInHangs"], 3)), ("load()", 1, 0.3))
        self.assertIn("is on no stack", self.hangar("trace", "Shop.trace", "--cause", "abcdef").stdout)

    def test_each_export_of_one_table_is_a_run(self):
        for name, count in {"old/1": 100, "old/2": 102, "new/1": 150, "new/2": 152}.items():
            self.write(f"{name}.xml", "".join(bundles.export(bundles.Bundle(), [("load()", "UIApplicationMain", "main")] * count)))
        self.assertEqual(self.json(*AGAINST, status=1)["runs"], {"base": 2, "candidate": 2})

    def test_landmarks_broken_fails_against_fixed(self):
        program = ROOT / ".build/release/Landmarks"
        for name, fixed in [("old", "all"), ("new", "")]:
            subprocess.run([program, "--fixed", fixed, "--folder", self.folder / f"{name}-data", "--record", self.folder / name], check=True, capture_output=True)
        answer = self.json(*AGAINST, "--symbols", program, status=1)
        self.assertEqual(answer["metrics"]["wastedUpdates"]["verdict"], "worse")
        self.assertLessEqual({"Fan-out: SharedFavorites.favorites", "Fan-out: SharedPosition.position"}, set(answer["newFindings"]))
        named = " ".join(change["function"] for change in answer["changes"] if change["change"] in ("new", "grown"))
        self.assertRegex(named, "Review|Ratings")
