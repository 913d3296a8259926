import CSymbolTools

extension UnsafeRawBufferPointer {
    /// Tells `{"` and `[{` from the `[INFO]` of a log.
    var opensJSON: Bool {
        let start = drop(while: \.isSpace)
        return start.first.map("{[".utf8.contains) == true
            && start.dropFirst().first { !$0.isSpace }.map("{\"".utf8.contains) == true
    }

    /// Where the mark first is, at the speed of memory.
    func place(of mark: String, from start: Int = 0) -> Int? {
        guard let base = baseAddress, start < count else { return nil }
        return hangar_find(base + start, count - start, mark, mark.utf8.count).map { $0 - base }
    }
}
