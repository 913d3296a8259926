import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from support import PROGRAM, Case, planted

STATES = {"nap()": "asleep", "contend()": "blockedOnLock"}


class RecordTests(Case):
    def test_planted_shares_and_async_callers(self):
        for scene, flags in [("plain", ()), ("async", ()), ("async", ("-g", "-Xcc", "-fno-omit-frame-pointer"))]:
            with self.subTest(scene=scene, flags=flags):
                program = shutil.copy(planted(*flags), self.folder)
                spent = json.loads(self.hangar("record", "-o", "run.hangar", "--", program, scene, 25).stdout)
                os.remove(program)
                stacks = [line.rsplit(" ", 1) for line in self.hangar("export", "run.hangar").stdout.splitlines()]
                weights = {name: sum(int(count) for stack, count in stacks if name in stack) for name in spent}
                causes = {cause["function"]: cause for cause in self.json("trace", "run.hangar")["causes"]}
                for name, seconds in spent.items():
                    self.assertAlmostEqual(weights[name] / sum(weights.values()), seconds / sum(spent.values()), delta=0.03)
                for name, state in STATES.items():
                    self.assertEqual(causes[name]["states"][0]["state"], state)
                callers = "outer(rounds:);middle();inner();" if scene == "async" else "Planted.plain(rounds:);"
                found = sum(int(count) for stack, count in stacks if any(callers + name in stack for name in spent))
                self.assertGreaterEqual(found / sum(weights.values()), 0.95)

    def test_a_wait_on_a_semaphore_keeps_its_caller(self):
        for flags in [(), ("-g", "-Xcc", "-fno-omit-frame-pointer")]:
            self.hangar("record", "-o", "run.hangar", "--", planted(*flags), "semaphore", 1)
            self.assertGreater(self.shares("trace", "run.hangar").get("awaitSignal()", 0), 0.5)

    def test_epoll_wait_never_ends_early(self):
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", planted(), "serve", 800)
        self.assertEqual(json.loads(outcome.stdout)["interrupted"], 0)
        trace = self.json("trace", "run.hangar")
        self.assertIn("epoll_wait", [call["name"] for call in trace["systemCalls"]])
        self.assertGreater(trace["samples"], 0)

    def test_a_process_that_is_being_debugged_is_refused(self):
        # 0 is PTRACE_TRACEME, which makes this test its debugger.
        program = self.start(sys.executable, "-c", "import ctypes; ctypes.CDLL(None).ptrace(0, 0, 0, 0); print(flush=True); input()", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        program.stdout.readline()
        self.assertIn(str(os.getpid()), self.hangar("record", "-o", "run.hangar", "--pid", program.pid, status=2).stderr)

    def test_a_command_keeps_its_input_output_status_and_signals(self):
        # The last seven digits of each mask leave out the two signals that the C library keeps for itself.
        script = "cat; echo failed >&2; grep '^Sig[BI]' /proc/self/status | cut -c18-; exit 7"
        outcome = self.hangar("record", "-o", "run.hangar", "--", "sh", "-c", script, input="in\n", status=7)
        self.assertEqual(outcome.stdout, subprocess.run(["sh", "-c", script], input="in\n", capture_output=True, text=True, check=False).stdout)
        self.assertTrue(outcome.stderr.startswith("failed\n"))
        self.hangar("record", "-o", "run.hangar", "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)

    def test_children_are_followed_and_a_wait_has_its_file(self):
        os.mkfifo(self.folder / "queue")
        self.hangar("record", "-o", "run.hangar", "--", "sh", "-c", f"cat queue & {planted()} plain 4; echo > queue; wait")
        trace = self.json("trace", "run.hangar")
        self.assertIn(("planted", "spin()"), [(cause["app"], cause["function"]) for cause in trace["causes"]])
        self.assertTrue(self.hangar("trace", "run.hangar").stdout.split(".")[0].endswith("of planted's time"))
        self.assertIn(("openat", "queue"), [(call["name"], call["target"]) for call in trace["systemCalls"]])

    def test_an_interrupt_ends_it_with_what_it_has_and_reaches_the_command(self):
        recorder = self.start(PROGRAM, "record", "-o", "run.hangar", "--", planted(), "plain", 1000, stderr=subprocess.DEVNULL)
        self.wait_for_rows()
        recorder.terminate()
        self.assertEqual(recorder.wait(60), -signal.SIGTERM)
        trace = self.json("trace", "run.hangar")
        self.assertEqual((trace["inputs"]["warnings"], trace["missingSymbols"]), ([], []))

    def test_a_process_goes_on_however_its_recorder_ends(self):
        program = self.start(planted(), "idle", 3, stdin=subprocess.PIPE)
        self.hangar("record", "-o", "run.hangar", "--pid", program.pid, "--duration", "1s")
        self.assertIn("spin()", self.shares("trace", "run.hangar"))
        for ending, status in [(signal.SIGINT, 0)] + [(signal.SIGKILL, -signal.SIGKILL)] * 4:
            (self.folder / "run.hangar").unlink()
            recorder = self.start(PROGRAM, "record", "-o", "run.hangar", "--pid", program.pid, "--rate", 2000, stderr=subprocess.DEVNULL)
            self.wait_for_rows()
            recorder.send_signal(ending)
            self.assertEqual(recorder.wait(60), status)
            states = {(task / "stat").read_text().rsplit(")", 1)[1].split()[0] for task in Path(f"/proc/{program.pid}/task").iterdir()}
            self.assertFalse(states & {"t", "T"})
        self.assertIn("was not finished", self.hangar("trace", "run.hangar").stderr)

    def test_a_program_that_is_replaced_as_it_runs_keeps_its_names(self):
        program = Path(shutil.copy(planted(), self.folder))
        recorder = self.start(PROGRAM, "record", "-o", "run.hangar", "--", program, "idle", 0, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.wait_for_rows()
        program.unlink()
        recorder.communicate("\n", 60)
        self.assertIn("spin()", self.shares("trace", "run.hangar"))

    def test_a_run_that_crashed_does_not_pass_the_gate(self):
        self.hangar("record", "-o", "old.hangar", "--", "sh", "-c", f"{planted()} plain 3")
        self.hangar("record", "-o", "new.hangar", "--", "sh", "-c", f"{planted()} plain 1; kill -KILL $$", status=-signal.SIGKILL)
        self.assertEqual(self.json("trace", "new.hangar", "--against", "old.hangar", status=3)["unchecked"]["reason"], "failedRun")
        self.assertIn("ended by signal 9", self.hangar("trace", "new.hangar").stdout)

    def test_mistakes_lose_nothing(self):
        self.hangar("record", "-o", "run.hangar", "--", "true")
        before = (self.folder / "run.hangar").read_bytes()
        mistakes = {
            "cannot run absent": ["--", "absent"], "there is no process": ["--pid", 2**30], "either a command": [],
            "a length such as 30s": ["--duration", "soon", "--", "true"]}
        for words, arguments in mistakes.items():
            self.assertIn(words, self.hangar("record", "-o", "run.hangar", *arguments, status=2).stderr)
        self.assertEqual((self.folder / "run.hangar").read_bytes(), before)
