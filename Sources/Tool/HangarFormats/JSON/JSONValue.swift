import CJSON
import Foundation
import HangarModel

/// A place on simdjson's tape: 64-bit words, each with a type character on top and a payload below.
struct JSONValue {
    /// A string's bytes, in the parser's memory.
    struct Text: Hashable {
        let bytes: UnsafeRawBufferPointer

        var string: String { String(decoding: bytes, as: UTF8.self) }

        func hasSuffix(_ suffix: StaticString) -> Bool {
            suffix ~= Text(bytes: UnsafeRawBufferPointer(rebasing: bytes.suffix(suffix.utf8CodeUnitCount)))
        }

        func hash(into hasher: inout Hasher) { hasher.combine(bytes: bytes) }

        static func == (left: Text, right: Text) -> Bool {
            guard let first = left.bytes.baseAddress, let second = right.bytes.baseAddress else { return false }
            return left.bytes.count == right.bytes.count && memcmp(first, second, left.bytes.count) == 0
        }

        @inline(__always)
        static func ~= (pattern: StaticString, text: Text) -> Bool {
            text == Text(bytes: UnsafeRawBufferPointer(start: pattern.utf8Start, count: pattern.utf8CodeUnitCount))
        }
    }

    /// An array's items; none for any other value.
    struct Items: Sequence, IteratorProtocol {
        var place: JSONValue
        let end: Int

        mutating func next() -> JSONValue? {
            guard place.index < end else { return nil }
            defer { place = place.following }
            return place
        }
    }

    /// An object's keys and values; none for any other value.
    struct Members: Sequence, IteratorProtocol {
        var items: Items

        mutating func next() -> (key: Text, value: JSONValue)? {
            guard let key = items.next()?.text, let value = items.next() else { return nil }
            return (key, value)
        }
    }

    let tape: UnsafePointer<UInt64>
    let strings: UnsafePointer<UInt8>
    var index: Int

    private var type: Unicode.Scalar { Unicode.Scalar(UInt8(truncatingIfNeeded: tape[index] >> 56)) }

    var isObject: Bool { type == "{" }
    var isArray: Bool { type == "[" }
    var isNull: Bool { type == "n" }
    var isTrue: Bool { type == "t" }

    /// The place after this value and all that it holds.
    var following: JSONValue {
        isObject || isArray ? JSONValue(tape: tape, strings: strings, index: Int(tape[index] & 0xffff_ffff)) : stepped
    }

    /// The next place on the tape, which for a container is inside it.
    var stepped: JSONValue {
        JSONValue(tape: tape, strings: strings, index: index &+ (type == "l" || type == "u" || type == "d" ? 2 : 1))
    }

    var items: Items { Items(place: stepped, end: isArray ? following.index - 1 : 0) }
    var members: Members { Members(items: Items(place: stepped, end: isObject ? following.index - 1 : 0)) }

    /// A member's value. A null counts as absent.
    subscript(key: StaticString) -> JSONValue? {
        for member in members where key ~= member.key { return member.value.isNull ? nil : member.value }
        return nil
    }

    var text: Text? {
        guard type == "\"" else { return nil }
        let start = UnsafeRawPointer(strings) + Int(tape[index] & 0x00ff_ffff_ffff_ffff)
        return Text(bytes: UnsafeRawBufferPointer(start: start + 4, count: Int(start.loadUnaligned(as: UInt32.self))))
    }

    /// A string that is not empty, or a whole number's digits.
    var string: String? {
        guard let text else { return unsigned.map(String.init) }
        return text.bytes.isEmpty ? nil : text.string
    }

    var number: Double? {
        switch type {
        case "l": Double(Int64(bitPattern: tape[index + 1]))
        case "u": Double(tape[index + 1])
        case "d": Double(bitPattern: tape[index + 1])
        default: nil
        }
    }

    /// A whole number from 0 up, also where a pipeline has made a float or a string of it.
    var unsigned: UInt64? {
        switch type {
        case "l": UInt64(exactly: Int64(bitPattern: tape[index + 1]))
        case "u": tape[index + 1]
        case "d": number.flatMap { $0 == 0x1p64 ? .max : UInt64(exactly: $0) }
        default: text.flatMap { UInt64($0.string) }
        }
    }

    /// The same as `unsigned`, where that fits an `Int`.
    var nonNegativeInt: Int? { unsigned.flatMap { Int(exactly: $0) } }

    /// A whole number, or a string with one in decimal or, after `0x`, in hex.
    var address: UInt64? {
        guard let bytes = text?.bytes, bytes.count > 2, bytes[1] | 0x20 == UInt8(ascii: "x") else { return unsigned }
        guard bytes.count <= 18, bytes[0] == UInt8(ascii: "0") else { return nil }
        var value: UInt64 = 0
        for byte in bytes.dropFirst(2) {
            let letter = (byte | 0x20) &- UInt8(ascii: "a")
            guard byte.isDigit || letter < 6 else { return nil }
            value = value << 4 | UInt64(byte.isDigit ? byte & 0xf : letter + 10)
        }
        return value
    }

    /// A string, a number or a truth value, as a label would have it.
    var scalarText: String? {
        if let string { return string }
        if type == "t" || type == "f" { return isTrue.description }
        return number.map { number in Int64(exactly: number).map(String.init) ?? number.description }
    }

    func member(named name: some StringProtocol) -> JSONValue? {
        members.first { $0.key.bytes.elementsEqual(name.utf8) && !$0.value.isNull }?.value
    }

    /// Appends it as JSON, without the members that have these values.
    func write(to text: inout [UInt8], omitting omitted: [JSONValue] = []) {
        withUnsafeMutablePointer(to: &text) { text in
            hangar_json_write(tape, strings, index, omitted.map(\.index).sorted(), omitted.count, text) {
                text, bytes, count in
                text.assumingMemoryBound(to: [UInt8].self).pointee += UnsafeRawBufferPointer(start: bytes, count: count)
            }
        }
    }

    var fingerprint: Report.Fingerprint {
        let hash: HangarJSONHash = hangar_json_hash(tape, strings, index)
        return Report.Fingerprint(high: hash.high, low: hash.low)
    }
}

extension JSONValue? {
    /// An array's items; none for any other value, or for no value.
    var list: [JSONValue] { map { Array($0.items) } ?? [] }
}
