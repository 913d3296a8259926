import HangarModel

/// Ranks the commits between two releases by what they did to a cause's function and to its callers.
///
/// | Likeliest first | A commit that |
/// |---|---|
/// | 1 | Added a call that is on the blamed line, or the function with that line in it |
/// | 2 | Put that call into a loop, moved it to another thread, or raised a number in it; or made a caller call the function |
/// | 3 | Did one of the first three to a caller's call, which counts for less the further away that is |
/// | 4 | Otherwise changed the blamed line, or what a caller passes |
/// | 5 | Changed anything else in the function or in a caller |
final class CommitSearch {
    /// A function to follow back from the bad release.
    private struct Target {
        let title: String
        let path: String
        let final: Declaration
        let role: Edit.Role
    }

    private static let mostCallers: Int = 3
    private static let mostChains: Int = 3
    private static let mostCommits: Int = 20
    private static let mostMoves: Int = 3
    /// A function under another name, or in another file, is the same one if it is this much alike.
    private static let leastLikeness: Double = 0.7

    private let arrival: CodeQuery.Arrival
    private let checkout: Checkout
    private let good: String
    private let bad: String
    private var files: [String: SourceFile] = [:]
    private var suspects: [String: (change: Git.Change, suspicions: [Edit.Suspicion])] = [:]
    private var notes: [String] = []

    private var git: Git { checkout.git }

    init(_ arrival: CodeQuery.Arrival, in checkout: Checkout) throws {
        self.arrival = arrival
        self.checkout = checkout
        bad = try checkout.git.commit(of: arrival.firstBad)
        good = try checkout.git.commit(of: arrival.lastGood)
        guard good != bad else {
            throw RepositoryError(
                "\(arrival.lastGood.name) and \(arrival.firstBad.name) lead to one commit. Give each build's own with hangar symbols add --commit."
            )
        }
    }

    func run() throws -> (commits: [CodeAnswer.Commit], notes: [String]) {
        let path = try checkout.path(of: arrival.function, at: bad, named: arrival.firstBad.name)
        let callers = self.callers
        // Git works through all the files' histories at once.
        let logs = try Set([path] + callers.map(\.path)).sorted().map {
            ($0, try git.startLog(of: $0, after: good, upTo: bad))
        }
        let own = try target(arrival.function, in: path, callee: nil)
        let targets =
            try [own].compactMap(\.self)
            + callers.compactMap { try target($0.function, in: $0.path, callee: $0.callee) }

        for (logged, log) in logs {
            let changes = try changes(in: log)
            for target in targets where target.path == logged { try follow(target, through: changes, moves: 0) }
            guard own == nil, logged == path else { continue }
            notes.append("\(arrival.function.title) was not found in \(path), so every commit to that file is listed.")
            for change in changes where change.before != change.after {
                suspect(change, Edit.Suspicion(score: 8, reason: "changed its file"))
            }
        }
        return (ranked, notes)
    }

    private var ranked: [CodeAnswer.Commit] {
        let scored = suspects.values.map { change, suspicions in
            let sorted = suspicions.sorted { ($0.score, $0.reason) > ($1.score, $1.reason) }
            return (
                change: change, score: sorted[0].score + sorted.dropFirst().reduce(0) { $0 + $1.score / 4 },
                reasons: sorted.map(\.reason)
            )
        }
        let sorted = scored.sorted {
            ($0.score, $0.change.date, $0.change.commit) > ($1.score, $1.change.date, $1.change.commit)
        }
        return sorted.prefix(Self.mostCommits).map { change, _, reasons in
            CodeAnswer.Commit(
                id: change.commit, subject: String(change.subject.prefix(200)),
                author: String(change.author.prefix(100)), date: change.date,
                reason: "It \(reasons.prefix(2).joined(separator: ", and ")).",
                url: checkout.forge?.url(ofCommit: change.commit))
        }
    }

    // MARK: What to follow

    /// A caller whose file is not in the repository is passed over.
    private var callers: [(function: CodeQuery.Function, path: String, callee: (name: String, distance: Int))] {
        var seen: Set<String> = [arrival.function.title]
        return arrival.callers.prefix(Self.mostChains).flatMap { chain in
            zip([arrival.function] + chain, chain.prefix(Self.mostCallers)).enumerated().compactMap { place, pair in
                guard seen.insert(pair.1.title).inserted, let path = try? checkout.path(of: pair.1, at: bad, named: "")
                else { return nil }
                let callee = pair.0.ownerAndName
                return (pair.1, path, (callee.name == "init" ? callee.owner ?? callee.name : callee.name, place + 1))
            }
        }
    }

    private func target(_ function: CodeQuery.Function, in path: String, callee: (name: String, distance: Int)?)
        throws -> Target?
    {
        guard let object = try git.read(["\(bad):\(path)"])[0] else { return nil }
        files[object.id] = files[object.id] ?? SourceFile(object.content, path: path)
        let (owner, name) = function.ownerAndName
        let holdsLine: (Declaration) -> Bool = { function.line.map($0.lines.contains) ?? false }
        let fit: (Declaration) -> Int = { declaration in
            let callsCallee = callee.map { declaration.words.dropFirst().contains($0.name) } ?? false
            return (holdsLine(declaration) ? 4 : 0) + (declaration.owner == owner ? 2 : 0) + (callsCallee ? 1 : 0)
        }
        let all = files[object.id]?.declarations ?? []
        guard let found = all.filter({ $0.name == name }).max(by: { fit($0) < fit($1) }) ?? all.first(where: holdsLine)
        else { return nil }
        let line = found.tokens.filter { $0.line == function.line }.map(\.text)
        let role: Edit.Role = callee.map { .caller(of: $0.name, distance: $0.distance) } ?? .cause(line: line)
        return Target(title: function.title, path: path, final: found, role: role)
    }

    // MARK: Following it

    /// `tip` is the commit at which the log began, if that is not the bad release's.
    private func changes(in log: GitProcess, from tip: String? = nil) throws -> [Git.Change] {
        var changes = Git.changes(in: try log.output())
        // Git follows one name at a time, and so loses a branch on which the file still had another.
        let names = Set(changes.flatMap { [$0.path, $0.earlierPath] })
        if names.count > 1 {
            let seen = Set(changes.map(\.commit))
            let all = try git.changes(to: names.sorted(), after: good, upTo: tip ?? bad)
            let order = Dictionary(all.map(\.commit).enumerated().map { ($1, $0) }) { first, _ in first }
            changes += all.filter { !seen.contains($0.commit) && $0.before != nil && $0.after != nil }
            changes.sort { order[$0.commit] ?? .max < order[$1.commit] ?? .max }
        }
        guard changes.allSatisfy(\.hasParent) || !git.isShallow else {
            throw RepositoryError(
                "The repository is a shallow clone, and lacks commits between the releases. Run git fetch --unshallow.")
        }
        if changes.count >= Git.mostChanges {
            notes.append("Only a file's newest \(Git.mostChanges) commits were looked at.")
        }
        try load(changes)
        return changes
    }

    private func load(_ changes: [Git.Change]) throws {
        let versions = changes.flatMap { change in
            [change.before, change.after].compactMap { $0.map { ($0, change.path) } }
        }
        let wanted = Array(Dictionary(versions) { first, _ in first }.filter { files[$0.key] == nil })
        let contents = Array(zip(try git.read(wanted.map(\.key)), wanted.map(\.value)))
        let parsed = contents.concurrentMap { object, path in object.map { SourceFile($0.content, path: path) } }
        for (version, file) in zip(wanted, parsed) { files[version.key] = file }
    }

    private func declarations(in version: String?) -> [Declaration] {
        version.flatMap { files[$0] }?.declarations ?? []
    }

    /// The changes are newest first.
    private func follow(_ target: Target, through changes: [Git.Change], moves: Int, from start: Declaration? = nil)
        throws
    {
        var known = start ?? target.final
        for change in changes where change.before != change.after {
            let now = declarations(in: change.after)
            guard let after = Self.closest(to: known, among: now.filter { $0.name == known.name }) else { continue }
            // Its namesakes that the commit left as they were are other functions.
            let siblings = now.filter { $0.name == known.name && $0.lines != after.lines }.map(\.words)
            let earlier = declarations(in: change.before)
            var before =
                Self.closest(to: after, among: earlier.filter { $0.name == after.name && !siblings.contains($0.words) })
                ?? Self.vanished(like: after, from: earlier, leaving: now)
            if before == nil, moves < Self.mostMoves, let (origin, path) = try origin(of: after, movedBy: change) {
                before = origin
                let log = try git.startLog(of: path, after: good, upTo: "\(change.commit)^")
                try follow(
                    target, through: self.changes(in: log, from: "\(change.commit)^"), moves: moves + 1, from: origin)
            }
            if let suspicion = Edit(before: before, after: after, final: target.final).suspicion(
                as: target.role, title: target.title)
            {
                suspect(change, suspicion)
            }
            known = before ?? known
        }
    }

    /// Where the commit took the function out of another file.
    private func origin(of added: Declaration, movedBy change: Git.Change) throws -> (Declaration, path: String)? {
        let ending = change.path.split(separator: ".").last ?? ""
        let others = try git.changes(in: change.commit).filter {
            $0.before != nil && $0.path != change.path && $0.path.hasSuffix(ending)
        }
        let searched = Array(others.prefix(200))
        try load(searched)
        return searched.lazy.compactMap { other in
            Self.vanished(
                like: added, from: self.declarations(in: other.before), leaving: self.declarations(in: other.after)
            ).map { ($0, other.path) }
        }.first
    }

    private static func vanished(like wanted: Declaration, from before: [Declaration], leaving after: [Declaration])
        -> Declaration?
    {
        let gone = before.filter { old in !after.contains { $0.name == old.name && $0.owner == old.owner } }
        return closest(to: wanted, among: gone).flatMap { $0.likeness(to: wanted) >= leastLikeness ? $0 : nil }
    }

    private static func closest(to wanted: Declaration, among candidates: [Declaration]) -> Declaration? {
        guard candidates.count > 1 else { return candidates.first }
        let fits = candidates.map { $0.likeness(to: wanted) + ($0.owner == wanted.owner ? 0.5 : 0) }
        return zip(candidates, fits).max { $0.1 < $1.1 }?.0
    }

    private func suspect(_ change: Git.Change, _ suspicion: Edit.Suspicion) {
        guard suspects[change.commit]?.suspicions.contains(where: { $0.reason == suspicion.reason }) != true else {
            return
        }
        suspects[change.commit, default: (change, [])].suspicions.append(suspicion)
    }
}
