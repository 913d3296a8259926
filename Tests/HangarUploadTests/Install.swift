import Foundation

@testable import HangarUpload

/// A temporary folder of reports, and the trouble that its uploaders told of.
final class Install: Sendable {
    static let token = "secret-token"

    let folder = FileManager.default.temporaryDirectory.appendingPathComponent("upload-\(UUID())")
    private let log = Locked<[String]>([])

    var troubles: [String] { log.with { $0 } }
    var names: [String] {
        ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).filter { $0 != ".hangar-runs" }
            .sorted()
    }

    /// Each report holds its own id, and they are given oldest first.
    init(_ ids: String...) throws {
        try FileManager.default.createDirectory(at: file(".hangar-runs"), withIntermediateDirectories: true)
        for (index, id) in ids.enumerated() { try write(id, to: "hangar-\(id).json", second: index) }
    }

    deinit { try? FileManager.default.removeItem(at: folder) }

    func file(_ name: String) -> URL { folder.appendingPathComponent(name) }

    func write(_ text: String, to name: String, second: Int = 100) throws {
        try Data(text.utf8).write(to: file(name), options: .atomic)
        try FileManager.default.setAttributes(
            [.modificationDate: Date(timeIntervalSince1970: 1e9 + Double(second))], ofItemAtPath: file(name).path)
    }

    func uploader(to server: MockCollector, sendsInstallID: Bool = true, interval: Duration? = nil) -> Uploader {
        var configuration = Uploader.Configuration()
        configuration.interval = interval
        configuration.sendsInstallID = sendsInstallID
        configuration.onTrouble = { [log] trouble in log.with { $0.append(trouble) } }
        return Uploader.start(
            directory: folder, collector: server.address, token: Self.token, configuration: configuration)
    }

    /// One unasked pass by a new process, at a time of the test's choosing.
    func pass(to server: MockCollector, at second: Double) async -> Uploader.Outcome {
        await withCheckedContinuation { continuation in
            Thread.detachNewThread {
                var sender = ReportSender(
                    outbox: Outbox(path: self.folder.path),
                    collector: CollectorEndpoint(address: server.address, token: Self.token), connection: Connection(),
                    configuration: .init(), now: { Date(timeIntervalSince1970: second) })
                continuation.resume(returning: sender.send(isUrgent: false))
            }
        }
    }
}
