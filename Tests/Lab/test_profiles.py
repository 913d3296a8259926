import gzip
import json
import random

from support import ROOT, Case, hangar

FOLDED = "main;Feed.load();$s4shop5parseyyF;malloc 30\nmain;Feed.load() 10\n"
PERF = """# captured on: today
swapper 0 [000] 0.000000: PERF_RECORD_MMAP -1/0: [0xffffffff81000000(0x1000) @ 0]: x [kernel.kallsyms]_text
shop 41/41 [001] 100.000000:    1000000 cpu-clock:pppH:
\tffffffff81000010 clear_page+0x7 ([kernel.kallsyms])
\t    7f0000001000 malloc+0x10 (/usr/lib/x86_64-linux-gnu/libc.so.6)
\t            1200 $s4shop5parseyyF+0x20 (inlined)
  parse.swift:12
\t            1200 $s4shop4loadyyF+0x20 (/srv/my shop/shop)
\t            1100 main+0x5 (/srv/my shop/shop)

worker 2 41/42 [000] 100.500000:    3000000 cpu-clock:pppH:
\t            1300 $s4shop4loadyyF+0x40 (/srv/my shop/shop)
\t               0 [unknown] ([unknown])

shop 41/41 [001] 100.600000:          1 sched:sched_switch: prev_comm=shop
\t            1300 $s4shop4saveyyF+0x40 (/srv/my shop/shop)
"""
FRAMES = {"frames": [{"name": "main"}, {"name": "load()", "file": "Feed.swift", "line": 4}, {"name": "parse()"}]}
EVENTS = [("O", 0, 0), ("O", 1, 0), ("O", 2, 10), ("C", 2, 40), ("C", 1, 40), ("C", 0, 40)]
SPEEDSCOPE = [
    {"type": "sampled", "unit": "milliseconds", "samples": [[0, 1, 2], [0, 1]], "weights": [30, 10]},
    {"type": "evented", "unit": "milliseconds", "events": [{"type": kind, "frame": frame, "at": at} for kind, frame, at in EVENTS]},
]


class ProfileTests(Case):
    def test_folded_stacks_however_they_were_saved(self):
        forms = [FOLDED, FOLDED.replace("\n", "\r\n\r\n"), "My profile\n" + FOLDED, "\ufeff" + FOLDED.replace(" ", "\t"), gzip.compress(FOLDED.encode())]
        for form in forms:
            for command in ["trace", "report"]:
                self.assertEqual(self.shares(command, self.write("stacks.txt", form)), {"parse()": 0.75, "Feed.load()": 0.25})
        trace = self.json("trace", "stacks.txt")
        self.assertEqual((trace["samples"], trace["recording"]["source"], trace["hangs"]), (40, "profiler", None))
        self.assertIn("inferred from names", self.hangar("trace", "stacks.txt").stdout)

    def test_perf_script_weighs_its_first_event_and_knows_the_systems_libraries(self):
        trace = self.json("trace", self.write("perf.txt", PERF))
        causes = [(cause["function"], cause["binary"], cause["share"], cause["line"]) for cause in trace["causes"]]
        self.assertEqual(causes, [("load()", "shop", 0.75, None), ("parse()", "shop", 0.25, 12)])
        self.assertEqual([thread["name"] for thread in trace["threads"]], ["shop", "worker 2"])
        self.assertIn("and not sched:sched_switch", trace["inputs"]["warnings"][0]["reason"])

    def test_perf_script_without_call_graphs(self):
        line = "            shop    41 100.00{0}: 250000 cycles:u:      55d000001200 $s4shop4loadyyF+0x20 (/srv/shop)\n"
        self.assertEqual(self.shares("trace", self.write("perf.txt", line.format(1) + line.format(2))), {"load()": 1})

    def test_both_kinds_of_speedscope_profile(self):
        for profile in SPEEDSCOPE:
            self.write("a.json", json.dumps({"shared": FRAMES, "profiles": [profile, {"type": "sampled", "unit": "bytes"}]}))
            self.assertEqual(self.shares("trace", "a.json"), {"parse()": 0.75, "load()": 0.25})
            self.assertIn("1 of its 2 are used", self.hangar("trace", "a.json").stderr)

    def test_an_exported_pprof_has_the_causes_that_it_was_made_from(self):
        self.write("reports/perf.txt", PERF)
        for _ in range(2):
            self.hangar("export", "reports/perf.txt", "--format", "pprof", "-o", "reports/a.pb.gz")
        self.assertEqual(self.shares("trace", "reports/a.pb.gz").keys(), {"load()", "parse()"})
        self.hangar("report", "reports", status=2)
        sample = [ROOT / "Sample/reports", "--symbols", ROOT / "Sample/dSYMs", "--format", "pprof"]
        self.hangar("export", *sample, "--kind", "diskWrite", "-o", "writes.pb.gz")
        self.assertIn("not of time", self.hangar("trace", "writes.pb.gz", status=2).stderr)

    def test_what_needs_another_step_says_which(self):
        self.assertIn("--against", self.hangar("trace", self.write("diff", "main;a;hot 70 90\nmain;warm 30 10\n"), status=2).stderr)
        self.assertIn("perf script", self.hangar("trace", self.write("perf.data", b"PERFILE2h" + bytes(99)), status=2).stderr)
        self.assertIn("load()", self.shares("trace", self.write("numbered", "main;load();worker 2 10\nmain;load() 30\n")))

    def test_damage_never_crashes_it(self):
        self.hangar("export", self.write("perf.txt", PERF), "--format", "pprof", "-o", "a.pb.gz")
        files = [FOLDED.encode(), PERF.encode(), gzip.decompress((self.folder / "a.pb.gz").read_bytes())]
        files += [json.dumps({"shared": FRAMES, "profiles": [profile]}).encode() for profile in SPEEDSCOPE]
        chance = random.Random(18)
        for trial in range(300):
            content = bytearray(files[trial % len(files)])
            for _ in range(chance.randint(1, 3)):
                place = chance.randrange(len(content))
                content[place:place + chance.randint(0, 3)] = chance.choice([b"", b"-", b"9" * 18, b"\xff", b"\n", b" ", b"1e308", b":", b"\0"])
            self.write("damaged", bytes(content))
            words = [["trace"], ["report"], ["trace", "--against", "damaged"]][trial % 3]
            outcome = hangar(*words, "damaged", folder=self.folder)
            self.assertIn(outcome.returncode, [0, 2, 3], f"{content}: {outcome.stderr[-1500:]}")
