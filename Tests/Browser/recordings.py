"""Generated recordings and Instruments exports, and their pages. Times here are milliseconds."""

import json
from xml.sax.saxutils import escape, quoteattr

import pages

# XML 1.0 cannot hold an escape character.
HOSTILE = pages.HOSTILE.replace("\u001b", "")


def nanoseconds(time):
    return round(time * 1e6)


class Recording:
    """Writes what HangarMonitor.docc/RecordingFormat.md describes, for one thread."""

    def __init__(self, app="Generated"):
        self.rows = [{"hangarRecording": 1, "pid": 7, "origin": {"app": app}}, ["thread", -1]]
        self.texts, self.stacks, self.ids = {}, {}, 0
        self.add("binary", self.text("Generated"), self.text("01" * 16), 0)

    def add(self, *row):
        self.rows.append(row)

    def text(self, text):
        if text is not None and text not in self.texts:
            self.texts[text] = len(self.texts)
            self.add("text", text)
        return self.texts.get(text, -1)

    def stack(self, *offsets):
        stack = -1
        for offset in offsets:
            if (stack, offset) not in self.stacks:
                self.stacks[stack, offset] = len(self.stacks)
                self.add("stack", stack, 0, offset)
            stack = self.stacks[stack, offset]
        return stack

    def span(self, kind, start, length, *rest):
        self.add(kind, 0, nanoseconds(start), nanoseconds(start + length), *rest)

    def step(self, kind, start, length, inside, *rest):
        self.ids += 1
        self.span(kind, start, length, self.ids, inside, *rest)
        return self.ids

    def write(self, time, inside, stack):
        self.ids += 1
        self.add("write", 0, nanoseconds(time), self.ids, inside, stack)
        return self.ids

    def update(self, view, start, length, writes=(), inside=-1, outcome="ran"):
        return self.step("update", start, length, inside, *map(self.text, [view, "body", outcome]), 0, *writes)

    def state(self, start, length, state, call=None, file=None, stack=-1):
        self.span("state", start, length, *map(self.text, [state, call, file]), stack)

    def save(self, path, end):
        self.add("end", nanoseconds(end), 0)
        path.write_text("".join(json.dumps(row) + "\n" for row in self.rows))
        return path


def scrolling(path, frames, action="Tap", view="Row"):
    """100 updates a frame, with a late frame in every 50. Then a hang, which computes and reads a file."""
    run, time = Recording(), 10
    for frame in range(frames):
        late = 20 if frame % 50 == 49 else 0
        write = run.write(time + 0.05, run.step("action", time, 0.1, -1, run.text(action)), run.stack(16, 32))
        for row in range(49):
            start = time + 0.2 + row * 0.15
            parent = run.update(view, start, 0.12, [write], outcome="unnecessary" if row else "ran")
            run.update(f"Part{row % 12}", start + 0.02, 0.05, inside=parent)
        run.update("Header", time + 7.6, 0.7)
        run.update("Map", time + 8.4, 0.2 + late, [write])
        run.update("Badge", time + 8.7 + late, 0.05, [write], outcome="checked")
        run.state(time, 9 + late, "running")
        run.state(time + 9 + late, 7, "asleep")
        for tick in range(1, 9 + late, 4):
            stack = run.stack(16, 48, 64 + frame % 7 * 16, 512 + (frame + tick) % 40 * 16)
            run.add("sample", 0, nanoseconds(time + tick), nanoseconds(4), stack)
        time += 16 + late
        run.add("frame", 0, *map(nanoseconds, [time, 16 + late, late]), run.text("List"))
    time += 100
    run.span("hang", time, 400)
    run.span("signpost", time, 400, run.text("Load"), -1)
    run.state(time, 100, "running")
    run.state(time + 100, 300, "blockedOnFile", "read", "/data/places.json", run.stack(16, 4096))
    for tick in range(0, 100, 4):
        run.add("sample", 0, nanoseconds(time + tick), nanoseconds(4), run.stack(16, 8192))
    return run.save(path, time + 500)


def cell(tag, value):
    return f"<{tag} fmt={quoteattr(str(value))}>{escape(str(value))}</{tag}>"


def backtrace(*functions):
    binary = '<binary name="Shop" path="/a/Shop" arch="arm64" load-addr="0x1000"/>'
    frames = [
        f'<frame name={quoteattr(name)} addr="{0x1000 + 16 * len(name):#x}">{binary}</frame>' for name in functions
    ]
    return f"<backtrace>{''.join(frames)}</backtrace>"


def export(folder, name, columns, rows):
    """A column is `mnemonic:type`. A cell is XML, a time, or a value of its column's type."""
    columns = [column.split(":") for column in columns.split()]
    schema = "".join(f"<col><mnemonic>{a}</mnemonic><engineering-type>{b}</engineering-type></col>" for a, b in columns)

    def written(kind, value):
        if kind == "thread":
            process = f'<process fmt="Shop (7)">{cell("pid", 7)}</process>'
            return f'<thread fmt="{value} (0x{len(value)}) (Shop, pid: 7)">{cell("tid", len(value))}{process}</thread>'
        if kind == "typed-array":
            return f"<typed-array>{cell('string', value)}</typed-array>"
        is_time = kind.endswith("time") or kind in ["duration", "weight"]
        return backtrace(*value) if kind == "backtrace" else cell(kind, nanoseconds(value) if is_time else value)

    body = "".join(f"<row>{''.join(written(kind, v) for (_, kind), v in zip(columns, row))}</row>" for row in rows)
    path = folder / f"{name}.xml"
    path.write_text(
        f'<trace-query-result><node><schema name="{name}">{schema}</schema>{body}</node></trace-query-result>'
    )
    return path


def exports(folder, slow="decode()", view="CartView", length=2):
    """A hang from 200 to 600 ms, a quarter of it in `parse()`, beside a busy worker. It has no hitches or states."""
    folder.mkdir()
    main, span = "Main Thread", "start:start-time duration:duration"
    samples = [(time, main, 1, ["parse()" if time < 300 else slow, "load()"]) for time in range(200, 600)]
    samples += [(time, "Worker", 1, ["resize()"]) for time in range(1000)]
    export(folder, "time-profile", "time:sample-time thread:thread weight:weight stack:backtrace", samples)
    export(folder, "potential-hangs", f"{span} hang-type:hang-type thread:thread", [(200, 400, "Hang", main)])
    columns = f"{span} id:uint32 update-type:swiftui-update view-name:string thread:thread"
    export(folder, "swiftui-updates", columns, [(700 + n * 50, length, n, "View Body Updates", view, main) for n in (2, 3)])
    columns = "timestamp:event-time id:uint32 description:string backtrace:backtrace"
    export(folder, "swiftui-changes", columns, [(790, 1, "Cart.items", ["add(_:)", "tapped()"])])
    columns = "timestamp:event-time source-node-event-id:uint32 source-node:typed-array"
    columns += " destination-node-event-id:uint32 destination-node:typed-array"
    export(folder, "swiftui-causes", columns, [(800, 1, "Cart.items", n, view) for n in (2, 3)])
    export(folder, "syscall", f"{span} call:syscall", [])
    return folder


def page(source):
    path = source.with_suffix(".html")
    path.write_bytes(pages.hangar("trace", source, "--format", "html"))
    return path


def write(folder):
    """Returns each page's path, by name."""
    sources = {
        "scrolling": scrolling(folder / "scrolling.hangar", 100),
        "hostile": scrolling(folder / "hostile.hangar", 3, action=HOSTILE, view=HOSTILE),
        "empty": Recording().save(folder / "empty.hangar", 1000),
        "exports": exports(folder / "exports"),
        "hostile exports": exports(folder / "hostile-exports", slow=HOSTILE, view=HOSTILE, length=5),
    }
    return {name: page(source) for name, source in sources.items()}
