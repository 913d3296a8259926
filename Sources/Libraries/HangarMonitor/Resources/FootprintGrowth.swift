/// How the footprint grew over a stretch.
struct FootprintGrowth: Codable, Equatable {
    struct Label: Codable, Equatable {
        /// The label, written as `key=value`.
        let label: String
        /// The net growth while it was set, since the monitor started. Labels that were set together share theirs.
        let bytes: UInt64
    }

    let from: UInt64
    let to: UInt64
    let seconds: Double
    /// Largest first.
    var labels: [Label] = []
    /// At this rate, where there is a limit.
    var secondsLeft: Double?

    var sentences: String {
        let rise = "Its footprint had grown from \(Self.size(from)) to \(Self.size(to)) in \(seconds.whole) s."
        guard !labels.isEmpty else { return rise }
        return
            "\(rise) It grew by \(labels.map { "\(Self.size($0.bytes)) under \($0.label)" }.joined(separator: ", "))."
    }

    private static func size(_ bytes: UInt64) -> String { "\((Double(bytes) / 1e6).whole) MB" }
}
