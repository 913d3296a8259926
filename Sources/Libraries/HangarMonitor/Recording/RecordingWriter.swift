import CHangarSystem
import HangarPlatform

/// Takes rows from any thread, and writes them to a recording's file from a thread of its own.
final class RecordingWriter: Sendable {
    private struct Queue {
        var rows: [RecordingRow] = []
        var size: Int = 0
        var lost: Int = 0
        var isClosed: Bool = false
    }

    /// How often rows are written out, which is as much as a kill can lose.
    private static let interval: Double = 0.05
    /// Bytes, roughly. Where the disk cannot keep up, rows are dropped and counted, and the app never waits.
    private static let queueLimit: Int = 32 << 20

    private let path: String
    private let file: Int32
    private let queue = Locked<Queue>(Queue())
    private let failure = Locked<ReportFolder.Failure?>(nil)
    private let wakeUp = WakeUpSignal()
    private let finished = DispatchGroup()

    init(path: String) throws {
        self.path = path
        file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0o644)
        guard file >= 0 else { throw ReportFolder.Failure("record to", path) }
        // A child inherits HANGAR_RECORD, and must not empty its parent's file.
        guard flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK else {
            closeFile(file)
            throw ReportFolder.Failure("record to", path, code: EBUSY)
        }
        ftruncate(file, 0)
    }

    func add(_ row: RecordingRow) {
        queue.with { queue in
            guard queue.size < Self.queueLimit else {
                queue.lost += 1
                return
            }
            guard !queue.isClosed else { return }
            queue.size += MemoryLayout<RecordingRow>.stride + 8 * row.stackDepth
            queue.rows.append(row)
        }
    }

    /// Throws if the system has no thread to give.
    func start(origin: @escaping @Sendable () -> ReportFile.Origin, onTrouble: (@Sendable (String) -> Void)?) throws {
        let start = uptime()
        let isStarted = OwnThread.start(named: "hangar.writer", in: finished) { [self] in
            defer { closeFile(file) }
            let isWritten = writeUntilClosed(RowEncoder(origin: origin(), start: start))
            guard !isWritten else { return }
            let fault = giveUp(code: errno)
            onTrouble?(fault.description)
        }
        guard !isStarted else { return }
        closeFile(file)
        throw giveUp(code: EAGAIN)
    }

    func close(by deadline: DispatchTime) throws {
        queue.with { $0.isClosed = true }
        wakeUp.signalForGood()
        guard finished.wait(timeout: deadline) == .success else {
            throw ReportFolder.Failure("record to", path, code: ETIMEDOUT)
        }
        if let failure = failure.with({ $0 }) { throw failure }
    }

    /// Takes no more rows, and keeps the failure for `close` to throw.
    private func giveUp(code: Int32) -> ReportFolder.Failure {
        let fault = ReportFolder.Failure("record to", path, code: code)
        queue.with {
            $0.isClosed = true
            $0.rows = []
        }
        failure.with { $0 = fault }
        return fault
    }

    /// On failure, `errno` says why.
    private func writeUntilClosed(_ fresh: RowEncoder) -> Bool {
        var encoder = fresh
        while true {
            let now = uptime()
            let batch = queue.with { queue in
                defer {
                    queue.rows = []
                    queue.size = 0
                }
                return queue
            }
            for row in batch.rows { encoder.add(row) }
            encoder.mark(at: now, lost: batch.lost, isEnd: batch.isClosed)
            guard ReportFolder.write(Data(encoder.bytes), to: file) else { return false }
            if batch.isClosed { return true }
            encoder.clear()
            wakeUp.wait(Self.interval)
        }
    }
}

/// Inside `RecordingWriter`, its own `close` hides the system's.
private func closeFile(_ file: Int32) { close(file) }

extension RecordingRow {
    fileprivate var stackDepth: Int {
        switch self {
        case .sample(_, _, _, let stack), .state(_, _, _, _, let stack): stack.count
        case .step(_, let step): if case .write(let stack) = step.what { stack.count } else { 0 }
        default: 0
        }
    }
}
