import Foundation

/// Reads measurements in the spellings of any language: `200,000 kB`, `5.400 Sek.`, `79 041 кБ`, `1,830秒`.
struct MeasurementText {
    /// The payload's `regionFormat`, which settles whether `1.250` is a thousand and more or one and a quarter.
    var region: String?
    /// Whether the OS is one that writes English with no grouping in every region.
    var writesPlainEnglish: Bool = false
    private var decimalMarks: [String: Character] = [:]

    /// `usual` is the unit that this key has always had. It stands in for a unit word that is not known.
    mutating func read(_ bytes: UnsafeRawBufferPointer, usual: UnitWord) -> Double? {
        var whole: UInt64 = 0
        var index: Int = 0
        while index < min(bytes.count, 18), bytes[index] &- UInt8(ascii: "0") < 10 {
            whole = whole * 10 + UInt64(bytes[index] - UInt8(ascii: "0"))
            index += 1
        }
        if index > 0, index < bytes.count, bytes[index] == UInt8(ascii: " "),
            let unit = UnitWord(String(decoding: bytes[(index + 1)...], as: UTF8.self))
        {
            return unit.dimension == usual.dimension ? unit.convert(Double(whole)) : nil
        }
        return bytes.count > 200 ? nil : read(localised: String(decoding: bytes, as: UTF8.self), usual: usual)
    }

    private mutating func read(localised text: String, usual: UnitWord) -> Double? {
        let parts: [(number: String, word: String)] = Self.parts(of: text)
        var total: Double?
        for (number, word) in parts {
            // Only a lone word may be guessed: two unknown words cannot both be the usual unit.
            guard let unit = UnitWord(word) ?? (parts.count == 1 ? usual : nil), unit.dimension == usual.dimension,
                let value = value(of: number, in: unit, word: word)
            else { return nil }
            total = (total ?? 0) + unit.convert(value)
        }
        return total
    }

    /// Splits `1 min, 2.5 sec` into numbers, made of ASCII digits, points and commas, and their words.
    private static func parts(of text: String) -> [(number: String, word: String)] {
        var parts: [(number: String, word: String)] = []
        var gap: String = ""
        let trimmed = CharacterSet.whitespaces.union(.controlCharacters).union([","])
        for scalar in text.unicodeScalars {
            guard scalar.properties.numericType == .decimal, let digit = scalar.properties.numericValue else {
                gap.unicodeScalars.append(scalar)
                continue
            }
            if parts.isEmpty, gap.contains(where: { "-−.".contains($0) }) { return [] }
            if parts.isEmpty || gap.contains(where: \.isLetter) {
                if !parts.isEmpty { parts[parts.count - 1].word = gap.trimmingCharacters(in: trimmed) }
                parts.append(("", ""))
            } else if gap == "." || gap == "," || gap == "٫" {
                parts[parts.count - 1].number += gap == "," ? "," : "."
            } else if !gap.allSatisfy({ $0.isWhitespace || "'’٬".contains($0) }) {
                return []
            }
            parts[parts.count - 1].number += String(Int(digit))
            gap = ""
        }
        if !parts.isEmpty { parts[parts.count - 1].word = gap.trimmingCharacters(in: trimmed) }
        return parts
    }

    private mutating func value(of number: String, in unit: UnitWord, word: String) -> Double? {
        let marks: String = number.filter { !$0.isNumber }
        let groups: [Substring] = number.split { !$0.isNumber }
        guard let mark = marks.last, let last = groups.last else { return Double(number) }
        let isDecimal: Bool
        if marks.count > 1 {
            isDecimal = marks.first != mark
        } else if last.count != 3 || groups[0].count > 3 || groups[0].first == "0" {
            isDecimal = true
        } else if unit.isFine {
            isDecimal = false
        } else if word == "sec", writesPlainEnglish || region == nil {
            isDecimal = mark == "."
        } else {
            isDecimal = mark == decimalMark()
        }
        return Double(isDecimal ? groups.dropLast().joined() + "." + last : groups.joined())
    }

    private mutating func decimalMark() -> Character? {
        guard let region else { return nil }
        if let known = decimalMarks[region] { return known }
        let locale = Locale(identifier: Locale.Language(identifier: "und-\(region)").maximalIdentifier)
        decimalMarks[region] = locale.decimalSeparator?.first
        return decimalMarks[region]
    }
}
