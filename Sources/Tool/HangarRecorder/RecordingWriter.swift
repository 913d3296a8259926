#if os(Linux)
    import Foundation
    import HangarModel

    /// Writes the rows of HangarMonitor.docc/RecordingFormat.md as they come, so that a recorder that is killed leaves a file that opens.
    final class RecordingWriter {
        /// An address, as it is looked up.
        struct Place: Hashable {
            let binary: Int
            let offset: UInt64
        }

        private static let longestText: Int = 4000

        private(set) var binaries: [(binary: Binary, file: LoadedFile)] = []
        /// Every place on a stack. Some have a name from the image's own symbol table, in case no better one is found.
        private(set) var places: [Place: String?] = [:]
        var cpuTime = CPUTimeCheck()
        /// The stops that found a transfer cut short, and could not resume it. A thread that gets no CPU between two is counted twice.
        var shortTransfers: Int = 0
        /// Why the file could not be written.
        private(set) var failure: Int32?

        private let file: FileHandle
        private var pending: [UInt8] = []
        private var texts: [String: Int] = [:]
        /// The stacks' numbers, by caller, binary and offset.
        private var stacks: [SIMD3<Int>: Int] = [:]
        private var processCount: Int = 0
        private var threadCount: Int = 0

        init(to file: FileHandle, process: pid_t, looksPerSecond: Int) {
            self.file = file
            var system = utsname()
            uname(&system)
            let machine = Self.field(system.machine)
            let release = Self.field(system.release).prefix { $0.isNumber || $0 == "." }
            pending += #"{"hangarRecording":1,"pid":\#(process),"looksPerSecond":\#(looksPerSecond),"origin":"#.utf8
            pending += Self.json(["platform": "Linux", "osVersion": String(release), "device": machine]) + "}\n".utf8
        }

        func process(_ id: pid_t, named name: String) -> Int {
            row("process", Int(id), text(name))
            processCount += 1
            return processCount - 1
        }

        func thread(_ id: pid_t, of process: Int) -> Int {
            row("thread", Int(id), process)
            threadCount += 1
            return threadCount - 1
        }

        func name(thread: Int, _ name: String) { row("name", thread, text(name)) }

        func binary(_ binary: Binary, at path: String, in process: pid_t) -> Int {
            if let known = binaries.firstIndex(where: { $0.binary == binary }) { return known }
            row("binary", text(binary.name), text(binary.id?.description), binary.isInSystemPlace ? 1 : 0)
            binaries.append((binary, LoadedFile(path, in: process)))
            return binaries.count - 1
        }

        /// `name` is asked only about a place that is new.
        func stack(calling place: Place, from caller: Int, name: () -> String?) -> Int {
            let key = SIMD3(caller, place.binary, Int(place.offset))
            if let known = stacks[key] { return known }
            if places[place] == nil { places[place] = .some(name()) }
            row("stack", key.x, key.y, key.z)
            stacks[key] = stacks.count
            return stacks.count - 1
        }

        func sample(on thread: Int, during span: Span, stack: Int, isStarved: Bool) {
            row("sample", thread, Int(span.start), Int(span.duration), stack, isStarved ? 1 : 0)
            if !isStarved { cpuTime.seen += span.duration }
        }

        func state(of thread: Int, during span: Span, _ activity: Activity) {
            row(
                "state", thread, Int(span.start), Int(span.end), text(activity.state.rawValue), text(activity.call),
                text(activity.target), activity.stack)
        }

        func symbol(_ symbol: Symbol, at place: Place) {
            row(
                "symbol", place.binary, Int(place.offset), text(symbol.function), text(symbol.module),
                text(symbol.file), symbol.line ?? -1, symbol.lacksSource ? 1 : 0, text(symbol.moduleFile))
        }

        /// As `waitpid` gave it.
        func exit(status: Int32) { row("exit", Int(status >> 8 & 0xff), Int(status & 0x7f)) }

        func mark(_ time: Nanoseconds, isEnd: Bool = false) {
            row(isEnd ? "end" : "mark", Int(time), 0)
            flush()
        }

        func flush() {
            if failure == nil, (try? file.write(contentsOf: pending)) == nil { failure = errno }
            pending.removeAll(keepingCapacity: true)
        }

        private func text(_ text: String?) -> Int {
            guard let text else { return -1 }
            if let known = texts[text] { return known }
            pending +=
                Self.json(["text", String(decoding: text.utf8.prefix(Self.longestText), as: UTF8.self)]) + "\n".utf8
            texts[text] = texts.count
            return texts.count - 1
        }

        private func row(_ type: String, _ values: Int...) {
            pending += "[\"\(type)\",\(values.map(String.init).joined(separator: ","))]\n".utf8
        }

        private static func json(_ value: some Encodable) -> [UInt8] {
            (try? JSONEncoder().encode(value)).map(Array.init) ?? []
        }

        private static func field(_ letters: some BitwiseCopyable) -> String {
            withUnsafeBytes(of: letters) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
        }
    }
#endif
