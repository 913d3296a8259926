import Foundation
import HangarRepository

/// Asks where the commit that is to blame comes in the ranking. A place counts from 1, and is nil if it is not listed.
package enum CommitStudy {
    package static func place(of fault: GeneratedHistory.Fault, seed: UInt64) throws -> Int? {
        let folder = FileManager.default.temporaryDirectory.appending(path: "hangar-history-\(UUID())").path
        defer { try? FileManager.default.removeItem(atPath: folder) }
        let history = GeneratedHistory(fault, seed: seed)
        try history.write(to: folder)
        let commits = try Repository(folder: folder).answer(history.question).commits
        return commits?.firstIndex { $0.subject == GeneratedHistory.plantedSubject }.map { $0 + 1 }
    }

    /// A real history has no known faults. So a line with a call in it stands for the slow one, and the commit to find is the one
    /// that first put that call into its function's file, by git's own search. Only functions that several commits changed count.
    package static func places(inHistoryOf folder: String, files: Int) throws -> [Int?] {
        let git: (String) throws -> [String] = {
            try Shell.output(of: "git \($0)", in: folder).split(separator: "\n").map(String.init)
        }
        let range = try git("rev-list --first-parent --max-count=200 HEAD")
        let good = CodeQuery.Version(version: range.last ?? "")
        let bad = CodeQuery.Version(version: range.first ?? "")
        let paths = try git("ls-files 'Sources/*.swift'")
        let repository = try Repository(folder: folder)
        return try stride(from: 0, to: paths.count, by: max(1, paths.count / files)).flatMap { index -> [Int?] in
            let path = paths[index]
            let text = try Shell.output(of: "git show 'HEAD:\(path)'", in: folder)
            return try SourceFile(Array(text.utf8), path: path).declarations.suffix(4).flatMap {
                declaration -> [Int?] in
                let pairs = zip(declaration.tokens.dropFirst(), declaration.tokens.dropFirst(2))
                let calls = pairs.filter { $1.text == "(" && $0.text.count > 5 && $0.text.allSatisfy(\.isLetter) }.map(
                    \.0)
                guard let call = calls.last(where: { text.ranges(of: $0.text + "(").count == 1 }),
                    let first = try git("log --follow --format=%H '-S\(call.text)(' \(good.version)..HEAD -- '\(path)'")
                        .first
                else { return [] }
                let function = CodeQuery.Function(
                    title: "\(declaration.owner ?? "").\(declaration.name)()", file: path, line: call.line)
                let question = CodeQuery(
                    function: function, release: bad,
                    arrival: .init(lastGood: good, firstBad: bad, function: function, callers: []))
                let commits = repository.answer(question).commits ?? []
                return commits.count > 1 ? [commits.firstIndex { $0.id == first }.map { $0 + 1 }] : []
            }
        }
    }
}
