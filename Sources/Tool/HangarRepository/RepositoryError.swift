/// Why a part of a question has no answer, as a sentence.
package struct RepositoryError: Error, CustomStringConvertible {
    package let description: String

    init(_ description: String) { self.description = description }
}
