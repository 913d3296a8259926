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
