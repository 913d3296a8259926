import Foundation

/// Measures what `--repo` adds to `hangar cause`, on the sample with 200 commits between its last two releases.
struct RepoBench {
    private static let rounds: Int = 20
    /// The cause's file, and its callers'.
    private static let files: [String] = [
        "PriceFormatter", "ProductCell", "CatalogViewController", "SearchViewController",
    ].map { "Sample/Shop/\($0).swift" }

    let hangar: String
    let folder: String

    func outcome() throws -> Outcome {
        let repository = "\(folder)/repository"
        let store = "\(folder)/store"
        try FileManager.default.createDirectory(atPath: repository, withIntermediateDirectories: true)
        try stream().write(toFile: "\(folder)/stream", atomically: false, encoding: .utf8)
        _ = try Subprocess([
            "/bin/sh", "-c", "cd \"$0\" && git init -q -b main . && git fast-import --quiet < ../stream", repository,
        ])
        _ = try Subprocess([hangar, "ingest", "Sample/reports", "--symbols", "Sample/dSYMs", "--store", store])

        let cause = [hangar, "cause", "8e19eb", "--store", store]
        let log = ["/usr/bin/env", "git", "-C", repository, "log", "2.0.0..2.1.0", "--"] + Self.files
        let runs = try (0..<Self.rounds).map { _ in
            try [cause, cause + ["--repo", repository], log].map { try Subprocess($0) }
        }
        guard
            runs[0][1].lines.contains(where: {
                $0.contains("the likeliest first") || $0.contains("changed it or its callers")
            })
        else {
            throw ToolError("cause --repo looked at no commits")
        }
        let times = (0..<3).map { place in runs.map { $0[place] }.bestSeconds * 1000 }
        return Outcome(
            title: "what --repo adds to cause, against git log", value: (times[1] - times[0]) / times[2], unit: "x",
            target: .atMost(2),
            evidence:
                "cause \(times[0].fixed(0)) ms, with --repo \(times[1].fixed(0)) ms, git log \(times[2].fixed(0)) ms")
    }

    /// Each commit changes the end of one of the sample's files.
    private func stream() throws -> String {
        let names = try FileManager.default.contentsOfDirectory(atPath: "Sample/Shop").filter { $0.hasSuffix(".swift") }
            .sorted()
        return try (0...200).map { number in
            let changes = try (number == 0 ? names : [names[number % names.count]]).map { name in
                let text =
                    try String(contentsOfFile: "Sample/Shop/\(name)", encoding: .utf8)
                    + "func step() { run(\(number)) }\n"
                return "M 100644 inline Sample/Shop/\(name)\ndata \(text.utf8.count)\n\(text)\n"
            }
            let tag = [0: "2.0.0", 200: "2.1.0"][number].map { "reset refs/tags/\($0)\nfrom :\(number + 1)\n\n" } ?? ""
            return
                "commit refs/heads/main\nmark :\(number + 1)\ncommitter Generated <generated@example.com> \(1_760_000_000 + number) +0000\n"
                + "data 6\nChange\n\(changes.joined())\(tag)"
        }.joined()
    }
}
