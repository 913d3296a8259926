import Foundation

/// What came with a payload: which install sent it, and the app's labels for it.
package struct Envelope: Equatable, Sendable {
    /// Labels come from the field, so a payload keeps only so many, and only so many characters of a key or a value.
    package static let labelLimit: Int = 16
    package static let lengthLimit: Int = 100

    package var install: Install?
    package var labels: [String: String]

    package init(install: Install? = nil, labels: [String: String] = [:]) {
        self.install = install
        self.labels = labels
    }

    /// With whatever it lacks taken from one that lies around it.
    package func inside(_ outer: Envelope) -> Envelope {
        Envelope(install: install ?? outer.install, labels: labels.merging(outer.labels) { own, _ in own })
    }
}

extension Context {
    /// Adds those whose keys it lacks, in the order of their keys, as far as the limits allow.
    /// Returns a warning if that lost anything.
    @discardableResult
    package mutating func add(labels offered: [String: String]) -> String? {
        guard !offered.isEmpty else { return nil }
        var room = Envelope.labelLimit - labels.count
        var warning: String?
        for (key, value) in offered.sorted(by: { $0.key < $1.key }) where !key.isEmpty {
            let name = ReportDimension.labelPrefix + key.asLabel
            guard self[name] == nil else { continue }
            guard room > 0 else {
                return
                    "has more than \(Envelope.labelLimit) labels, so \(key.asLabel) and those after it are left out"
            }
            if key.asLabel != key || value.asLabel != value {
                warning = "has a label that is cut to \(Envelope.lengthLimit) characters: \(key.asLabel)"
            }
            self[name] = value.asLabel
            room -= 1
        }
        return warning
    }
}

extension String {
    /// FNV-1a, which is the same in every run and on every machine.
    package var stableHash: UInt64 { utf8.reduce(0xcbf2_9ce4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 } }

    /// As a label keeps it: with its accents composed, since a store compares bytes, and no longer than the limit.
    package var asLabel: String {
        let text = utf8.allSatisfy { $0 < 0x80 } ? self : precomposedStringWithCanonicalMapping
        return text.utf8.count <= Envelope.lengthLimit ? text : String(text.unicodeScalars.prefix(Envelope.lengthLimit))
    }
}
