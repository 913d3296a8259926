struct Frame: Equatable, Sendable {
    /// Nil for the app.
    let library: SystemLibrary?
    var offset: Int
}

extension Frame {
    /// A return address in a run of system frames. The same arguments always give the same one.
    init(in library: SystemLibrary, key: UInt64, level: Int, call: Int, on system: SystemVersion) {
        let headerSize = 0x1000
        let instructionSize = 4
        let hash = SeededRandom.hash(key, system.rawValue << 32 | level << 16 | call)
        self.init(
            library: library,
            offset: headerSize + Int(hash % UInt64(library.textSize / instructionSize)) * instructionSize)
    }
}
