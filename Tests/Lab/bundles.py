"""Generates Instruments' `.trace` bundles, and the export of the same samples."""

import plistlib
import struct
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path

PID: int = 4242
NONE: int = 0xFFFFFFFF
APP: uuid.UUID = uuid.UUID(int=0xA1)
KIT: uuid.UUID = uuid.UUID(int=0xB2)
CACHE: uuid.UUID = uuid.UUID(int=0xC3)
APP_START: int = 0x1_0000_0000
CACHE_START: int = 0x1_8000_0000
KIT_PLACE: int = 0x10_0000
APP_PATH: str = "/private/var/containers/Bundle/Application/Shop.app/Shop"
KIT_PATH: str = "/System/Library/PrivateFrameworks/UIKitCore.framework/UIKitCore"
FUNCTION_SIZE: int = 0x100
TYPES: list[str] = ["InvalidEngineering", "Duration", "PrototypeString"]
TOPOLOGY: dict[str, str] = {"time": "XRTraceRelativeTimestampFieldID", "duration": "XRDurationFieldID"}

# A stack is its functions' names, innermost first. Those that start with UI are the system's.
Stack = tuple[str, ...]


def archive(top: dict[str, object]) -> bytes:
    """As NSKeyedArchiver writes it. A dictionary whose keys are all texts stands for an object."""
    objects: list[object] = ["$null"]

    def refer(value: object) -> plistlib.UID:
        if isinstance(value, list):
            value = {"NS.objects": [refer(item) for item in value]}
        elif isinstance(value, dict) and all(isinstance(key, str) for key in value):
            value = {key: refer(item) for key, item in value.items()}
        elif isinstance(value, dict):
            value = {"NS.keys": [refer(key) for key in value], "NS.objects": [refer(item) for item in value.values()]}
        objects.append(value)
        return plistlib.UID(len(objects) - 1)

    references = {key: refer(value) for key, value in top.items()}
    return plistlib.dumps({"$top": references, "$objects": objects}, fmt=plistlib.FMT_BINARY)


def signature(image: uuid.UUID, path: str, start: int, trailer: bytes = b"") -> bytes:
    name = path.encode() + b"\0"
    header = struct.pack("<6I", 0xFF01FF02, 1, PID, 0, 0, 1)
    record = image.bytes + bytes(32) + struct.pack("<2I", 1, len(name))
    return header + record + name + struct.pack("<16s2Q", b"__TEXT", start, 1 << 24) + trailer


class Bundle:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.functions: dict[str, int] = {}
        self.runs: list[Run] = []

    def add_run(self) -> "Run":
        self.runs.append(Run(self, f"corespace/run{len(self.runs) + 1}/core"))
        return self.runs[-1]

    def offset(self, function: str) -> int:
        return self.functions.setdefault(function, (len(self.functions) + 1) * FUNCTION_SIZE) + 8

    def address(self, function: str) -> int:
        return (CACHE_START + KIT_PLACE if function.startswith("UI") else APP_START) + self.offset(function)

    def finish(self) -> dict[str, bytes]:
        for run in self.runs:
            run.finish()
        for image in (APP, KIT):
            self.files[f"symbols/stores/{str(image).upper()}.symbolsarchive"] = self.names(image)
        trailer = struct.pack("<2I16sQ", 0xC0FFEE, 4, CACHE.bytes, CACHE_START)
        store = {
            "com.apple.xray.symbolstore.signature": {"NS.data": signature(APP, APP_PATH, APP_START, trailer)},
            "dsc_load_addresses": [KIT_PLACE]}
        details = {
            "runInfo": {"_targetProcessName": "Shop", "_targetProcessPid": str(PID), "_targetName": "Ada's phone"},
            "target": {"_pid": PID, "displayName": "Shop"}, "runningTime": 10**10,
            "threadsByTID": {"$2": {"tid": 7, "preferredName": "Main Thread"}}}
        numbers = range(1, len(self.runs) + 1)
        self.files["form.template"] = archive({
            "com.apple.xray.run.data": {"$1": dict.fromkeys(numbers, details)},
            "com.apple.xray.symbolstoremanager.symbolstores": {number: {f"DEVICE.{PID}": store} for number in numbers},
            "com.apple.xray.symbolstore.sharedcache.signatures": {
                str(CACHE): {KIT_PLACE: signature(KIT, KIT_PATH, KIT_PLACE)}}})
        return self.files

    def names(self, image: uuid.UUID) -> bytes:
        symbols, strings = bytearray(), bytearray(b"MACH_HEADER\0")
        for name, start in self.functions.items():
            if name.startswith("UI") == (image == KIT):
                symbols += struct.pack("<6I", start, FUNCTION_SIZE, 0, len(strings), 0, NONE)
                strings += name.encode() + b"\0"
        header = struct.pack("<5I", 7, 0x60 + len(symbols) + len(strings), 0, 0, len(symbols) // 24).ljust(0x54, b"\0")
        return (header + struct.pack("<I", len(strings))).ljust(0x60, b"\0") + symbols + strings


class Run:
    def __init__(self, bundle: Bundle, folder: str) -> None:
        self.bundle: Bundle = bundle
        self.folder: str = folder
        self.strings: list[str] = []
        self.arrays: dict[tuple[int, ...], int] = {}
        self.typed_arrays: dict[tuple[int, ...], int] = {}
        self.tables: int = 0
        self.process: int = self.array(PID, 0)
        self.thread: int = self.array(7, self.process)
        self.node("Root")

    def text(self, text: str) -> int:
        if text not in self.strings:
            self.strings.append(text)
        return self.strings.index(text)

    def array(self, *values: int) -> int:
        return self.arrays.setdefault(values, len(self.arrays))

    def node(self, label: str, kind: str = "PrototypeString") -> int:
        """A typed array has a type before each value."""
        pairs = (TYPES.index(kind), self.text(label), TYPES.index("PrototypeString"), self.text("gray"))
        return self.typed_arrays.setdefault(pairs, len(self.typed_arrays))

    def stack(self, stack: Stack) -> int:
        addresses = [self.bundle.address(function) for function in stack]
        fragments = [self.array(addresses[0] + 1), self.array(*addresses[1:])]
        return self.array(*(self.process << 32 | fragment for fragment in fragments))

    def add_table(self, name: str, columns: dict[str, str], rows: list[tuple[int, ...]]) -> str:
        """The columns map mnemonics to types. The first is a time, and the second may be a duration."""
        self.tables += 1
        folder = f"{self.folder}/stores/indexed-store-{self.tables}"
        leading = ["time", "duration"] if "duration" in columns else ["time"]
        plain = list(columns)[len(leading):]
        is_long = [columns[mnemonic] == "TimeSampleWeight" for mnemonic in plain]
        layout = struct.Struct("<" + "Q" * len(leading) + "8x" + "".join("Q" if long else "I" for long in is_long))
        fields = [("topology", 8 - len(leading))] + [(mnemonic, 1 + long) for mnemonic, long in zip(plain, is_long, strict=True)]
        places = [f' topologyField="{TOPOLOGY[part]}"' for part in leading] + [""] * len(plain)
        schema = "".join(
            f'<column mnemonic="{mnemonic}" engineeringType="XR{kind}TypeID"{place}/>'
            for (mnemonic, kind), place in zip(columns.items(), places, strict=True))
        header = struct.pack("<6I", 0x12340A0A, 3, 0x28, 0x1000, layout.size, 0).ljust(0x1000, b"\0")
        self.bundle.files[f"{folder}/schema.xml"] = f'<schema name="{name}">{schema}</schema>'.encode()
        self.bundle.files[f"{folder}/bulkstore"] = header + b"".join(layout.pack(*row) for row in rows)
        self.bundle.files[f"{folder}/bulkstore_descriptor"] = archive({"root": {"$0": {
            "_props": {"next_event_id": len(rows)},
            "_fields": [{"$0": {"_name": field, "_type": kind}} for field, kind in fields]}}})
        return folder

    def add_samples(self, stacks: list[Stack]) -> str:
        """One each millisecond, on the main thread."""
        columns = {
            "time": "SampleTimestamp", "thread": "Thread", "thread-state": "ThreadState", "weight": "TimeSampleWeight",
            "stack": "Backtrace"}
        numbers = {stack: self.stack(stack) for stack in dict.fromkeys(stacks)}
        running = self.text("Running")
        rows = [(index * 10**6, self.thread, running, 10**6, numbers[stack]) for index, stack in enumerate(stacks)]
        return self.add_table("time-profile", columns, rows)

    def add_hangs(self, spans: list[tuple[int, int]]) -> str:
        """Starts and lengths, in milliseconds."""
        columns = {"start": "StartTime", "duration": "Duration", "hang-type": "HangType", "thread": "Thread"}
        rows = [(start * 10**6, length * 10**6, self.text("Hang"), self.thread) for start, length in spans]
        return self.add_table("potential-hangs", columns, rows)

    def finish(self) -> None:
        self.bundle.files[f"{self.folder}/uniquing/strings"] = plistlib.dumps(self.strings)
        self.bundle.files[f"{self.folder}/uniquing/EngineeringTypes.etypes"] = archive({"root": [f"XR{name}TypeID" for name in TYPES]})
        block = 1 << 20
        for name, arrays in [("arrayUniquer", self.arrays), ("typedArrayUniquer", self.typed_arrays)]:
            index, data = bytearray(struct.pack("<28xI8x", block)), bytearray()
            for values in arrays:
                index += struct.pack("<2I", len(data) % block, len(data) // block)
                data += struct.pack(f"<I{len(values)}Q", len(values), *values)
            self.bundle.files[f"{self.folder}/uniquing/{name}/integeruniquer.index"] = bytes(index)
            self.bundle.files[f"{self.folder}/uniquing/{name}/integeruniquer.data"] = bytes(data)


def save(files: dict[str, bytes], folder: Path, *, packed: bool = False) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(zlib.compress(content) if packed and name.startswith("corespace") else content)


def export(bundle: Bundle, stacks: list[Stack]) -> Iterator[str]:
    """As xctrace writes those samples: each value once with an id, and after that as a reference."""
    ids: dict[object, int] = {}

    def once(tag: str, key: object, attributes: str = "", content: str = "") -> str:
        if (tag, key) in ids:
            return f'<{tag} ref="{ids[tag, key]}"/>'
        ids[tag, key] = len(ids) + 1
        return f'<{tag} id="{len(ids)}"{attributes}>{content}</{tag}>'

    def frame(function: str, is_leaf: bool) -> str:
        if ("frame", (function, is_leaf)) in ids:
            return once("frame", (function, is_leaf))
        image, path, start = (KIT, KIT_PATH, CACHE_START + KIT_PLACE) if function.startswith("UI") else (APP, APP_PATH, APP_START)
        binary = once("binary", image, f' name="{Path(path).name}" UUID="{image}" arch="arm64" load-addr="{start:#x}" path="{path}"')
        return once("frame", (function, is_leaf), f' name="{function}" addr="{bundle.address(function) + is_leaf:#x}"', binary)

    columns = "time:sample-time thread:thread process:process core:core thread-state:thread-state weight:weight stack:backtrace"
    yield '<?xml version="1.0"?>\n<trace-query-result><node><schema name="time-profile">'
    for mnemonic, kind in (column.split(":") for column in columns.split()):
        yield f"<col><mnemonic>{mnemonic}</mnemonic><engineering-type>{kind}</engineering-type></col>"
    yield "</schema>"
    for index, stack in enumerate(stacks):
        time = once("sample-time", index, f' fmt="{index // 60000:02}:{index / 1000 % 60:06.3f}.000"', str(index * 10**6))
        process = once("process", 0, f' fmt="Shop ({PID})"', f"<pid>{PID}</pid>")
        thread = once("thread", 0, f' fmt="Main Thread 0x7 (Shop, pid: {PID})"', f"<tid>7</tid>{process}")
        fixed = once("process", 0) + once("core", 0, "", "0") + once("thread-state", 0, "", "Running") + once("weight", 0, "", "1000000")
        frames = "" if ("backtrace", stack) in ids else "".join(frame(name, not depth) for depth, name in enumerate(stack))
        yield f"<row>{time}{thread}{fixed}{once('backtrace', stack, '', frames)}</row>\n"
    yield "</node></trace-query-result>"
