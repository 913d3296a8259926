import CJSON
import HangarFiles
import HangarModel

/// simdjson, which needs no recursion. Foundation's parsers give up on a stack of 254 frames.
final class JSONParser {
    /// A frame is an object inside an array; the rest is room for the payload and its envelope.
    private let parser: OpaquePointer = hangar_json_parser_new(CallTree.depthLimit * 2 + 100)

    deinit { hangar_json_parser_free(parser) }

    /// The 64 bytes after the text must be readable. The value is valid until this parser's next use.
    func parse(_ text: UnsafeRawBufferPointer) throws(ReadError) -> JSONValue {
        let document: HangarJSONDocument = hangar_json_parse(parser, text.baseAddress, text.count)
        guard let tape = document.tape, let strings = document.strings else {
            throw document.isTooDeep ? .tooDeep : .malformed(document.fault.map { String(cString: $0) } ?? "")
        }
        return JSONValue(tape: tape, strings: strings, index: 1)
    }

    func parse(copying text: some Collection<UInt8>) throws(ReadError) -> JSONValue {
        let padded: [UInt8] = Array(text) + [UInt8](repeating: 0, count: ByteStream.padding)
        return try padded.withUnsafeBytes { bytes in
            Result { () throws(ReadError) in try parse(UnsafeRawBufferPointer(rebasing: bytes[..<text.count])) }
        }.get()
    }
}

extension [UInt8] {
    /// Whether it is one JSON document, however deep.
    package var isJSON: Bool { (try? JSONParser().parse(copying: self)) != nil }
}
