/// The texts and arrays that a run keeps once, for its rows to refer to by number.
struct UniquedValues {
    let strings: [String]
    private let arrays: UniquedArrays
    /// Each of these holds pairs: a type's place in `types`, and a value of that type. Few tables need them.
    private let typedArrays: UniquedArrays?
    private let types: [String]

    init(folder: String, in files: BundleFiles, withTypedArrays: Bool) throws(BundleError) {
        strings = try Self.strings(in: files.bytes(of: "\(folder)/strings"))
        arrays = try UniquedArrays(folder: "\(folder)/arrayUniquer", in: files)
        typedArrays = withTypedArrays ? try? UniquedArrays(folder: "\(folder)/typedArrayUniquer", in: files) : nil
        let typeList = try? files.archive("\(folder)/EngineeringTypes.etypes")
        types = typeList?["root"]?.items.map { $0.string ?? "" } ?? []
    }

    static func largestFile(in folder: String) -> String { UniquedArrays.dataFile(in: "\(folder)/arrayUniquer") }

    /// A property list of one array, in XML.
    private static func strings(in bytes: [UInt8]) throws(BundleError) -> [String] {
        let reader = StringsReader()
        let isWhole = bytes.withUnsafeBytes { text in
            guard let start = text.place(of: "<plist") else { return false }
            return (try? XMLStream(handler: reader, origin: 0).feed(UnsafeRawBufferPointer(rebasing: text[start...])))
                != nil
        }
        guard isWhole else { throw BundleError("has a list of strings that is cut off or damaged") }
        return withExtendedLifetime(reader) { reader.strings }
    }

    func string(_ number: UInt64) -> String? { number < strings.count ? strings[Int(number)] : nil }

    func array(_ number: UInt64) -> UniquedArrays.Values? { arrays[number] }

    /// The first item of a typed array. Nil unless the bundle says that it is a text.
    func firstText(inTypedArray number: UInt64) -> String? {
        guard let pairs = typedArrays?[number], pairs.count >= 2, pairs[0] < types.count else { return nil }
        let type = types[Int(pairs[0])]
        return type.hasSuffix("StringTypeID") || type == "XRNarrativeTextTypeID" ? string(pairs[1]) : nil
    }
}

/// Foundation's readers of property lists recurse, and so cannot be given a file from outside.
private final class StringsReader: XMLHandler {
    private(set) var strings: [String] = []
    /// The text of the string that is open.
    private var bytes: [UInt8]?

    func open(_ tag: XMLTag, isEmpty: Bool) {
        bytes = tag.name == "string" ? [] : nil
        if isEmpty { close() }
    }

    func text(_ piece: UnsafeRawBufferPointer) { bytes?.append(contentsOf: piece) }

    func close() {
        if let bytes = bytes.take() { strings.append(bytes[...].string) }
    }
}
