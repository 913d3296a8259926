extension ByteStream {
    /// The same text as UTF-8 with no byte-order mark. PowerShell and Notepad save UTF-16, and say so with their mark.
    /// That is converted as it is read.
    package func asUTF8() -> ByteStream {
        if fill(to: 3).starts(with: [0xef, 0xbb, 0xbf]) { consume(3) }
        let isBigEndian = window.starts(with: [0xfe, 0xff])
        guard isBigEndian || window.starts(with: [0xff, 0xfe]) else { return self }
        consume(2)
        var rest: ArraySlice<UInt8> = []
        return ByteStream { [self] buffer in
            if rest.isEmpty {
                let wide = fill(to: 4)
                var units = (0..<min(wide.count / 2, 1 << 16)).map {
                    let unit = wide.loadUnaligned(fromByteOffset: $0 * 2, as: UInt16.self)
                    return isBigEndian ? unit.bigEndian : unit.littleEndian
                }
                if units.count > 1, UTF16.isLeadSurrogate(units[units.count - 1]) { units.removeLast() }
                if units.isEmpty, let failure { throw failure }
                consume(units.count * 2)
                rest = ArraySlice(String(decoding: units, as: UTF16.self).utf8)
            }
            let count = min(buffer.count, rest.count)
            buffer.copyBytes(from: rest.prefix(count))
            rest = rest.dropFirst(count)
            return count
        }
    }
}
