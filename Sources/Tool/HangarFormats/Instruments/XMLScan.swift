// An export can be gigabytes, nearly all of it tags. This scanner works on the bytes in place, makes no strings, and
// has no check for the end inside its loops. Tests hold it against expat.

/// One pass over some XML, which must have a `<` just past its end for every loop to stop at.
///
/// Each step returns false, having told the handler nothing, where the bytes end before its token does.
struct XMLScan {
    private static let depthLimit: Int = 64
    static let attributeLimit: Int = 256

    let bytes: UnsafeMutablePointer<UInt8>
    let count: Int
    let attributes: UnsafeMutablePointer<XMLTag.Attribute>
    let origin: Int
    let handler: any XMLHandler
    var open: [UInt64]
    var at: Int = 0
    var done: Int = 0
    var hasEnded: Bool = false

    mutating func readToken() throws(TraceError) -> Bool {
        while bytes[at] != UInt8(ascii: "<") { at += 1 }
        guard at + 1 < count else { return false }
        if at > done {
            handler.text(UnsafeRawBufferPointer(try unescaped(range(done, at).withLineEndsJoined(inAttribute: false))))
            return true
        }
        at += 1
        switch bytes[at] {
        case UInt8(ascii: "/"): return try readEndTag()
        case UInt8(ascii: "?"): return skip(past: "?>")
        case UInt8(ascii: "!"): return try readDeclaration()
        default: return try readTag()
        }
    }

    private mutating func readTag() throws(TraceError) -> Bool {
        let hash: UInt64 = readName()
        let name = UnsafeRawBufferPointer(range(done + 1, at))
        var found: Int = 0
        var hasEscape: Bool = false
        while true {
            skipSpace()
            if bytes[at] == UInt8(ascii: ">") || bytes[at] == UInt8(ascii: "/") { break }
            let key: UInt64 = readName()
            skipSpace()
            guard try take(UInt8(ascii: "=")) else { return false }
            skipSpace()
            let quote: UInt8 = bytes[at] == UInt8(ascii: "'") ? UInt8(ascii: "'") : UInt8(ascii: "\"")
            guard try take(quote) else { return false }
            let start: Int = at
            while bytes[at] != quote, bytes[at] != UInt8(ascii: "<") {
                hasEscape = hasEscape || bytes[at] == UInt8(ascii: "&") || bytes[at] < UInt8(ascii: " ")
                at += 1
            }
            guard try take(quote) else { return false }
            guard found < Self.attributeLimit else {
                throw .pastLimit("a tag with over \(Self.attributeLimit) attributes")
            }
            attributes[found] = XMLTag.Attribute(key: key, value: range(start, at - 1))
            found += 1
        }
        let isEmpty: Bool = bytes[at] == UInt8(ascii: "/")
        if isEmpty { at += 1 }
        guard try take(UInt8(ascii: ">")) else { return false }
        guard !name.isEmpty else { throw fault("a tag with no name") }
        guard open.count < Self.depthLimit else { throw .pastLimit("elements nested over \(Self.depthLimit) deep") }
        for index in 0..<found where hasEscape {
            attributes[index].value = try unescaped(attributes[index].value.withLineEndsJoined(inAttribute: true))
        }
        try handler.open(
            XMLTag(rawName: name, hash: hash, attributes: UnsafeBufferPointer(start: attributes, count: found)),
            isEmpty: isEmpty)
        if isEmpty { hasEnded = open.isEmpty } else { open.append(hash) }
        return true
    }

    private mutating func readEndTag() throws(TraceError) -> Bool {
        at += 1
        let hash: UInt64 = readName()
        skipSpace()
        guard try take(UInt8(ascii: ">")) else { return false }
        guard open.popLast() == hash else { throw fault("mismatched tag") }
        try handler.close()
        hasEnded = open.isEmpty
        return true
    }

    private mutating func readDeclaration() throws(TraceError) -> Bool {
        let head: UnsafeMutableRawBufferPointer = range(at, count)
        if head.starts(with: "!--".utf8) { return skip(past: "-->") }
        guard head.count >= "![CDATA[".count else { return false }
        guard head.starts(with: "![CDATA[".utf8) else {
            throw head.starts(with: "!DOCTYPE".utf8) ? .hasDocumentType : fault("a broken tag")
        }
        guard skip(past: "]]>") else { return false }
        let content = range(done + "<![CDATA[".count, at - "]]>".count)
        handler.text(UnsafeRawBufferPointer(content.withLineEndsJoined(inAttribute: false)))
        return true
    }

    private mutating func readName() -> UInt64 {
        // Space and what is below it, the quotes, and `/<=>`.
        let ends: UInt64 = 0x7000_8085_ffff_ffff
        var hash: UInt64 = XMLTag.emptyHash
        while bytes[at] > 63 || ends &>> UInt64(bytes[at]) & 1 == 0 {
            hash = XMLTag.mix(hash, bytes[at])
            at += 1
        }
        return hash
    }

    private mutating func skipSpace() { while bytes[at] <= UInt8(ascii: " ") { at += 1 } }

    private mutating func skip(past ending: String) -> Bool {
        while at < count, !range(at, count).starts(with: ending.utf8) { at += 1 }
        guard at < count else { return false }
        at += ending.utf8.count
        return true
    }

    private mutating func take(_ byte: UInt8) throws(TraceError) -> Bool {
        guard at < count else { return false }
        guard bytes[at] == byte else { throw fault("a broken tag") }
        at += 1
        return true
    }

    private func range(_ start: Int, _ end: Int) -> UnsafeMutableRawBufferPointer {
        UnsafeMutableRawBufferPointer(start: bytes + start, count: end - start)
    }

    private func unescaped(_ text: UnsafeMutableRawBufferPointer) throws(TraceError) -> UnsafeMutableRawBufferPointer {
        guard let plain = text.unescaped() else { throw fault("undefined entity") }
        return plain
    }

    private func fault(_ what: String) -> TraceError { .malformed(what, atByte: origin + done) }
}
