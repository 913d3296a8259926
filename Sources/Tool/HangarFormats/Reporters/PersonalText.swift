import Foundation

/// Takes e-mail addresses, IP addresses and the names of home folders out of free text.
enum PersonalText {
    private static let homes: [String] = ["/Users/", "/home/"]

    /// A quick test that is false for most paths and names, which then need no closer look.
    static func mayBeIn(_ text: UnsafeRawBufferPointer) -> Bool {
        var marks = 0
        for index in text.indices {
            let byte = text[index]
            if byte == UInt8(ascii: "@") || byte == UInt8(ascii: "%") { return true }
            let isDotInNumber = byte == UInt8(ascii: ".") && index > 0 && text[index - 1].isDigit
            if isDotInNumber || byte == UInt8(ascii: ":") { marks += 1 }
        }
        return marks >= 2 || homes.contains { text.place(of: $0) != nil }
    }

    static func removed(from text: Line) -> [UInt8] {
        var result: [UInt8] = []
        var rest = text
        while let first = rest.first {
            if let home = homes.first(where: rest.has(prefix:)) {
                result += (home + "USER").utf8
                rest = rest.dropFirst(home.utf8.count).drop { $0 != UInt8(ascii: "/") && !$0.isSpace }
            } else if first.isInAddress {
                let word = rest.prefix(while: \.isInAddress)
                result += replacement(for: word)
                rest = rest[word.endIndex...]
            } else {
                result.append(first)
                rest = rest.dropFirst()
            }
        }
        return result
    }

    /// A colon is part of an IPv6 address, but ends any other: `to:a@example.com`, `10.0.0.1:443`.
    private static func replacement(for word: Line) -> [UInt8] {
        let bare = withoutFullStop(word)
        // C++ has names such as `add::face`, which would pass for an address too.
        if bare.contains(where: \.isDigit), isAddress(bare, of: AF_INET6) {
            return Array("[address]".utf8) + word[bare.endIndex...]
        }
        let parts = word.split(separator: UInt8(ascii: ":"), omittingEmptySubsequences: false).map { part -> Line in
            let bare = withoutFullStop(part)
            if isMailAddress(bare) { return Line("[e-mail]".utf8) + part[bare.endIndex...] }
            // A host's name may end with its address, as in `ip-10.0.0.1`.
            let numbers = bare.cut(atLast: "-")?.after ?? bare
            guard isAddress(numbers, of: AF_INET) else { return part }
            return part[..<numbers.startIndex] + "[address]".utf8 + part[bare.endIndex...]
        }
        return Array(parts.joined(separator: ":".utf8))
    }

    private static func withoutFullStop(_ word: Line) -> Line {
        word.lastIndex { $0 != UInt8(ascii: ".") }.map { word[...$0] } ?? word
    }

    private static func isAddress(_ word: Line, of family: Int32) -> Bool {
        var address = in6_addr()
        return (3..<Int(INET6_ADDRSTRLEN)).contains(word.count) && inet_pton(family, word.string, &address) == 1
    }

    /// Not a release such as `app@2.1.0`, nor an image such as `icon@2x.png`.
    private static func isMailAddress(_ word: Line) -> Bool {
        guard let (name, domain) = word.cut(atLast: "@") ?? word.cut(atLast: "%40"), !name.isEmpty,
            let ending = domain.cut(atLast: ".")?.after
        else { return false }
        return ending.count > 1 && !ending.contains(where: \.isDigit)
            && !["2x.", "3x."].contains(where: domain.has(prefix:))
    }
}

extension UInt8 {
    fileprivate var isInAddress: Bool {
        isDigit || (self | 0x20) &- UInt8(ascii: "a") < 26 || self >= 0x80 || "._%+-@:".utf8.contains(self)
    }
}
