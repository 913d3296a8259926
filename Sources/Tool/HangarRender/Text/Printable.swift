extension Unicode.Scalar {
    /// Whether a terminal would act on it: control codes, line breaks, and marks that reorder or hide text.
    var isControl: Bool {
        guard value >= 0x7f else { return value < 0x20 }
        return [.control, .format, .lineSeparator, .paragraphSeparator].contains(properties.generalCategory)
    }

    /// East Asian scripts and emoji take two columns.
    var columns: Int {
        switch value {
        case ..<0x300: 1
        case 0x1100...0x115f, 0x2e80...0xa4cf, 0xac00...0xd7a3, 0xf900...0xfaff, 0xfe30...0xfe6f, 0xff00...0xff60,
            0xffe0...0xffe6, 0x2_0000...0x3_fffd:
            2
        default: properties.isEmojiPresentation ? 2 : 1
        }
    }
}

extension StringProtocol {
    /// With control characters spelled out, as in `\u{1b}`.
    package var printable: String {
        guard unicodeScalars.contains(where: \.isControl) else { return String(self) }
        return unicodeScalars.map { $0.isControl ? "\\u{\(String($0.value, radix: 16))}" : String($0) }.joined()
    }

    var columns: Int { unicodeScalars.reduce(0) { $0 + $1.columns } }

    func padded(to width: Int, onLeft: Bool) -> String {
        let space = String(repeating: " ", count: Swift.max(0, width - columns))
        return onLeft ? space + self : self + space
    }
}

extension String {
    func clipped(to limit: Int) -> String {
        guard utf8.count > limit, !unicodeScalars.dropFirst(limit).isEmpty else { return self }
        return String(unicodeScalars.prefix(limit)) + "…"
    }

    /// A name as a page's script gets it: cut short, with control characters spelled out.
    var forScript: String { clipped(to: 240).printable }
}
