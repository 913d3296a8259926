import Foundation
import HangarFormats
import HangarStore

extension Rereader {
    /// Reads a store's originals as any file is read.
    package convenience init(
        envelopeKeys: EnvelopeKeys = EnvelopeKeys(), say: @escaping (String) -> Void = { _ in },
        progress: @escaping (Int) -> Void = { _ in }
    ) {
        let readers = (0..<min(ProcessInfo.processInfo.activeProcessorCount, 8)).map { _ in
            ReportReader(envelopeKeys: envelopeKeys, keepsText: true)
        }
        self.init(readers: readers.map { $0.forEachReport }, say: say, progress: progress) {
            (envelopeKeys.install + envelopeKeys.labels).filter { key in !readers.contains { $0.usedKeys.contains(key) }
            }
        }
    }
}
