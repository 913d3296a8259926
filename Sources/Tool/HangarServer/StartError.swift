/// Why the collector cannot start, as a sentence for whoever runs it.
struct StartError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}
