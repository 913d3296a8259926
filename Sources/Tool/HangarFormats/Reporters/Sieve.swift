import HangarModel

/// Says which parts of a JSON value a store may keep. Whatever it does not name is left out.
///
/// A crash reporter's file has the user's name and address, what they typed, and copies of memory. Its facts are read from
/// the sifted text, so that reading a store's originals again gives the same.
indirect enum Sieve {
    /// A string, a number or a truth value, as it is.
    case plain
    /// Free text or a path, without addresses and users' names.
    case words
    /// These members of an object, or of each object in an array.
    case object([(key: StaticString, sieve: Sieve)])

    static func members(
        _ plain: [StaticString], words: [StaticString] = [], _ nested: KeyValuePairs<StaticString, Sieve> = [:]
    )
        -> Sieve
    {
        .object(plain.map { ($0, .plain) } + words.map { ($0, .words) } + nested.map { ($0.key, $0.value) })
    }

    func text(of value: JSONValue) -> [UInt8] {
        var text: [UInt8] = []
        text.reserveCapacity(min((value.following.index - value.index) * 8, 1 << 16))
        write(value, to: &text)
        return text
    }

    func write(_ value: JSONValue, to text: inout [UInt8]) {
        guard value.isArray else { return write(item: value, to: &text) }
        text.append(UInt8(ascii: "["))
        for (index, item) in value.items.enumerated() {
            if index > 0 { text.append(UInt8(ascii: ",")) }
            write(item: item, to: &text)
        }
        text.append(UInt8(ascii: "]"))
    }

    private func write(item value: JSONValue, to text: inout [UInt8]) {
        switch self {
        case .object(let kept) where value.isObject:
            text.append(UInt8(ascii: "{"))
            for (key, member) in value.members {
                guard let index = kept.firstIndex(where: { $0.key ~= key }) else { continue }
                if text.last != UInt8(ascii: "{") { text.append(UInt8(ascii: ",")) }
                text.append(quoting: key.bytes)
                text.append(UInt8(ascii: ":"))
                kept[index].sieve.write(member, to: &text)
            }
            text.append(UInt8(ascii: "}"))
        case .plain where !value.isObject && !value.isArray:
            if let bytes = value.text?.bytes { text.append(quoting: bytes) } else { value.write(to: &text) }
        case .words where value.text != nil:
            guard let bytes = value.text?.bytes else { return }
            guard PersonalText.mayBeIn(bytes) else { return text.append(quoting: bytes) }
            PersonalText.removed(from: Line(bytes)).withUnsafeBytes { text.append(quoting: $0) }
        default: text += "null".utf8
        }
    }
}

extension [UInt8] {
    /// Appends UTF-8 text as a JSON string.
    fileprivate mutating func append(quoting bytes: UnsafeRawBufferPointer) {
        let needsEscape: (UInt8) -> Bool = { $0 < 0x20 || $0 == UInt8(ascii: "\"") || $0 == UInt8(ascii: "\\") }
        append(UInt8(ascii: "\""))
        if bytes.contains(where: needsEscape) {
            for byte in bytes {
                if needsEscape(byte) { self += "\\u\(UInt64(byte).paddedHex.suffix(4))".utf8 } else { append(byte) }
            }
        } else {
            append(contentsOf: bytes)
        }
        append(UInt8(ascii: "\""))
    }
}
