import Foundation
import HangarModel

/// The collector's tokens are in the database, so that all the collectors that share it take the same ones.
extension ClickHouseStore {
    package var placeOfTokens: String { "the table `tokens` of \(location)" }

    package func collectorTokens() throws -> CollectorTokens? {
        guard try schema.hasTable("tokens") else { return nil }
        let select = Select(
            strings: ["upload", "admin"], from: "\(cluster.table("tokens")) ORDER BY made, admin LIMIT 1",
            seconds: Cluster.writeSeconds)
        return try cluster.rows(select, on: Self.home).first.map {
            CollectorTokens(upload: $0.text(0), admin: $0.text(1))
        }
    }

    /// Two collectors may start at the same moment. Each waits for the other's row, and both take the earlier one.
    package func keep(_ tokens: CollectorTokens) throws -> CollectorTokens {
        if let kept = try collectorTokens() { return kept }
        var row = Packer()
        row.fixed(UInt64(Date().timeIntervalSince1970 * 1e9))
        row.text(tokens.upload)
        row.text(tokens.admin)
        try cluster.insert([row], into: "tokens")
        Thread.sleep(forTimeInterval: 1)
        return try collectorTokens() ?? tokens
    }
}
