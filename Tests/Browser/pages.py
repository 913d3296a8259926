"""Pages written by the program itself, from the sample and from payloads made here."""

import json
import os
import subprocess
import uuid
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HANGAR", REPOSITORY / ".build/debug/hangar"))
SAMPLE = [REPOSITORY / "Tests/Fixtures/TwoReleases/reports", "--symbols", REPOSITORY / "Tests/Fixtures/TwoReleases/dSYMs"]
HOSTILE = "</script><!--<img src=x onerror=\"document.title='ran'\">'&amp;\u001b\u202e" + "W" * 90


def hangar(*arguments):
    result = subprocess.run([PROGRAM, *arguments], capture_output=True, timeout=300)
    assert result.returncode in (0, 1, 3), result.stderr
    return result.stdout


def top_cause(*inputs):
    return json.loads(hangar("report", *inputs, "--format", "json"))["causes"][0]["id"]


def metadata(name, version):
    return {"bundleIdentifier": name, "appVersion": version, "deviceType": name, "osVersion": "iPhone OS 18.5 (22F76)"}


def hang(name, version, offsets, seconds=2):
    """One stack, outermost first. It is joined as text, since `json` would recurse."""
    binary = {"binaryName": name, "binaryUUID": str(uuid.UUID(int=1)), "sampleCount": 5}
    frames = [json.dumps({**binary, "offsetIntoBinaryTextSegment": offset})[:-1] for offset in offsets]
    chain = ',"subFrames":['.join(frames) + "}" + "]}" * (len(frames) - 1)
    tree = {"callStackPerThread": False, "callStacks": [{"threadAttributed": True, "callStackRootFrames": ["CHAIN"]}]}
    facts = {**metadata(name, version), "hangDuration": f"{seconds} sec"}
    payload = {"hangDiagnostics": [{"callStackTree": tree, "diagnosticMetaData": facts}]}
    return json.dumps(payload).replace('"CHAIN"', chain)


def day(name, version, hangs):
    payload = {"metaData": metadata(name, version), "applicationTimeMetrics": {"cumulativeForegroundTime": "3600 sec"}}
    if hangs is not None:
        histogram = {"histogramValue": {"0": {"bucketStart": "500 ms", "bucketEnd": "1500 ms", "bucketCount": hangs}}}
        payload["applicationResponsivenessMetrics"] = {"histogrammedAppHangTime": histogram}
    return json.dumps(payload)


def write(folder):
    """Returns each page's path, by name."""
    hostile, large = folder / "hostile", folder / "large.jsonl"
    hostile.mkdir()
    versions = [number + HOSTILE for number in "12"]
    payloads = [hang(HOSTILE, version, [16, 32 + 16 * index]) for index, version in enumerate(versions)]
    payloads += [day(HOSTILE, version, hangs) for version in versions for hangs in range(1, 30)]
    (hostile / "payloads.jsonl").write_text("\n".join(payloads))
    (hostile / "<img src=x>.json").write_text('{"hangDiagnostics": [')

    payloads = [hang("Shop", "1.49", range(16, 16 * 50_001, 16), seconds=900)]
    payloads += [hang("Shop", f"1.{index % 50}", [1_000_000 + 16 * index], 1 + index % 7) for index in range(3000)]
    payloads += [day("Shop", f"1.{n}", None if n == 20 else (n % 9 + 1) * k) for n in range(50) for k in (1, 2, 4)]
    large.write_text("\n".join(payloads))

    commands = {
        "report": ["report", *SAMPLE],
        "cause": ["cause", top_cause(*SAMPLE), *SAMPLE],
        "comparison": ["compare", "2.0.0", "2.1.0", *SAMPLE, "--budget", "hangRate.p90=15"],
        "hostile report": ["report", hostile],
        "hostile cause": ["cause", top_cause(hostile), hostile],
        "hostile comparison": ["compare", *versions, hostile],
        "large": ["report", large],
    }
    paths = {name: folder / f"{name}.html" for name in commands}
    for name, command in commands.items():
        paths[name].write_bytes(hangar(*command, "--format", "html"))
    return paths
