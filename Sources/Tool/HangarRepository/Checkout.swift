/// A repository while one question is answered. It finds the build machine's files among its own.
final class Checkout {
    let git: Git
    private let remote: GitProcess
    /// The names of all the files that the question is about, and for each commit the paths that have one of those.
    private let names: Set<String>
    private var paths: [String: [String]] = [:]

    private(set) lazy var forge: Forge? = {
        let rows = String(decoding: (try? remote.output()) ?? [], as: UTF8.self).split(separator: "\n").map {
            $0.split(separator: " ")
        }
        let chosen = rows.first { $0.first == "remote.origin.url" } ?? rows.first
        return chosen?.last.flatMap { Forge(remote: String($0)) }
    }()

    init(folder: String, for question: CodeQuery) throws(RepositoryError) {
        git = try Git(folder: folder)
        remote = try git.start(["config", "--get-regexp", #"^remote\..*\.url$"#])
        let functions = [question.function] + (question.arrival.map { [$0.function] + $0.callers.joined() } ?? [])
        names = Set(functions.compactMap { $0.file.flatMap { Self.components(of: $0).last } })
    }

    /// The file whose path has the longest ending in common with the function's. `release` names the commit in messages.
    func path(of function: CodeQuery.Function, at commit: String, named release: String) throws(RepositoryError)
        -> String
    {
        if paths[commit] == nil { paths[commit] = Git.paths(in: try git.startListing(commit).output(), named: names) }
        let file = function.file ?? ""
        let best = Self.bestMatches(for: file, among: paths[commit] ?? [])
        let name = Self.components(of: file).last ?? file
        guard let only = best.first else { throw RepositoryError("The repository has no file \(name) in \(release).") }
        guard best.count == 1 else {
            throw RepositoryError(
                "\(best.count) files fit \(file) equally, so none is taken: \(best.prefix(5).joined(separator: ", ")).")
        }
        return only
    }

    /// A Mac's disk ignores letter case, so that only settles a tie. So does being matched whole.
    static func bestMatches(for file: String, among paths: [String]) -> [String] {
        let wanted = Array(components(of: file).reversed())
        let scored = paths.map { path in
            let own = Array(components(of: path).reversed())
            let loose = zip(wanted, own).prefix { $0.lowercased() == $1.lowercased() }.count
            let exact = zip(wanted, own).prefix { $0 == $1 }.count
            return (path: path, score: (loose, loose == own.count && loose < wanted.count ? 1 : 0, exact))
        }
        guard let best = scored.map(\.score).max(by: <), best.0 > 0 else { return [] }
        return scored.filter { $0.score == best }.map(\.path).sorted()
    }

    private static func components(of path: String) -> [String] {
        path.split { $0 == "/" || $0 == "\\" }.reduce(into: []) { names, name in
            if name == ".." { _ = names.popLast() } else if name != "." { names.append(String(name)) }
        }
    }
}
