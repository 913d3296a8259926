/// Named stretches of time in lanes: what timeline viewers are given.
package struct Timeline: Sendable {
    package struct Slice: Sendable {
        package var span: Span
        /// An index into `names`.
        package let name: Int32
    }

    package struct Lane: Sendable {
        /// The heading that it is under, such as a thread.
        package let group: String
        package let name: String
        /// By start, and one that holds another comes first.
        package let slices: [Slice]
    }

    package private(set) var lanes: [Lane] = []
    package private(set) var names = Interner<String>()

    package init() {}

    package mutating func slice(_ name: String, _ span: Span) -> Slice {
        Slice(span: span, name: names.number(for: name))
    }

    /// A lane with nothing in it is left out.
    package mutating func addLane(_ name: String, in group: String, _ slices: [Slice]) {
        if !slices.isEmpty { lanes.append(Lane(group: group, name: name, slices: slices)) }
    }
}
