import HangarModel

/// Reads pprof's `profile.proto`. The field numbers are that file's.
enum PprofReader {
    private static let damage: ReadError = .badPayload("is a pprof profile that is cut off or damaged")

    /// The format has no mark of its own, so its start must be nothing but a profile's fields.
    static func opens(_ head: Line, isWhole: Bool) -> Bool {
        var fields = ProtobufFields(head)
        var count = 0
        while let field = fields.next() {
            guard field.number <= 15,
                (field.number <= 6 || field.number == 11) == (field.bytes != nil) || field.number == 13
            else { return false }
            count += 1
        }
        return count >= 3 && head.prefix(200).contains { $0 < 9 } && (fields.isAtEnd || !isWhole || count >= 8)
    }

    static func read(_ bytes: Line, into builder: inout ProfileBuilder) throws(ReadError) {
        let profile = try Message(bytes)
        let strings = profile.parts(6).map(\.string)
        guard strings.first == "" else { throw damage }
        let text: (UInt64?) -> String? = { $0.flatMap { $0 > 0 && $0 < strings.count ? strings[Int($0)] : nil } }
        let types = try profile.messages(1).map { (name: text($0.number(1)) ?? "", unit: text($0.number(2)) ?? "") }
        guard let column = types.firstIndex(where: { $0.name == text(profile.number(14)) }) ?? types.indices.last else {
            throw damage
        }
        let scale = ProfileBuilder.nanoseconds(in: types[column].unit)
        guard scale != nil || types[column].unit != "bytes" && !types[column].name.hasSuffix("_objects") else {
            throw .otherReport("a profile of \(types[column].name), and not of time")
        }
        builder.recording.weightUnit = scale == nil ? .samples : .nanoseconds
        builder.recording.setup.hasClock = false
        builder.recording.setup.duration = profile.number(10).flatMap {
            $0 > 0 && $0 <= Span.limit ? Double($0) / 1e9 : nil
        }

        let (mappings, functions) = (try profile.messagesByID(3), try profile.messagesByID(5))
        // A location's frames, outermost first. It has several where functions were inlined.
        var locations: [UInt64: [Int32]] = [:]
        for location in try profile.messages(4) {
            let binary = text(mappings[location.number(2) ?? 0]?.number(5))
            let frames = try location.messages(4).reversed().map { line in
                let function = functions[line.number(1) ?? 0]
                let linked = text(function?.number(3))
                // A Swift function's linker name also has its module.
                let name = linked?.hasPrefix("$s") == true ? linked : text(function?.number(2)) ?? linked
                return ProfileBuilder.WrittenFrame(
                    function: name, binary: binary, file: text(function?.number(4)),
                    line: line.number(2).flatMap { $0 > 0 ? Int(exactly: $0) : nil })
            }
            locations[location.number(1) ?? 0] =
                (frames.isEmpty ? [ProfileBuilder.WrittenFrame(binary: binary)] : frames).map { builder.frame($0) }
        }

        let countColumn = types.firstIndex { $0.name == "samples" }
        for part in profile.parts(2) {
            let sample = try Message(part)
            let values = try sample.numbers(2).map { Double(Int64(bitPattern: $0)) }
            var frames: [Int32] = []
            for id in try sample.numbers(1).reversed() {
                guard let inlined = locations[id] else { throw damage }
                guard frames.count <= CallTree.depthLimit else { throw .tooDeep }
                frames += inlined
            }
            guard values.count == types.count else { throw damage }
            try builder.addSample(of: builder.stack(outermostFirst: frames), weight: values[column] * (scale ?? 1))
            if let countColumn, values[countColumn] > 0 {
                builder.recording.setup.samplesTaken = (builder.recording.setup.samplesTaken ?? 0) + values[countColumn]
            }
        }
    }

    private struct Message {
        private var fields: [ProtobufFields.Field] = []

        init(_ bytes: Line) throws(ReadError) {
            var reader = ProtobufFields(bytes)
            while let field = reader.next() { fields.append(field) }
            guard reader.isAtEnd else { throw damage }
        }

        func number(_ field: Int) -> UInt64? { fields.last { $0.number == field }?.value }

        func parts(_ field: Int) -> [Line] { fields.compactMap { $0.number == field ? $0.bytes : nil } }

        func messages(_ field: Int) throws(ReadError) -> [Message] { try parts(field).map(Message.init) }

        func messagesByID(_ field: Int) throws(ReadError) -> [UInt64: Message] {
            Dictionary(try messages(field).map { ($0.number(1) ?? 0, $0) }) { $1 }
        }

        /// A repeated field, packed or not.
        func numbers(_ number: Int) throws(ReadError) -> [UInt64] {
            var numbers: [UInt64] = []
            for field in fields where field.number == number {
                var packed = ProtobufFields(field.bytes ?? [])
                while let value = packed.varint() { numbers.append(value) }
                guard packed.isAtEnd else { throw damage }
                if let value = field.value { numbers.append(value) }
            }
            return numbers
        }
    }
}
