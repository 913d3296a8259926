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
    private struct Reading {
        var envelope = Envelope()
        /// The members that it was read from, which a store must not keep as text.
        var secrets: [JSONValue] = []
        var namesInstall: Bool = false
    }

    private struct Level {
        let object: JSONValue
        let isPayload: Bool
        /// What the object says of its payloads, with what it inherits from outer envelopes. Nil until asked for.
        var reading: Reading?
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
    /// An envelope outside the one that names the install may speak of other installs too, and so is left out.
    mutating func text(
        omitting omitted: [JSONValue], namesInstall: Bool, wholeText: UnsafeRawBufferPointer?,
        isPayload: (JSONValue) -> Bool
    ) -> [UInt8] {
        guard let payload = levels.last else { return [] }
        let ownSecrets = secrets(at: levels.count - 1)
        if let wholeText, levels.count == 1, omitted.isEmpty, ownSecrets.isEmpty { return Array(wholeText) }

        let nearest = levels.indices.suffix(Self.levelLimit + 1)
        let outermost = namesInstall ? levels.count - 1 : nearest.last { levels[$0].reading?.namesInstall == true }
        let kept = nearest.dropLast().filter { $0 >= outermost ?? 0 && !levels[$0].isPayload }
        for index in kept where levels[index].fields == nil {
            levels[index].fields = Self.fields(
                of: levels[index].object, omitting: secrets(at: index), isPayload: isPayload)
        }
        let wrappers = kept.prefix { index in kept.contains { $0 >= index && levels[$0].fields != [] } }
        var text: [UInt8] = []
        for index in wrappers {
            text += "{".utf8 + (levels[index].fields ?? []) + name(leadingInFrom: index) + ":".utf8
        }
        payload.object.write(to: &text, omitting: omitted + ownSecrets)
        return text + repeatElement(UInt8(ascii: "}"), count: wrappers.count)
    }

    /// A key that is a path can name a member of an inner object, so the outer ones' secrets count too.
    private func secrets(at index: Int) -> [JSONValue] {
        let all = levels[...index].suffix(Self.levelLimit).flatMap { $0.reading?.secrets ?? [] }
        return all.filter { $0.tape == levels[index].object.tape }
    }

    /// An inner envelope keeps its name, so that a path such as `data.user` still leads to it. A payload needs none of its own.
    private func name(leadingInFrom index: Int) -> [UInt8] {
        let inner = levels[index + 1]
        let isMember = { (value: JSONValue) in value.tape == inner.object.tape && value.index == inner.object.index }
        guard !inner.isPayload, levels[index].object.members.prefix(64).contains(where: { isMember($0.value) }) else {
            return Array("\"report\"".utf8)
        }
        return Self.key(of: inner.object)
    }

    private static func key(of member: JSONValue) -> [UInt8] {
        var text: [UInt8] = []
        JSONValue(tape: member.tape, strings: member.strings, index: member.index - 1).write(to: &text)
        return text
    }

    private mutating func read(_ object: JSONValue) -> Reading {
        var reading = Reading()
        func takeInstall(from value: JSONValue) {
            reading.envelope.install = value.scalarText.flatMap(Install.init) ?? reading.envelope.install
            reading.secrets.append(value)
            reading.namesInstall = true
        }
        func takeLabels(from value: JSONValue) {
            for (key, label) in value.members { reading.envelope.labels[key.string] = label.scalarText }
        }
        // Hangar's own envelope. A store keeps its labels beside the text.
        if object["payload"] != nil {
            if let install = object["install"], install.scalarText != nil { takeInstall(from: install) }
            if let labels = object["labels"], labels.isObject {
                takeLabels(from: labels)
                reading.secrets.append(labels)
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
            if let label = value.scalarText { reading.envelope.labels[name] = label }
            usedKeys.insert(name)
        }
        return reading
    }

    private static func value(at name: String, in object: JSONValue) -> JSONValue? {
        object.member(named: name) ?? name.split(separator: ".").reduce(object) { $0?.member(named: $1) }
    }

    private static func fields(of object: JSONValue, omitting secrets: [JSONValue], isPayload: (JSONValue) -> Bool)
        -> [UInt8]
    {
        var fields: [UInt8] = []
        for (_, value) in object.members where !secrets.contains(where: { $0.index == value.index }) {
            guard value.following.index - value.index < fieldLimit, !holdsPayload(value, isPayload) else {
                continue
            }
            var field = key(of: value) + ":".utf8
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
