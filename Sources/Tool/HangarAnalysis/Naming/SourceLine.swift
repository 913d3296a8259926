import HangarModel

package struct SourceLine: Hashable, Sendable {
    package let file: String?
    package let line: Int?

    package init(file: String?, line: Int?) {
        self.file = file
        self.line = line
    }

    /// Orders by file, and then by the line as a number.
    var sortKey: String { "\(file ?? ""):\(UInt64(clamping: line ?? 0).paddedHex)" }
}
