package struct OSVersion: Hashable, Sendable, CustomStringConvertible {
    /// `iOS`, `macOS` and so on.
    package let platform: String
    /// Such as `18.5`.
    package let number: String

    package init(platform: String, number: String) {
        self.platform = platform == "iPhone OS" ? "iOS" : platform == "Mac OS X" ? "macOS" : platform
        self.number = number
    }

    /// Reads `iPhone OS 26.0 (23A341)`, `iOS18` or `18.5`.
    package init(_ text: String) {
        let bytes = text.utf8
        let start: String.Index = bytes.firstIndex { $0 &- UInt8(ascii: "0") < 10 } ?? bytes.endIndex
        let platform = text[..<start]
        self.init(
            platform: String(platform.utf8.last == UInt8(ascii: " ") ? platform.dropLast() : platform),
            number: String(Substring(bytes[start...].prefix { $0 != UInt8(ascii: " ") })))
    }

    package var major: Int? { Int(Substring(number.utf8.prefix { $0 != UInt8(ascii: ".") })) }

    package var description: String { [platform, number].filter { !$0.isEmpty }.joined(separator: " ") }
}

/// Where a payload or an event came from.
package struct Context: Hashable, Sendable {
    package var source: Source
    package var release: Release
    /// The model identifier, such as `iPhone15,2`.
    package var device: String?
    package var os: OSVersion?
    /// The values of all other dimensions, labels among them, in the order of their names.
    package private(set) var attributes: [Attribute] = []

    package struct Attribute: Hashable, Sendable {
        package let name: String
        package let value: String
    }

    package init(source: Source, release: Release = Release(), device: String? = nil, os: OSVersion? = nil) {
        self.source = source
        self.release = release
        self.device = device
        self.os = os
    }

    /// The value of the dimension with this name.
    package subscript(name: String) -> String? {
        get { attributes.first { $0.name == name }?.value }
        set {
            attributes.removeAll { $0.name == name }
            guard let newValue else { return }
            attributes.insert(Attribute(name: name, value: newValue), at: attributes.countOfLeading { $0.name < name })
        }
    }

    /// The app's own labels, in the order of their keys.
    package var labels: [(key: String, value: String)] {
        attributes.filter { $0.name.hasPrefix(ReportDimension.labelPrefix) }.map { attribute in
            (String(attribute.name.dropFirst(ReportDimension.labelPrefix.count)), attribute.value)
        }
    }

    /// With no device, OS or other attribute: one source's account of one release.
    package var account: Context { Context(source: source, release: release) }
}

/// Seconds since 1970. A date written with no zone is the device's wall clock, read as if it were UTC.
package typealias Timestamp = Int64

/// Days since 1970, in UTC.
package typealias Day = Int64

extension Timestamp {
    package static let secondsInDay: Timestamp = 86_400

    package var day: Day { self / Self.secondsInDay - (self % Self.secondsInDay < 0 ? 1 : 0) }
}
