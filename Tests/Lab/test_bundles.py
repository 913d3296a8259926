import os
import random
import shutil
import struct
import unittest
import zlib

import bundles
from support import CORPUS, Case, hangar

LOAD = ("UIImageDecode", "load()", "UIApplicationMain", "main")
SORT = ("sort()", "UIApplicationMain", "main")
STACKS = [LOAD] * 300 + [SORT] * 100


class BundleTests(Case):
    def setUp(self):
        super().setUp()
        self.bundle = bundles.Bundle()
        self.run_one = self.bundle.add_run()
        self.profile = self.run_one.add_samples(STACKS)
        self.run_one.add_hangs([(0, 300)])

    def save(self, change=lambda files: None, **options):
        files = dict(self.bundle.finish())
        change(files)
        shutil.rmtree(self.folder / "Shop.trace", ignore_errors=True)
        bundles.save(files, self.folder / "Shop.trace", **options)
        return "Shop.trace"

    def test_a_folder_a_zip_and_an_export_give_the_same_causes(self):
        self.save(packed=True)
        shutil.make_archive(self.folder / "outside", "zip", self.folder, "Shop.trace")
        shutil.make_archive(self.folder / "inside", "zip", self.folder / "Shop.trace")
        self.write("profile.xml", "".join(bundles.export(self.bundle, STACKS)))
        ids = {cause["function"]: cause["id"] for cause in self.json("trace", "profile.xml")["causes"]}
        for path in ["Shop.trace", "Shop.trace/", "outside.zip", "inside.zip"]:
            for command in ["trace", "report"]:
                causes = [(c["kind"], c["function"], c["weight"], c["id"]) for c in self.json(command, path)["causes"]]
                self.assertEqual(causes, [("hang", "load()", 0.3, ids["load()"]), ("profile", "sort()", 100, ids["sort()"])])
            self.assertEqual(self.hangar("export", path).stdout, "main;UIApplicationMain;load();UIImageDecode 300000\n")
            self.hangar("export", path, "--format", "perfetto", "-o", "out.pftrace")

    def test_waits_hitches_and_updates(self):
        run = self.run_one
        span = {"start": "StartTime", "duration": "Duration", "thread": "Thread"}
        second = (10**9, 10**8, run.thread)
        run.add_table("thread-state", span | {"state": "ThreadState"}, [(*second, run.text("Blocked"))])
        run.add_table("syscall", span | {"syscall": "SystemCallName", "backtrace": "Backtrace"}, [(*second, run.text("read"), run.stack(LOAD))])
        run.add_table("hitches", span | {"process": "Process"}, [(*second, run.process)])
        columns = span | {"update-type": "SwiftUIUpdate", "view-name": "PrototypeString", "root-causes": "DescriptionSet"}
        run.add_table("swiftui-updates", columns, [(*second, run.text("View Body Updates"), run.text("Row"), 1)])
        trace = self.json("trace", self.save())
        self.assertEqual(trace["threads"][0]["states"]["blocked"], 0.1)
        self.assertEqual([(call["name"], call["caller"]["function"]) for call in trace["systemCalls"]], [("read", "load()")])
        self.assertEqual(trace["hitchRate"], 10)
        self.assertEqual([(view["name"], view["kind"], view["causes"]) for view in trace["updates"]], [("Row", "body", [])])

    def add_update(self, source_kind="PrototypeString", node_type="PrototypeMetadata"):
        run = self.run_one
        columns = {"start": "StartTime", "duration": "Duration", "thread": "Thread", "id": "GenericUInt32", "view-name": "PrototypeString"}
        run.add_table("swiftui-updates", columns, [(10**9, 10**6, run.thread, 12, run.text("Row"))])
        run.add_table(
            "swiftui-changes", {"timestamp": "StartTime", "id": "GenericUInt32", "description": "PrototypeString", "backtrace": "Backtrace"},
            [(10**9 - 10, 11, run.text("Cart.items"), run.stack(SORT))])
        columns = {
            "timestamp": "StartTime", "source-node-event-id": "GenericUInt32", "source-node": node_type,
            "destination-node-event-id": "GenericUInt32", "destination-node": node_type}
        run.add_table("swiftui-causes", columns, [(10**9, 11, run.node("Cart.items", source_kind), 12, run.node("Row"))])

    def test_an_update_has_its_cause_and_writer(self):
        self.add_update()
        (cause,) = self.json("trace", self.save())["updates"][0]["causes"]
        self.assertEqual((cause["property"], cause["writer"]), ("Cart.items", "sort()"))

    def test_a_node_whose_label_is_no_text_is_not_guessed(self):
        self.add_update(source_kind="Duration")
        self.assertIn("count as unknown", self.hangar("trace", self.save()).stderr)

    def test_a_node_of_an_unknown_type_is_refused_by_name(self):
        self.add_update(node_type="Novelty")
        self.assertIn("is of the type Novelty", self.hangar("trace", self.save()).stderr)

    def test_every_run_can_be_had(self):
        self.bundle.add_run().add_samples([("save()", "UIApplicationMain", "main")] * 50)
        self.save()
        self.assertIn("run 2 of the bundle's 1 and 2", self.hangar("trace", "Shop.trace").stdout)
        self.assertEqual(list(self.shares("trace", "Shop.trace", "--run", 1)), ["load()", "sort()"])
        self.assertEqual(list(self.shares("report", "Shop.trace")), ["load()", "sort()", "save()"])
        self.assertIn("only 1, 2", self.hangar("trace", "Shop.trace", "--run", 3, status=2).stderr)

    def test_a_store_learns_the_systems_names_and_keeps_no_device_name(self):
        self.hangar("ingest", self.save())
        self.hangar("ingest", "--reread")
        self.assertEqual(self.shares("report"), self.shares("report", "Shop.trace"))
        frame = f'{{"binaryName":"UIKitCore","binaryUUID":"{bundles.KIT}","offsetIntoBinaryTextSegment":{self.bundle.offset("UIImageDecode") - 4},"sampleCount":1}}'
        self.write("hang.json", f'{{"callStackTree":{{"callStacks":[{{"callStackRootFrames":[{frame}]}}]}},"diagnosticMetaData":{{"hangDuration":"2 sec"}}}}')
        self.assertEqual(self.json("show", "hang.json", "--store", "store")["events"][0]["stack"][0]["function"], "UIImageDecode")
        self.assertNotIn("Ada", self.hangar("show", "--format", "json").stdout)

    def test_what_is_unknown_or_lost_is_named(self):
        rows = f"{self.profile}/bulkstore"
        changes = {
            "time-profile rows of version 9": lambda files: files.update({rows: files[rows][:4] + struct.pack("<I", 9) + files[rows][8:]}),
            "100 of its time-profile rows are lost": lambda files: files.update({rows: files[rows][:-100 * 36]}),
            "bulkstore that is damaged": lambda files: files.update({rows: zlib.compress(files[rows])[:-1] + b"?"}),
            "lacks form.template": lambda files: files.pop("form.template"),
            "values that it lacks": lambda files: files.update({name: files[name][:60] for name in files if name.endswith(".data")}),
        }
        for words, change in changes.items():
            self.assertIn(words, self.hangar("trace", self.save(change)).stderr)
        self.run_one.add_table("syscall", {"start": "StartTime", "duration": "Duration", "syscall": "KeyValueArray"}, [(1, 1, 1)])
        self.assertIn("of the type KeyValueArray", self.hangar("trace", self.save(), "--strict", status=2).stderr)

    def test_damage_never_crashes_it(self):
        chance = random.Random(18)

        def damage(files):
            name = chance.choice(sorted(files))
            content = bytearray(files[name])
            for _ in range(chance.randint(1, 6)):
                content[chance.choice([chance.randrange(len(content)), chance.randrange(24), -chance.randint(1, 32)])] = chance.choice([0, 0xFF, 0x7F, chance.randrange(256)])
            files[name] = bytes(content[:chance.choice([None, None, None, chance.randrange(len(content))])])

        for trial in range(300):
            outcome = hangar(["trace", "report"][trial % 2], self.save(damage), folder=self.folder)
            self.assertIn(outcome.returncode, [0, 2], f"trial {trial}: {outcome.stderr[-1500:]}")


@unittest.skipUnless(CORPUS.is_dir() or os.environ.get("CI"), "the corpus is absent")
class RealBundleTests(Case):
    def test_they_give_their_expected_values(self):
        lines = [line.split("\t") for line in (CORPUS / "expected.tsv").read_text().splitlines() if line.startswith("bundles/")]
        self.assertGreater(len(lines), 4)
        for name, fact, expected in lines:
            trace = self.json("trace", CORPUS / name)
            leaves = trace["innermost"] or []
            facts = {
                "total_samples": trace["samples"],
                "stackless_samples": sum(round(leaf["share"] * trace["samples"]) for leaf in leaves if leaf["name"] == "no stack"),
                "top_leaf": leaves and leaves[0]["name"].split(" in ")[0],
                "top_leaf_samples": leaves and round(leaves[0]["share"] * trace["samples"]),
                "signpost_rows": sum(table["rows"] for table in trace["tables"] if table["name"] == "os-signpost"),
            }
            self.assertEqual(str(facts[fact]), expected, fact)

    def test_an_old_layout_is_refused_by_name(self):
        outcome = self.hangar("trace", CORPUS / "bundles/old-layout.instruments11.trace.tar.gz", status=2)
        self.assertIn("time-profile rows with the field type 4", outcome.stderr)
