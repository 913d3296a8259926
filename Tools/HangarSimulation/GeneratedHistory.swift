import Foundation
import HangarFleet
import HangarRepository

/// A git history of 200 commits between two releases, one of which makes `format` slow. Three functions lead to it. The others
/// edit those functions too, and move, rename and reformat files.
package struct GeneratedHistory {
    package enum Fault: CaseIterable, Sendable {
        /// In the function: a slow call is added, or a number on the slow line grows.
        case newCall, largerNumber
        /// In its caller: it begins to call it, calls it in a loop, or stops calling it in the background.
        case newlyCalled, calledInLoop, movedToMainThread
    }

    private struct Function {
        let name: String
        var file: Int
        var lines: [String]
    }

    private static let commits: Int = 200
    private static let chain: [String] = ["format", "configure", "render", "reload"]
    package static let plantedSubject: String = "The planted commit"

    private var random: SeededRandom
    private var paths: [String] = (0..<12).map { "App/Part\($0).swift" }
    private var functions: [Function] = []
    private var style: Int = 0
    private var written: [String: String] = [:]
    private var count: Int = 0
    /// For `git fast-import`.
    package private(set) var stream: String = ""

    package init(_ fault: Fault, seed: UInt64) {
        random = SeededRandom(seed: seed)
        for number in 0..<60 {
            let lines = (0..<4).map { _ in statement() }
            functions.append(
                Function(
                    name: number < 4 ? Self.chain[number] : "task\(number)", file: number % paths.count,
                    lines: ["let total = 0"] + lines))
        }
        if fault != .newCall { functions[0].lines.insert("slowWork(total, 10)", at: 2) }
        for index in 1..<4 where index > 1 || fault != .newlyCalled {
            let call = "\(Self.chain[index - 1])(total)"
            functions[index].lines.insert(
                index == 1 && fault == .movedToMainThread ? "Task.detached { \(call) }" : call, at: 2)
        }
        commit("The first release")
        stream += "reset refs/tags/v1.0\nfrom :\(count)\n\n"
        let planted = random.integer(in: 0...Self.commits - 1)
        for number in 0..<Self.commits {
            if number == planted { plant(fault) } else { edit() }
            commit(number == planted ? Self.plantedSubject : "Change \(number)")
        }
        stream += "reset refs/tags/v1.1\nfrom :\(count)\n\n"
    }

    /// What the reports of the second release would say.
    package var question: CodeQuery {
        let chain = functions.prefix(4).map { function in
            let lines = text(of: function.file).split(separator: "\n", omittingEmptySubsequences: false)
            return CodeQuery.Function(
                title: "Part\(function.file).\(function.name)(_:)", file: "/build/agent/\(paths[function.file])",
                line: lines.firstIndex { $0.contains("slowWork") }.map { $0 + 1 })
        }
        let bad = CodeQuery.Version(version: "1.1")
        let callers = chain.dropFirst().map { CodeQuery.Function(title: $0.title, file: $0.file) }
        return CodeQuery(
            function: chain[0], release: bad,
            arrival: .init(lastGood: .init(version: "1.0"), firstBad: bad, function: chain[0], callers: [callers]))
    }

    /// Makes the repository in a folder, which must not be there yet.
    package func write(to folder: String) throws {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        try stream.write(toFile: "\(folder)/stream", atomically: false, encoding: .utf8)
        _ = try Shell.output(of: "git init -q -b main . && git fast-import --quiet < stream", in: folder)
    }

    // MARK: Edits

    private mutating func statement() -> String {
        "step\(random.integer(in: 0...300))(total, \(random.integer(in: 1...99)))"
    }

    private mutating func plant(_ fault: Fault) {
        let call = functions[1].lines.firstIndex { $0.contains("format(") } ?? 0
        let name = functions[fault == .newCall ? 0 : 1].lines[0].split(separator: " ")[1]
        switch fault {
        case .newCall: functions[0].lines.insert("slowWork(\(name), 10)", at: 2)
        case .largerNumber:
            functions[0].lines = functions[0].lines.map {
                $0.contains("slowWork") ? $0.replacing(", 10", with: ", 10000") : $0
            }
        case .newlyCalled: functions[1].lines.insert("format(\(name))", at: 2)
        case .calledInLoop: functions[1].lines[call] = "for item in items { \(functions[1].lines[call]) }"
        case .movedToMainThread:
            functions[1].lines[call] = String(functions[1].lines[call].dropFirst("Task.detached { ".count).dropLast(2))
        }
    }

    /// One commit in five edits the function or a caller.
    private mutating func edit() {
        let index = random.chance(0.2) ? random.integer(in: 0...3) : random.integer(in: 4...functions.count - 1)
        let lines = functions[index].lines
        let name = String(lines[0].split(separator: " ")[1])
        let place = random.integer(in: 1...lines.count - 1)
        let isPlain = lines[place].hasPrefix("step")
        let fresh = statement().replacing("total", with: name)
        switch random.index(weightedBy: [36, 28, 10, 8, 4, 4, 4, 3, 3]) {
        case 1 where isPlain: functions[index].lines[place] = fresh
        case 2 where isPlain && lines.count > 3: functions[index].lines.remove(at: place)
        case 3: functions[index].lines = lines.map { $0.replacing(name, with: "value\(count)x") }
        case 4: functions[index].lines.insert("for entry in entries { \(fresh) }", at: place)
        case 5:
            functions[index].lines[place] = lines[place].replacing(
                ")", with: ", flag\(count): true)", maxReplacements: 1)
        case 6: paths[functions[index].file] = "App/Group\(count)/Moved\(count).swift"
        case 7: functions[index].file = random.integer(in: 0...paths.count - 1)
        case 8: style += 1
        default: functions[index].lines.insert(fresh, at: place)
        }
    }

    // MARK: Text

    private func text(of file: Int) -> String {
        let indent = style % 2 == 0 ? "    " : "\t"
        let bodies = functions.filter { $0.file == file }.map { function in
            let lines = function.lines.map { line in
                let spread =
                    style % 3 == 1 && line.hasPrefix("step")
                    ? line.replacing(", ", with: ",\n\(indent)\(indent)\(indent)") : line
                return "\(indent)\(indent)\(style % 3 == 2 && line.hasPrefix("step") ? "self." : "")\(spread)\n"
            }
            return
                "\(indent)// About \(function.name).\n\(indent)func \(function.name)(_ input: Int)\(style % 2 == 0 ? " " : "\n\(indent)"){\n\(lines.joined())\(indent)}\n"
        }
        return "extension Part\(file) {\n\(bodies.joined(separator: "\n"))}\n"
    }

    private mutating func commit(_ subject: String) {
        count += 1
        let files = Dictionary(uniqueKeysWithValues: paths.indices.map { (paths[$0], text(of: $0)) })
        stream +=
            "commit refs/heads/main\nmark :\(count)\ncommitter Generated <generated@example.com> \(1_760_000_000 + count * 600) +0000\n"
        stream += "data \(subject.utf8.count)\n\(subject)\n"
        for path in written.keys.sorted() where files[path] == nil { stream += "D \(path)\n" }
        for (path, text) in files.sorted(by: { $0.key < $1.key }) where written[path] != text {
            stream += "M 100644 inline \(path)\ndata \(text.utf8.count)\n\(text)\n"
        }
        written = files
    }
}
