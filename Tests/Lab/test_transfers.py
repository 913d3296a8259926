"""A stop cuts a long read or write short, and the recorder must make that good."""

import ctypes
import fcntl
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from support import PROGRAM, ROOT, Case


class RecordedTransferTests(Case):
    def test_a_long_read_of_a_device_is_whole(self):
        for device in ["urandom", "zero"]:
            outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", "dd", f"if=/dev/{device}", "of=out", "bs=4M", "count=12")
            self.assertIn("12+0 records in", outcome.stderr)
            zeros = (self.folder / "out").read_bytes().count(0) / (48 << 20)
            self.assertAlmostEqual(zeros, 1 if device == "zero" else 1 / 256, delta=0.0002)

    def writer(self, call, rounds):
        """Writes numbered blocks of 4 MB, and prints how many came back short."""
        text = f"import os, sys\nprint(sum({call} < 1 << 22 for block in (bytes([n % 256]) * (1 << 22) for n in range({rounds}))), file=sys.stderr)"
        return f"{sys.executable} {self.write('writer.py', text)}"

    def test_a_program_that_ignores_a_writes_count_keeps_its_output(self):
        pipeline = self.writer("os.write(1, block)", 60) + " | cksum"
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", "sh", "-c", pipeline)
        self.assertEqual(outcome.stdout, subprocess.run(pipeline, shell=True, cwd=self.folder, capture_output=True, text=True, check=True).stdout)
        # A resumed write has the program's own stack. A look may still find a thread in the vDSO for another reason.
        stacks = [line.rsplit(" ", 1) for line in self.hangar("export", "run.hangar").stdout.splitlines()]
        self.assertLess(sum(int(count) for stack, count in stacks if "vdso" in stack), 0.05 * sum(int(count) for _, count in stacks))

    def test_long_transfers_on_sockets_and_of_random_bytes_are_whole(self):
        self.write("pair.py", """
import os, socket, threading
near, far = socket.socketpair()
block, sent = os.getrandom(1 << 22), []
thread = threading.Thread(target=lambda: sent.extend(near.send(block) for _ in range(40)))
thread.start()
whole = sum(far.recv(1 << 22, socket.MSG_WAITALL) == block for _ in range(40))
thread.join()
print(whole, set(sent), {len(os.getrandom(1 << 22)) for _ in range(10)})
""")
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", sys.executable, "pair.py")
        self.assertEqual(outcome.stdout, "40 {4194304} {4194304}\n")

    def test_a_write_that_was_resumed_gives_a_true_count_without_its_recorder(self):
        # A kill in the middle of a look leaves that write short, so this writer heeds the count.
        pipeline = self.writer("open(1, 'wb', closefd=False).write(block)", 300) + " | cksum"
        recorder = self.start(PROGRAM, "record", "-o", "run.hangar", "--rate", 1000, "--", "sh", "-c", pipeline, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.wait_for_rows()
        recorder.kill()
        self.assertEqual(recorder.stdout.read(), subprocess.run(pipeline, shell=True, cwd=self.folder, capture_output=True, text=True, check=True).stdout)

    def test_transfers_of_several_buffers_are_whole(self):
        self.write("vectors.py", """
import os, socket, threading
sizes = [3, 0, 1 << 21, 70_001] + [4099] * 500 + [0]
parts = [os.getrandom(size) for size in sizes]
block = b"".join(parts)

def trial(send, receive):
    sent, whole = [], 0
    thread = threading.Thread(target=lambda: sent.extend(send(parts) for _ in range(25)), daemon=True)
    thread.start()
    for _ in range(25):
        rooms = [bytearray(size) for size in reversed(sizes)]
        whole += receive(rooms) == len(block) and b"".join(rooms) == block
    thread.join()
    print(whole, set(sent) == {len(block)})

def receive(socket_):
    return lambda rooms: socket_.recvmsg_into(rooms, 0, socket.MSG_WAITALL)[0]

near, far = socket.socketpair()
trial(lambda parts: near.sendmsg(parts, [], socket.MSG_NOSIGNAL), receive(far))
listener = socket.create_server(("127.0.0.1", 0))
client = socket.create_connection(listener.getsockname())
trial(client.sendmsg, receive(listener.accept()[0]))
output, input_ = os.pipe()
pipe = open(output, "rb")
trial(lambda parts: os.writev(input_, parts), lambda rooms: sum(map(pipe.readinto, rooms)))
device = os.open("/dev/urandom", os.O_RDONLY)
print({os.readv(device, [bytearray(size) for size in sizes]) for _ in range(10)} == {len(block)})
""")
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", sys.executable, "vectors.py")
        self.assertEqual(outcome.stdout, "25 True\n" * 3 + "True\n")
        self.assertNotIn("cut short", outcome.stderr)

    def test_a_resumed_write_to_a_pipe_that_closes_gives_the_count_so_far(self):
        script = "import os, sys; print(os.writev(1, [bytes(1 << 20)] * 200), file=sys.stderr)"
        pipeline = f"{sys.executable} {self.write('writer.py', script)} | head -c {100 << 20} >/dev/null"
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", "sh", "-c", pipeline)
        # The pipe holds up to 1 MB that was never read.
        self.assertIn(int(outcome.stderr.split()[0]), range(100 << 20, 101 << 20))

    def test_each_transfer_that_cannot_be_resumed_is_told(self):
        # The program takes up the end of its own vDSO, which leaves no room for the recorder's code.
        self.write("crowded.py", """
import os
end = next(int(line.split()[0].split("-")[1], 16) for line in open("/proc/self/maps") if "[vdso]" in line)
os.pwrite(os.open("/proc/self/mem", os.O_WRONLY), b"x", end - 1)
print(sum(len(os.getrandom(1 << 23)) < 1 << 23 for _ in range(200)))
""")
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", sys.executable, "crowded.py")
        told = sum(map(int, re.findall(r"could not be resumed \((\d+) at most\)", outcome.stderr)))
        self.assertGreater(int(outcome.stdout), 0)
        self.assertGreaterEqual(told, int(outcome.stdout))

    def test_a_file_that_is_copied_in_one_call_is_whole(self):
        self.write("copier.py", """
import os
block = os.getrandom(1 << 24)
source, copy = os.memfd_create("source"), os.memfd_create("copy")
os.write(source, block)
for call in [lambda: os.sendfile(copy, source, 0, 1 << 25), lambda: os.copy_file_range(source, copy, 1 << 24, 0)]:
    results = set()
    for _ in range(15):
        os.ftruncate(copy, 0)
        os.lseek(copy, 0, os.SEEK_SET)
        results.add((call(), os.pread(copy, 1 << 25, 0) == block))
    print(results)
""")
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", sys.executable, "copier.py")
        self.assertEqual(outcome.stdout, "{(16777216, True)}\n" * 2)

    def test_a_resumed_call_moves_no_more_than_one_call_can(self):
        self.write("sparse.py", """
import os
source, sink = os.memfd_create("source"), os.open("/dev/null", os.O_WRONLY)
os.ftruncate(source, 5 << 30)
print({os.sendfile(sink, source, 0, 5 << 30) for _ in range(3)})
""")
        outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", sys.executable, "sparse.py")
        self.assertEqual(outcome.stdout, f"{{{0x7ffff000}}}\n")

    def test_a_child_that_outlives_the_command_keeps_its_last_transfer(self):
        # The parent keeps the child off their CPU, so the child's last stop comes after the parent's exit.
        self.write("parent.py", """
import os, time
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
parent = os.getpid()
if os.fork() == 0:
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    short = 0
    while os.getppid() == parent:
        short += len(os.getrandom(1 << 24)) < 1 << 24
    print(short)
else:
    time.sleep(0.1)
    end = time.monotonic() + 0.2
    while time.monotonic() < end:
        pass
    os._exit(0)
""")
        for _ in range(3):
            outcome = self.hangar("record", "-o", "run.hangar", "--rate", 1000, "--", sys.executable, "parent.py")
            self.assertEqual(outcome.stdout, "0\n")


class StoppedWriterTests(Case):
    """These take the recorder's steps by hand, to bring about what is otherwise a rare race."""

    BLOCK = bytes(range(256)) * 4096

    def setUp(self):
        super().setUp()
        sources = ROOT / "Sources/Bindings/CRecorder"
        files = [sources / name for name in ["threads.c", "transfers.c", "resumption.c"]]
        subprocess.run(["clang", "-shared", "-fPIC", "-w", "-I", sources / "include", *files, "-o", self.folder / "steps.so"], check=True)
        self.steps = ctypes.CDLL(str(self.folder / "steps.so"))
        self.steps.hangar_recorder_resume_transfer.restype = ctypes.c_bool

    def stop_writer(self, fills_pipe=False):
        """Its write of the block has filled the pipe, or found it full."""
        script = f"""
import fcntl, os, signal, sys
signal.signal(signal.SIGUSR1, lambda *_: None)
os.write(1, bytes(fcntl.fcntl(1, fcntl.F_GETPIPE_SZ) * {fills_pipe}))
print(os.write(1, bytes(range(256)) * 4096), file=sys.stderr)
"""
        self.stop(script, in_call=r"1 0x1 \S+ 0x100000 ")
        self.room = fcntl.fcntl(self.writer.stdout, fcntl.F_GETPIPE_SZ)

    def stop(self, script, in_call, output=subprocess.PIPE):
        """`in_call` matches the call's number and arguments, as /proc gives them."""
        self.writer = self.enterContext(subprocess.Popen([sys.executable, "-c", script], stdout=output, stderr=subprocess.PIPE))
        self.addCleanup(self.writer.kill)
        deadline = time.monotonic() + 60
        while not re.match(in_call, Path(f"/proc/{self.writer.pid}/syscall").read_text()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        self.assertEqual(self.steps.hangar_recorder_interrupt(self.writer.pid), 0)
        self.status = os.waitpid(self.writer.pid, 0)[1]

    def release_writer(self):
        """Returns what it wrote, and the count that it got."""
        self.assertTrue(self.steps.hangar_recorder_resume_transfer(self.writer.pid, self.status))
        self.steps.hangar_recorder_release(self.writer.pid, self.status)
        output, count = self.writer.communicate(timeout=60)
        return output, int(count)

    def test_a_signal_with_a_handler_still_ends_the_call(self):
        self.stop_writer()
        self.writer.send_signal(signal.SIGUSR1)
        self.assertEqual(self.release_writer(), (self.BLOCK[:self.room], self.room))

    def test_an_ignored_signal_does_not(self):
        self.stop_writer()
        self.writer.send_signal(signal.SIGWINCH)
        self.assertEqual(self.release_writer(), (self.BLOCK, len(self.BLOCK)))

    def test_a_call_that_the_kernel_has_wound_back_has_moved_nothing(self):
        self.stop_writer(fills_pipe=True)
        # Places in `user_regs_struct`, and PTRACE_SETREGS.
        rax, orig_rax, rip, set_registers = 10, 15, 16, 13
        registers = (ctypes.c_ulong * 27)()
        self.steps.hangar_read_registers(self.writer.pid, registers)
        registers[rax] = registers[orig_rax]
        registers[rip] -= 2
        self.assertEqual(ctypes.CDLL(None).ptrace(set_registers, self.writer.pid, None, registers), 0)
        self.assertEqual(self.release_writer(), (bytes(self.room) + self.BLOCK, len(self.BLOCK)))

    def assert_cut_short_and_told(self):
        self.assertFalse(self.steps.hangar_recorder_resume_transfer(self.writer.pid, self.status))
        self.steps.hangar_recorder_release(self.writer.pid, self.status)
        output, count = self.writer.communicate(timeout=60)
        self.assertEqual((self.writer.returncode, int(count)), (0, len(output)))

    def test_a_write_with_flags_is_told(self):
        self.stop("import os, sys; print(os.pwritev(1, [bytes(1 << 20)], -1, os.RWF_DSYNC), file=sys.stderr)", in_call="328 0x1 ")
        self.assert_cut_short_and_told()

    def test_a_sandboxed_program_is_given_no_call_but_its_own(self):
        # The filter kills the process for `write`, with which the rest of a `writev` would be moved.
        self.stop("""
import ctypes, os, struct
load_number, jump_if_equal, answer, kill, allow = 0x20, 0x15, 0x06, 0x80000000, 0x7fff0000
steps = [(load_number, 0, 0, 0), (jump_if_equal, 0, 1, 1), (answer, 0, 0, kill), (answer, 0, 0, allow)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
prctl = ctypes.CDLL(None).prctl
prctl(no_new_privileges, *map(ctypes.c_ulong, [1, 0, 0, 0]))
prctl(set_seccomp, ctypes.c_ulong(filter_mode), struct.pack("HP", len(steps), ctypes.addressof(code)))
os.writev(2, [b"%d" % os.writev(1, [bytes(1 << 20)])])
""", in_call="20 0x1 ")
        self.assert_cut_short_and_told()

    def test_sendfile_to_a_full_socket_with_a_time_limit_starts_again(self):
        near, far = map(self.enterContext, socket.socketpair())
        # Python would hide an EINTR by trying again, so the call is made through ctypes.
        self.stop("""
import contextlib, ctypes, os, socket, struct, sys
output, source = socket.socket(fileno=1), os.memfd_create("source")
os.pwrite(source, b"the end", 0)
output.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", 60, 0))
with contextlib.suppress(BlockingIOError):
    while output.send(bytes(4096), socket.MSG_DONTWAIT):
        pass
print(ctypes.CDLL(None).sendfile(1, source, None, 7), file=sys.stderr)
""", in_call="40 0x1 ", output=near)
        near.close()
        self.steps.hangar_recorder_release(self.writer.pid, self.status)
        self.assertEqual(self.enterContext(far.makefile("rb")).read().lstrip(b"\0"), b"the end")
        self.assertEqual(int(self.writer.communicate(timeout=60)[1]), 7)
