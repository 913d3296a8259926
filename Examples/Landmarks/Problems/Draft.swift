import Foundation
import HangarKit

/// A note that the user is typing.
@MainActor final class Draft {
    private let state: RestorableState<String>
    private let isFixed: Bool
    private lazy var saves = Throttler<Void>(for: .milliseconds(250)) { [state] in
        // A save waits for the disk.
        Task.detached { try? state.save() }
    }

    init(file: URL, isFixed: Bool) throws {
        state = try RestorableState(file: file, initial: "") { FileHandle.standardError.write(Data("\($0)\n".utf8)) }
        self.isFixed = isFixed
    }

    var text: String { state.value }

    func replace(with text: String) {
        state.value = text
        if isFixed { saves.send(()) }
    }

    /// Broken, this is the only save, and a kill never gets here.
    func close() throws { try state.save() }
}
