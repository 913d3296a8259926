import Foundation

/// What a store under test runs on. `make test-clickhouse` starts the servers.
package struct Engine: Sendable, CustomStringConvertible {
    /// The shards, or nil for SQLite.
    package let hosts: String?

    package init(hosts: String?) {
        self.hosts = hosts
    }

    package static let sqlite = Engine(hosts: nil)
    /// Two shards of Debian's ClickHouse, then the current engine.
    package static let servers = (ProcessInfo.processInfo.environment["HANGAR_TEST_SERVERS"] ?? "").split(
        separator: " "
    )
    .map { Engine(hosts: String($0)) }
    package static let all = [sqlite] + servers

    /// CI runs these tests whatever happens, so that lost servers fail and are not skipped.
    package static let areServersWanted = ProcessInfo.processInfo.environment["CI"] != nil || !servers.isEmpty

    package var description: String { hosts ?? "SQLite" }

    /// As `--store` takes it, and apart from every other test's.
    package func place(_ name: String = "store", in scratch: Scratch) -> String {
        hosts.map { "http://\($0)/\(name)_\(scratch.path.suffix(12))" } ?? scratch[name]
    }
}
