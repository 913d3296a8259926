import Foundation

/// A git checkout, which tells a cause's source, its owners, and the commits that may have brought it.
package struct Repository: Sendable {
    private static let linesOfContext: Int = 4
    private static let longestLine: Int = 300

    private let folder: String

    /// Throws if there is no such folder. Whether it is a repository shows in each answer.
    package init(folder: String) throws(RepositoryError) {
        guard (try? URL(filePath: folder + "/.").checkResourceIsReachable()) == true else {
            throw RepositoryError("--repo takes a git checkout, and \(folder) is no folder.")
        }
        self.folder = folder
    }

    package func answer(_ question: CodeQuery) -> CodeAnswer {
        var answer = CodeAnswer(question: question)
        guard question.function.file != nil else {
            answer.notes.append("Its symbols name no source file.")
            return answer
        }
        func attempt(_ step: (inout CodeAnswer) throws -> Void) {
            do { try step(&answer) } catch {
                if !answer.notes.contains("\(error)") { answer.notes.append("\(error)") }
            }
        }
        do {
            let checkout = try Checkout(folder: folder, for: question)
            attempt { try addOwners(from: checkout, to: &$0) }
            attempt { try addSource(from: checkout, to: &$0) }
            attempt { answer in
                guard let arrival = question.arrival else { return }
                let found = try CommitSearch(arrival, in: checkout).run()
                answer.commits = found.commits
                answer.notes += found.notes
            }
        } catch {
            answer.notes.append("\(error)")
        }
        return answer
    }

    private func addSource(from checkout: Checkout, to answer: inout CodeAnswer) throws {
        let function = answer.question.function
        let commit = try checkout.git.commit(of: answer.question.release)
        let path = try checkout.path(of: function, at: commit, named: answer.question.release.name)
        guard let line = function.line, line > 0 else { throw RepositoryError("Its symbols name no line.") }
        let content = try checkout.git.read(["\(commit):\(path)"])[0]?.content ?? []
        let lines = content.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
            .dropLast(content.last == UInt8(ascii: "\n") ? 1 : 0)
        guard line <= lines.count, !content.isEmpty else {
            throw RepositoryError(
                "\(path) has no line \(line) at that release's commit, so the build was of other code.")
        }
        let first = max(1, line - Self.linesOfContext)
        let context = lines[(first - 1)...].prefix(line - first + 1 + Self.linesOfContext).map { bytes in
            String(
                String(decoding: bytes.dropLast(bytes.last == UInt8(ascii: "\r") ? 1 : 0), as: UTF8.self).prefix(
                    Self.longestLine))
        }
        let name = function.ownerAndName.name
        let isInFunction = SourceFile(content, path: path).declarations.contains { declaration in
            declaration.lines.contains(line) && declaration.words.contains(name)
        }
        answer.source = CodeAnswer.Source(
            file: path, line: line, context: context, firstLine: first, isInFunction: isInFunction || name == "main",
            commit: commit,
            url: checkout.forge?.url(ofFile: path, line: line, at: commit))
    }

    /// Today's owners, if the file is still where it was and has rules. Otherwise those of the release.
    private func addOwners(from checkout: Checkout, to answer: inout CodeAnswer) throws {
        let head = try checkout.git.read(["HEAD^{commit}"])[0]?.id
        let own = try? checkout.git.commit(of: answer.question.release)
        guard let commit = own ?? head,
            let path = try? checkout.path(of: answer.question.function, at: commit, named: "")
        else { return }
        for place in [head, own].compactMap(\.self) {
            let files = try checkout.git.read(([path] + CodeOwners.places).map { "\(place):\($0)" })
            guard files[0] != nil, let rules = files.dropFirst().compactMap(\.self).first else { continue }
            answer.owners = CodeOwners(String(decoding: rules.content, as: UTF8.self)).owners(of: path)
            return
        }
    }
}
