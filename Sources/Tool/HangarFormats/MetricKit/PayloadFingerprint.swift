import CJSON
import HangarModel

/// Hashes what Apple wrote in a payload, whatever the order of its keys.
///
/// A team's pipeline may add members of its own, such as the time of arrival, which differ between two copies of one
/// payload. Those are left out.
struct PayloadFingerprint {
    private var high: UInt64 = 0
    private var low: UInt64 = 0

    var value: Report.Fingerprint { Report.Fingerprint(high: high, low: low) }

    /// Takes in all but the lists of diagnostics, whose entries the reader hashes one by one and passes to `add`.
    init(of payload: JSONValue) {
        for (key, member) in payload.members where Self.isApples(key) { add(member.fingerprint, under: key) }
    }

    mutating func add(_ part: Report.Fingerprint, under key: JSONValue.Text) {
        let name = hangar_text_hash(key.bytes.baseAddress, key.bytes.count)
        let words = (name.high, name.low, part.high, part.low)
        let hash = withUnsafeBytes(of: words) { hangar_text_hash($0.baseAddress, $0.count) }
        high &+= hash.high
        low &+= hash.low
    }

    private static func isApples(_ key: JSONValue.Text) -> Bool {
        switch key {
        case "timeStampBegin", "timeStampEnd", "appVersion", "metaData", "includesMultipleApplicationVersions",
            "callStackTree", "diagnosticMetaData", "hangType", "callStacks", "callStackThreads", "callStackPerThread",
            "binaryInfo", "timeRange", "environment", "intervalEntries", "stateEntries":
            true
        default: key.hasSuffix("Metrics") || key.hasSuffix("Diagnostic")
        }
    }
}
