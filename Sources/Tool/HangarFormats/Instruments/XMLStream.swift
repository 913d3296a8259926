/// Splits one document into tags and text, a piece at a time. It knows no DOCTYPE, so it has nothing to expand or fetch.
///
/// Not expat, which alone takes longer over an export than `xmllint` does, and refuses what `xctrace` is known to write:
/// an attribute named `resident-%`.
final class XMLStream {
    /// An unfinished tag is scanned again with each piece, so this bounds time as well as memory.
    private static let tagLimit: Int = 16 << 20

    private unowned let handler: any XMLHandler
    /// What is left of the last piece, and where that starts in its file.
    private var pending: [UInt8] = []
    private var origin: Int
    /// The open elements' names.
    private var open: [UInt64] = []

    init(handler: any XMLHandler, origin: Int) {
        self.handler = handler
        self.origin = origin
    }

    /// Once the document has ended, returns how many of these bytes were part of it. No bytes mean that no more come.
    func feed(_ piece: UnsafeRawBufferPointer) throws(TraceError) -> Int? {
        let held: Int = pending.count
        guard !piece.isEmpty else { throw .cutOff(atByte: origin + held) }
        guard held <= Self.tagLimit else { throw .pastLimit("a tag or text of more than \(Self.tagLimit >> 20) MB") }
        let bytes: UnsafeMutablePointer<UInt8> = .allocate(capacity: held + piece.count + 1)
        let attributes: UnsafeMutablePointer<XMLTag.Attribute> = .allocate(capacity: XMLScan.attributeLimit)
        defer {
            bytes.deallocate()
            attributes.deallocate()
        }
        bytes.update(from: pending, count: held)
        UnsafeMutableRawBufferPointer(start: bytes + held, count: piece.count).copyMemory(from: piece)
        bytes[held + piece.count] = UInt8(ascii: "<")
        var scan = XMLScan(
            bytes: bytes, count: held + piece.count, attributes: attributes, origin: origin, handler: handler,
            open: open)
        while !scan.hasEnded, try scan.readToken() { scan.done = scan.at }
        if scan.hasEnded { return scan.done - held }
        open = scan.open
        origin = origin + scan.done
        pending = Array(UnsafeBufferPointer(start: bytes + scan.done, count: scan.count - scan.done))
        return nil
    }
}
