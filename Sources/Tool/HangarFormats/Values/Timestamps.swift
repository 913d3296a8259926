import Foundation
import HangarModel

/// Reads dates that start with the year, which is the only order that cannot be misread.
package enum Timestamps {
    /// Takes `2026-10-05`, with any separators, then perhaps a time, `AM` or `PM`, and `Z` or an offset from UTC.
    package static func parse(_ text: some Sequence<UInt8>) -> Timestamp? {
        var fields: [(value: Int32, digits: Int, lead: UInt8)] = []
        fields.reserveCapacity(9)
        var previous: UInt8 = 0
        var half: UInt8?
        for byte in text {
            defer { previous = byte }
            if byte | 0x20 == UInt8(ascii: "m") { half = previous | 0x20 }
            guard byte &- UInt8(ascii: "0") < 10 else { continue }
            if previous &- UInt8(ascii: "0") >= 10 { fields.append((0, 0, previous)) }
            guard fields.count <= 9 else { return nil }
            let last: Int = fields.count - 1
            if fields[last].digits < 9 {
                fields[last].value = fields[last].value * 10 + Int32(byte - UInt8(ascii: "0"))
            }
            fields[last].digits += 1
        }
        // A year outside this range is from another calendar, such as the Buddhist or the Japanese.
        guard fields.count >= 3, (1970...2200).contains(fields[0].value) else { return nil }

        var offset: Int32 = 0
        if let zone = fields.indices.dropFirst(4).first(where: { "+-".utf8.contains(fields[$0].lead) }) {
            let minutes: Int32 = zone + 1 < fields.count ? fields[zone + 1].value : 0
            guard fields[zone].digits <= 4, minutes < 60 else { return nil }
            let stated: Int32 = fields[zone].digits > 2 ? fields[zone].value : fields[zone].value * 100 + minutes
            offset = (stated / 100 * 3600 + stated % 100 * 60) * (fields[zone].lead == UInt8(ascii: "-") ? -1 : 1)
            fields.removeSubrange(zone...)
        }
        while fields.count < 6 { fields.append((0, 0, 0)) }
        var parts = tm()
        parts.tm_year = fields[0].value - 1900
        parts.tm_mon = fields[1].value - 1
        parts.tm_mday = fields[2].value
        parts.tm_hour = fields[3].value
        parts.tm_min = fields[4].value
        parts.tm_sec = fields[5].value
        if let half, "ap".utf8.contains(half) {
            parts.tm_hour = parts.tm_hour % 12 + (half == UInt8(ascii: "p") ? 12 : 0)
        }
        let stated: tm = parts
        let seconds = Timestamp(timegm(&parts))
        // `timegm` moves 31 April to 1 May, which shows that there is no such date.
        let exists: Bool =
            (parts.tm_mon, parts.tm_mday, parts.tm_hour, parts.tm_min)
            == (stated.tm_mon, stated.tm_mday, stated.tm_hour, stated.tm_min)
        return exists ? seconds - Timestamp(offset) : nil
    }

    /// Takes what any of `JSONEncoder`'s date strategies writes. Their ranges stay apart until the year 2045.
    static func read(_ value: JSONValue) -> Timestamp? {
        guard let number = value.number else { return value.text.flatMap { parse($0.bytes) } }
        return switch number {
        case 0..<1.4e9: Timestamp(number + Date.timeIntervalBetween1970AndReferenceDate)
        case 1.4e9..<7e9: Timestamp(number)
        case 1.4e12..<7e12: Timestamp(number / 1000)
        default: nil
        }
    }
}
