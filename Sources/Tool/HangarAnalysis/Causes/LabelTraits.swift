/// What a walk over a stack asks of each label. A `Label` has texts, and copying one for every frame would show.
struct LabelTraits {
    struct Traits {
        let role: Label.Role
        /// Whether it is in the library that runs UIKit's event loop.
        let isEventLoop: Bool
        /// Whether it is in a language's runtime library.
        let isRuntime: Bool
    }

    private var list: [Traits] = []

    subscript(label: Int32) -> Traits { list[Int(label)] }

    /// Adds the labels that are new since the last call.
    mutating func catchUp(with labels: [Label]) {
        for label in labels.dropFirst(list.count) {
            list.append(
                Traits(
                    role: label.role, isEventLoop: label.binary == SystemBinaries.uiKitEventLoop,
                    isRuntime: label.role == .library && SystemBinaries.isRuntime(label.binary)))
        }
    }
}
