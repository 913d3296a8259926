/// Sentry's envelope: a line of JSON, and then items. Each item is a line of JSON and then its bytes.
struct SentryEnvelope {
    struct Item {
        let type: String
        let fileName: String?
        let attachmentType: String?
        let bytes: UnsafeRawBufferPointer
    }

    var items: [Item] = []
    /// Why the items end early, if they do.
    var fault: ReadError?

    /// A header is a line of this many bytes at most.
    static let headerLimit: Int = 1 << 14
    private static let itemLimit: Int = 10_000
    private static let headerKeys: Set<String> = ["event_id", "sent_at", "sdk", "dsn", "trace"]

    /// Whether a file starts as an envelope does. Other JSON is mostly turned down without being parsed.
    static func opens(_ head: UnsafeRawBufferPointer, parser: JSONParser) -> Bool {
        var rest = UnsafeRawBufferPointer(rebasing: head.prefix(headerLimit * 2))
        let first = nextLine(in: &rest)
        guard first.first == UInt8(ascii: "{"), first.last == UInt8(ascii: "}"), first.count <= headerLimit,
            first.count < 4 || headerKeys.contains(where: { first.place(of: "\"\($0)\"") != nil }),
            let header = try? parser.parse(first)
        else { return false }
        let keys = header.members.map(\.key.string)
        let second = nextLine(in: &rest)
        guard !second.isEmpty else { return !keys.isEmpty && headerKeys.isSuperset(of: keys) }
        guard keys.isEmpty || keys.contains(where: headerKeys.contains), !keys.contains("exception"),
            let item = try? parser.parse(second)
        else { return false }
        return item["type"]?.text != nil && item["event_id"] == nil && !item.members.contains { $0.value.isArray }
    }

    /// Envelopes may follow one another, as `cat` leaves them. The items point into the text, which must be padded.
    static func all(in text: UnsafeRawBufferPointer, parser: JSONParser) -> [SentryEnvelope] {
        var envelopes: [SentryEnvelope] = []
        var rest = text
        while case let line = nextLine(in: &rest), !line.isEmpty {
            guard line.count <= headerLimit, let header = try? parser.parse(line), header.isObject else {
                return envelopes.ending(in: .badPayload("is a Sentry envelope with an item whose header is damaged"))
            }
            guard let type = header["type"]?.string, !envelopes.isEmpty else {
                envelopes.append(SentryEnvelope())
                continue
            }
            guard envelopes[envelopes.count - 1].items.count < itemLimit else {
                return envelopes.ending(in: .tooMany("items", limit: itemLimit))
            }
            let length = header["length"]?.unsigned
            guard let bytes = payload(in: &rest, length: length) else {
                return envelopes.ending(in: .badPayload("is a Sentry envelope that ends inside an item"))
            }
            envelopes[envelopes.count - 1].items.append(
                Item(
                    type: type, fileName: header["filename"]?.string, attachmentType: header["attachment_type"]?.string,
                    bytes: bytes))
        }
        return envelopes
    }

    /// Without a length, the bytes end at a line's end.
    private static func payload(in rest: inout UnsafeRawBufferPointer, length: UInt64?) -> UnsafeRawBufferPointer? {
        guard length ?? 0 <= rest.count else { return nil }
        let end = length.map(Int.init) ?? rest.place(of: "\n") ?? rest.count
        defer { rest = UnsafeRawBufferPointer(rebasing: rest[end...]) }
        return UnsafeRawBufferPointer(rebasing: rest[..<end])
    }

    /// The next line that is not empty, without the space around it.
    private static func nextLine(in rest: inout UnsafeRawBufferPointer) -> UnsafeRawBufferPointer {
        rest = UnsafeRawBufferPointer(rebasing: rest.drop(while: \.isSpace))
        let end = rest.place(of: "\n") ?? rest.count
        let last = rest[..<end].lastIndex { !$0.isSpace } ?? -1
        defer { rest = UnsafeRawBufferPointer(rebasing: rest.dropFirst(end + 1)) }
        return UnsafeRawBufferPointer(rebasing: rest[..<(last + 1)])
    }
}

extension [SentryEnvelope] {
    fileprivate func ending(in fault: ReadError) -> [SentryEnvelope] {
        var last = last ?? SentryEnvelope()
        last.fault = fault
        return dropLast() + [last]
    }
}
