import HangarModel

/// Where a team's own envelopes keep the install's id and the labels. A name may be a path, such as `device.id`.
package struct EnvelopeKeys: Sendable {
    package var install: [String]
    /// Each names one label, or an object whose members are labels.
    package var labels: [String]

    package init(install: [String] = [], labels: [String] = []) {
        self.install = install
        self.labels = labels
    }
}

/// The objects that a search is inside, outermost first, and what they say of the payloads in them.
///
/// Most objects hold no payload, so nothing is read from one until a payload asks.
struct EnvelopeStack {
    private struct Level {
        let object: JSONValue
        let isPayload: Bool
        /// With what it inherits, and the members that it was read from and that a store must not keep.
        var reading: (envelope: Envelope, secrets: [JSONValue])?
        /// Its other members as text, each followed by a comma.
        var fields: [UInt8]?
    }

    /// Each payload is stored with a copy of its envelopes' fields, so only short ones are kept: this many bytes of them
    /// from each of this many envelopes, counted from the innermost.
    private static let fieldLimit: Int = 4096
    private static let levelLimit: Int = 8

    private let keys: EnvelopeKeys
    private var levels: [Level] = []
    private(set) var usedKeys: Set<String> = []

    init(keys: EnvelopeKeys) {
        self.keys = keys
    }

    var depth: Int { levels.count }

    mutating func enter(_ object: JSONValue, isPayload: Bool) {
        levels.append(Level(object: object, isPayload: isPayload))
    }
    mutating func leave(to depth: Int) { levels.removeLast(levels.count - depth) }

    mutating func leaveThoseEnding(by place: JSONValue, above depth: Int) {
        while levels.count > depth, levels[levels.count - 1].object.following.index <= place.index {
            levels.removeLast()
        }
    }

    /// For the innermost object. Where two envelopes give one thing, the inner one counts.
    mutating func envelope() -> Envelope {
        let firstUnread = levels.lastIndex { $0.reading != nil }.map { $0 + 1 } ?? 0
        for index in firstUnread..<levels.count {
            var reading = read(levels[index].object)
            if index > 0, let outer = levels[index - 1].reading {
                reading.envelope = reading.envelope.inside(outer.envelope)
            }
            levels[index].reading = reading
        }
        return levels.last?.reading?.envelope ?? Envelope()
    }

    /// The innermost object alone, inside what is left of its envelopes without their other payloads and the install's id.
    /// That is kept so that `--install-key` and `--label-key` can still be given later. It comes after `envelope()`.
    mutating func text(
        omitting omitted: [JSONValue], wholeText: UnsafeRawBufferPointer?, isPayload: (JSONValue) -> Bool
    ) -> [UInt8] {
        guard let payload = levels.last else { return [] }
        let secrets = levels.suffix(Self.levelLimit).flatMap { $0.reading?.secrets ?? [] }.filter {
            $0.tape == payload.object.tape
        }
        if let wholeText, levels.count == 1, omitted.isEmpty, secrets.isEmpty { return Array(wholeText) }

        var text: [UInt8] = []
        var opened = 0
        for index in levels.indices.dropLast().suffix(Self.levelLimit) where !levels[index].isPayload {
            let fields = levels[index].fields ?? Self.fields(of: levels[index], isPayload: isPayload)
            levels[index].fields = fields
            guard !fields.isEmpty else { continue }
            text += "{".utf8 + fields + "\"report\":".utf8
            opened += 1
        }
        payload.object.write(to: &text, omitting: omitted + secrets)
        return text + repeatElement(UInt8(ascii: "}"), count: opened)
    }

    private mutating func read(_ object: JSONValue) -> (envelope: Envelope, secrets: [JSONValue]) {
        var envelope = Envelope()
        var secrets: [JSONValue] = []
        func takeInstall(from value: JSONValue) {
            envelope.install = value.scalarText.flatMap(Install.init) ?? envelope.install
            secrets.append(value)
        }
        func takeLabels(from value: JSONValue) {
            for (key, label) in value.members { envelope.labels[key.string] = label.scalarText }
        }

        // Hangar's own envelope. A store keeps its labels beside the text.
        if object["payload"] != nil {
            if let install = object["install"], install.scalarText != nil { takeInstall(from: install) }
            if let labels = object["labels"], labels.isObject {
                takeLabels(from: labels)
                secrets.append(labels)
            }
        }
        for name in keys.install.reversed() {
            guard let value = Self.value(at: name, in: object), value.scalarText != nil else { continue }
            takeInstall(from: value)
            usedKeys.insert(name)
        }
        for name in keys.labels {
            guard let value = Self.value(at: name, in: object) else { continue }
            takeLabels(from: value)
            if let label = value.scalarText { envelope.labels[name] = label }
            usedKeys.insert(name)
        }
        return (envelope, secrets)
    }

    private static func value(at name: String, in object: JSONValue) -> JSONValue? {
        object.member(named: name) ?? name.split(separator: ".").reduce(object) { $0?.member(named: $1) }
    }

    private static func fields(of level: Level, isPayload: (JSONValue) -> Bool) -> [UInt8] {
        let secrets = level.reading?.secrets ?? []
        var fields: [UInt8] = []
        for (_, value) in level.object.members where !secrets.contains(where: { $0.index == value.index }) {
            guard value.following.index - value.index < fieldLimit / 16, !holdsPayload(value, isPayload) else {
                continue
            }
            var field: [UInt8] = []
            JSONValue(tape: value.tape, strings: value.strings, index: value.index - 1).write(to: &field)
            field.append(UInt8(ascii: ":"))
            value.write(to: &field, omitting: secrets)
            if fields.count + field.count < fieldLimit { fields += field + ",".utf8 }
        }
        return fields
    }

    private static func holdsPayload(_ value: JSONValue, _ isPayload: (JSONValue) -> Bool) -> Bool {
        let places = sequence(first: value, next: \.stepped).prefix { $0.index < value.following.index }
        return places.contains { $0.isObject ? isPayload($0) : $0.embeddedJSON != nil }
    }
}
