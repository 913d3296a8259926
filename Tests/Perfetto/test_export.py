"""Reads `hangar export --format perfetto` with the message classes from Perfetto's own Python package."""

import json
import os
import subprocess
import unittest
from collections import defaultdict
from pathlib import Path

from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TracePacket, TrackEvent

# Start, end, depth and name, by group and lane.
Lanes = dict[tuple[str, str], list[tuple[int, int, int, str]]]

MS: int = 1_000_000
THREAD: str = '<thread fmt="Main Thread (0x1) (Shop, pid: 7)"><tid>1</tid></thread>'


def table(name: str, columns: list[str], rows: list[str]) -> str:
    schema: str = "".join(f"<col><mnemonic>{column}</mnemonic></col>" for column in columns)
    body: str = "".join(f"<row>{row}</row>" for row in rows)
    return f'<trace-query-result><node><schema name="{name}">{schema}</schema>{body}</node></trace-query-result>'


def span(start: int, duration: int) -> str:
    return f"<start-time>{start * MS}</start-time><duration>{duration * MS}</duration>"


def sample(time: int, *functions: str) -> str:
    frames: str = "".join(f'<frame name="{name}"><binary name="Shop"/></frame>' for name in reversed(functions))
    return f"<sample-time>{time * MS}</sample-time><weight>{MS}</weight>{THREAD}<backtrace>{frames}</backtrace>"


class ExportTests(unittest.TestCase):
    def lanes(self, arguments: list[str], exports: str = "") -> Lanes:
        command: list[str] = [os.environ["HANGAR"], "export", "--format", "perfetto", *arguments]
        output: bytes = subprocess.run(command, input=exports.encode(), stdout=subprocess.PIPE, check=True).stdout
        trace: Trace = Trace.FromString(output)
        trace.DiscardUnknownFields()
        self.assertEqual(trace.ByteSize(), len(output), "some fields are not Perfetto's")
        self.assertTrue(trace.packet[0].sequence_flags & TracePacket.SEQ_INCREMENTAL_STATE_CLEARED)
        names: dict[int, str] = {entry.iid: entry.name for entry in trace.packet[0].interned_data.event_names}
        tracks: dict[int, tuple[str, ...]] = {0: ()}
        reached: dict[int, int] = defaultdict(int)
        begun: dict[int, list[tuple[int, str]]] = defaultdict(list)
        lanes: Lanes = defaultdict(list)
        for packet in trace.packet[1:]:
            self.assertEqual(packet.trusted_packet_sequence_id, 1)
            if packet.HasField("track_descriptor"):
                parents: tuple[str, ...] = tracks[packet.track_descriptor.parent_uuid]
                tracks[packet.track_descriptor.uuid] = (*parents, packet.track_descriptor.name)
                continue
            track: int = packet.track_event.track_uuid
            self.assertTrue(packet.HasField("timestamp") and packet.timestamp >= reached[track])
            reached[track] = packet.timestamp
            if packet.track_event.type == TrackEvent.TYPE_SLICE_BEGIN:
                begun[track].append((packet.timestamp, names[packet.track_event.name_iid]))
            else:
                self.assertEqual(packet.track_event.type, TrackEvent.TYPE_SLICE_END)
                start, name = begun[track].pop()
                lanes[tracks[track]].append((start, packet.timestamp, len(begun[track]), name))
        self.assertFalse(any(begun.values()))
        return {lane: sorted(slices) for lane, slices in lanes.items()}

    def test_a_recording_keeps_its_times(self) -> None:
        samples: list[str] = [sample(0, "a", "b"), sample(1, "a", "b"), sample(2, "a", "c"), sample(9, "a")]
        crossing: list[str] = [span(0, 5) + "<string>x</string>" + THREAD, span(3, 5) + "<string>y</string>" + THREAD]
        lanes: Lanes = self.lanes(
            ["-", "--source", "instruments"],
            table("time-profile", ["time", "weight", "thread", "stack"], samples)
            + table("potential-hangs", ["start", "duration"], [span(0, 300)])
            + table("OSSignpostIntervals", ["start", "duration", "name", "start-thread"], crossing),
        )
        self.assertEqual(
            lanes,
            {
                ("Responsiveness", "Hangs"): [(0, 300 * MS, 0, "Hang")],
                ("Main Thread 0x1", "Samples"): [
                    (0, 2 * MS, 1, "b"),
                    (0, 3 * MS, 0, "a"),
                    (2 * MS, 3 * MS, 1, "c"),
                    (9 * MS, 10 * MS, 0, "a"),
                ],
                ("Main Thread 0x1", "Signposts"): [(0, 5 * MS, 0, "x"), (3 * MS, 8 * MS, 0, "y")],
            },
        )

    def test_reports_are_flame_graphs_with_the_planted_weights(self) -> None:
        lanes: Lanes = self.lanes(["Tests/Fixtures/TwoReleases/reports", "--symbols", "Tests/Fixtures/TwoReleases/dSYMs"])
        planted: dict = json.loads(Path("Tests/Fixtures/TwoReleases/planted.json").read_text())["causes"][0]
        slices: list[tuple[int, int, int, str]] = lanes["com.example.shop", "hang (metrickit)"]
        seconds: float = sum(end - start for start, end, _, name in slices if name == planted["function"]) / 1e9
        self.assertAlmostEqual(seconds, planted["weight"], places=4)
