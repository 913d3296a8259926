import Foundation
import HangarLifecycle

/// A value that outlives the process. It may be used from any thread; keep one for each file.
///
/// It is saved on going to the background, on the thread that reports that, and by `save()`. Releasing it saves nothing.
/// The file is replaced in one step, so a kill during a save leaves the state that was saved before.
///
/// ```swift
/// let draft = try RestorableState(file: address, initial: "") { print($0) }
/// draft.value = "Bring boots"
/// ```
public final class RestorableState<Value: Codable & Sendable>: Sendable {
    /// A file that could not be understood, and was renamed so that no save overwrites it.
    public struct SetAside: Sendable {
        /// The path to which the file was renamed.
        public let file: URL
        public let reason: any Error
    }

    /// Why a file of a newer version, or of an older one with no migration, was set aside.
    public struct UnknownVersion: Error, Equatable {
        public let version: Int
    }

    /// What was set aside at the start, if anything was.
    public let setAside: SetAside?
    private let file: URL
    private let version: Int
    private let current: Locked<(value: Value, edits: Int)>
    /// Held during a save, so that an older value cannot land on a newer.
    private let savedEdits = Locked<Int>(0)
    private let stopObserving = Locked<@Sendable () -> Void>({})

    /// Reads the file before it returns. The value is `initial` if there is none, or if it is set aside.
    ///
    /// - Parameters:
    ///   - file: Where the state is kept, as JSON.
    ///   - version: Saved beside the state. Raise it when the state changes shape.
    ///   - initial: The value before anything is saved.
    ///   - migrate: Reads the state of an older version, given that version. If it throws, the file is set aside.
    ///   - onError: Told when a save on going to the background fails.
    /// - Throws: If the system will not let the file be read or renamed, as before an iPhone's first unlock. The file is
    ///   then left as it is.
    public convenience init(
        file: URL, version: Int = 1, initial: Value, migrate: ((Int, any Decoder) throws -> Value)? = nil,
        onError: @escaping @Sendable (any Error) -> Void
    ) throws {
        try self.init(
            file: file, version: version, initial: initial, migrate: migrate, lifecycle: .shared, onError: onError)
    }

    init(
        file: URL, version: Int, initial: Value, migrate: ((Int, any Decoder) throws -> Value)?, lifecycle: Lifecycle,
        onError: @escaping @Sendable (any Error) -> Void
    ) throws {
        var value = initial
        var setAside: SetAside? = nil
        if let data = try Self.contents(of: file) {
            do {
                value = try Self.decode(data, version: version, migrate: migrate)
            } catch {
                let aside = file.appendingPathExtension("unreadable-\(UUID().uuidString)")
                try FileManager.default.moveItem(at: file, to: aside)
                setAside = SetAside(file: aside, reason: error)
            }
        }
        self.file = file
        self.version = version
        self.setAside = setAside
        self.current = Locked((value, 0))
        let stop = lifecycle.events.add { [weak self] event in
            do { if event == .enteredBackground { try self?.save() } } catch { onError(error) }
        }
        stopObserving.with { $0 = stop }
    }

    deinit { stopObserving.with { $0() } }

    /// The state in memory. Reading it and setting it are each atomic, but `value.count += 1` is not.
    public var value: Value {
        get { current.with { $0.value } }
        set { current.with { $0 = (newValue, $0.edits + 1) } }
    }

    /// Writes the value, if it has been set since the last save, and makes the folder if need be. It blocks until then.
    public func save() throws {
        try savedEdits.with { saved in
            let (value, edits) = current.with { $0 }
            guard edits != saved else { return }
            let data = try JSONEncoder().encode(Envelope(version: version, state: value))
            try FileManager.default.createDirectory(
                at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
            try data.write(to: file, options: .atomic)
            saved = edits
        }
    }

    private static func contents(of file: URL) throws -> Data? {
        do { return try Data(contentsOf: file) } catch CocoaError.fileReadNoSuchFile { return nil }
    }

    private static func decode(_ data: Data, version: Int, migrate: ((Int, any Decoder) throws -> Value)?) throws
        -> Value
    {
        let found = try JSONDecoder().decode(Header.self, from: data).version
        if found == version { return try JSONDecoder().decode(Envelope<Value>.self, from: data).state }
        guard found < version, let migrate else { throw UnknownVersion(version: found) }
        return try JSONDecoder().decode(Migrated<Value>.self, from: data, configuration: { try migrate(found, $0) })
            .state
    }
}

private struct Header: Decodable {
    let version: Int
}

private struct Envelope<State: Codable>: Codable {
    let version: Int
    let state: State
}

/// An envelope whose state is read by a function.
private struct Migrated<State>: DecodableWithConfiguration {
    private enum Key: String, CodingKey {
        case state
    }

    let state: State

    init(from decoder: any Decoder, configuration read: (any Decoder) throws -> State) throws {
        state = try read(decoder.container(keyedBy: Key.self).superDecoder(forKey: .state))
    }
}
