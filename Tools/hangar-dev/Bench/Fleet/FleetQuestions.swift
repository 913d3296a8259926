import Foundation

/// What the benchmarks ask of the large fleet: each command, and each way to filter or slice.
enum FleetQuestions {
    /// The cause is the top one in a store.
    static func all(about store: String, hangar: String) throws -> [[String]] {
        let report = try Subprocess([hangar, "report", "--store", store, "--format", "json"]).json()
        guard let id = (report["causes"] as? [[String: Any]])?.first?["id"] as? String else {
            throw ToolError("the report has no cause")
        }
        let compare = ["compare", "3.30.0", "3.31.0"]
        return [
            ["report"], ["report", "--since", "2025-12-05"], ["report", "--device", "iPhone18,*"],
            ["report", "--label", "screen=Cart"],
            ["report", "--by", "day"], ["report", "--by", "device"], ["report", "--by", "label:screen"],
            ["cause", id], ["cause", id, "--os", "26"], ["cause", id, "--by", "region"],
            compare, compare + ["--region", "US"],
            ["trend"], ["trend", "--release", "3.30.0"], ["trend", "--os", "26"],
        ]
    }
}
