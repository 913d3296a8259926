import Foundation
import HangarModel

/// A recording while its exports are read, with what joins one file's rows to another's.
struct RecordingBuilder {
    var recording = Recording(source: .instruments)
    var names = RowInterner<SIMD3<Int32>>()
    /// Each late frame's place in the hitches, by display and swap id.
    var frames: [SIMD2<Int>: Int] = [:]
    /// The signposts that have begun, by what their ends will match.
    var begun: [[Int]: [Int]] = [:]
    var meanings = Meanings()
    /// The processes that each file names.
    private(set) var processesByPath: [String: Set<Int32>] = [:]
    var path: String = ""
    /// The run that the tables with rows are of.
    var run: Int?

    /// By id or, with none, by name. Apple's thread ids are unique across processes.
    private var threads: [String: Int32] = [:]

    mutating func text(_ bytes: ArraySlice<UInt8>) -> Cell {
        bytes.isEmpty
            ? .absent : Cell(.text, index: recording.texts.number(for: String(decoding: bytes, as: UTF8.self)))
    }

    /// `shown` is such as `Shop (4242)`.
    mutating func process(_ shown: String, _ children: ArraySlice<Cell>) -> Cell {
        let id: Int? = children.first?.number
        let suffix: String = id.map { " (\($0))" } ?? ""
        let name: String = shown.hasSuffix(suffix) ? String(shown.dropLast(suffix.count)) : shown
        let number: Int32 = recording.processes.number(for: Recording.Process(id: id, name: name))
        processesByPath[path, default: []].insert(number)
        return Cell(.process, index: number)
    }

    /// `shown` is such as `Main Thread (0x5a001) (Shop, pid: 4242)`, with or without the first brackets.
    mutating func thread(_ shown: String, _ children: ArraySlice<Cell>) -> Cell {
        let id: Int? = children.first?.number
        let process: Int32 = children.first { $0.holds(.process) }?[.process] ?? -1
        let end: String.Index = [" (0x", " 0x"].compactMap { shown.range(of: $0)?.lowerBound }.min() ?? shown.endIndex
        let name: String = shown[..<end].trimmingCharacters(in: .whitespaces)
        let key: String = id.map(String.init) ?? shown
        let number: Int = threads[key].map(Int.init) ?? recording.threads.count
        if number == recording.threads.count {
            threads[key] = Int32(number)
            recording.threads.append(Recording.Thread(id: id, name: name, process: process, isMain: false))
        }
        if process >= 0 { recording.threads[number].process = process }
        if name == "Main Thread" { recording.threads[number].isMain = true }
        return Cell(.thread, number)
    }

    /// Drops the rows of a table that a better one replaces.
    mutating func clear(_ part: Recording.Part) {
        switch part {
        case .samples: recording.samples = []
        case .hitches:
            recording.hitches = []
            frames = [:]
        case .systemCalls: recording.calls = []
        case .signposts:
            recording.signposts = []
            begun = [:]
        case .updateCauses: recording.edges = []
        case .hangs, .threadStates, .leaks, .updates, .updateGroups, .changes: break
        }
    }

    mutating func finish() {
        recording.stacks.names = carriedNames()
        var mainThreads: [Int32: Int32] = [:]
        for (number, thread) in recording.threads.enumerated() where thread.isMain && thread.process >= 0 {
            mainThreads[thread.process] = Int32(number)
        }
        // `hitches-summary` names no process, so its hitches are the target's.
        let target: Int32? =
            mainThreads.keys.first {
                mainThreads.count == 1 || recording.processes[$0].id == recording.setup.target?.id ?? -1
            }
        for index in recording.hitches.indices {
            if recording.hitches[index].process < 0, let target { recording.hitches[index].process = target }
            recording.hitches[index].thread = mainThreads[recording.hitches[index].process] ?? -1
        }
        // A recording has a signpost table for each filter that an instrument asked for, and they overlap.
        if recording.tables.count(where: { $0.part == .signposts && $0.use == .used }) > 1 {
            var seen: Set<Recording.Signpost> = []
            recording.signposts.removeAll { !seen.insert($0).inserted }
        }
        recording.sort()
    }

    /// An export names no modules. A function that only ever lies in `<compiler-generated>` is taken for the
    /// standard library's code, specialised into the app, and so is not blamed.
    private func carriedNames() -> [CarriedName] {
        let isGenerated: (SIMD3<Int32>) -> Bool = { recording[$0.y]?.hasSuffix("<compiler-generated>") ?? false }
        let written = Set<Recording.Text>(names.rows.lazy.filter { $0.y >= 0 && !isGenerated($0) }.map(\.x))
        return names.rows.map { name in
            guard name.x >= 0 else { return CarriedName(symbols: [], distance: UInt64(name.z)) }
            let symbol = Symbol(
                function: recording.texts[name.x],
                module: isGenerated(name) && !written.contains(name.x) ? "Swift" : nil,
                file: isGenerated(name) ? nil : recording[name.y], line: name.z > 0 ? Int(name.z) : nil)
            return CarriedName(symbols: [symbol], distance: nil)
        }
    }
}
