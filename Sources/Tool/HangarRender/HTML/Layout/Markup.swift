/// HTML in which only what is written as a literal is markup. Every interpolated string is escaped, and so is safe
/// between tags and in a quoted attribute.
package struct Markup: ExpressibleByStringInterpolation, Sendable {
    package struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var source: String = ""

        package init(literalCapacity: Int, interpolationCount: Int) {}

        package mutating func appendLiteral(_ literal: StaticString) { source += literal.description }

        package mutating func appendInterpolation(_ markup: Markup?) { source += markup?.source ?? "" }

        package mutating func appendInterpolation(_ markup: @autoclosure () -> Markup, if condition: Bool) {
            if condition { source += markup().source }
        }

        package mutating func appendInterpolation(_ parts: [Markup]) {
            for part in parts { source += part.source }
        }

        /// Goes by scalars, since a combining mark would hide a `<` inside a character.
        package mutating func appendInterpolation(text: String) {
            for scalar in text.clipped(to: Markup.longestText).printable.unicodeScalars {
                switch scalar {
                case "&": source += "&amp;"
                case "<": source += "&lt;"
                case ">": source += "&gt;"
                case "\"": source += "&quot;"
                case "'": source += "&#39;"
                default: source.unicodeScalars.append(scalar)
                }
            }
        }

        /// A share as a CSS length, kept inside its box.
        package mutating func appendInterpolation(percent share: Double) {
            source += "\((share.isNaN ? 0 : min(max(share, 0), 1) * 10_000).rounded() / 100)%"
        }

        /// For a script element. With no `<` in it, it can neither end the element nor open a comment.
        package mutating func appendInterpolation(json: JSON) {
            for scalar in json.text().unicodeScalars {
                if scalar == "<" { source += "\\u003c" } else { source.unicodeScalars.append(scalar) }
            }
        }

        /// For the program's own script and styles, and nothing that came from a report.
        mutating func appendInterpolation(trusted: String) { source += trusted }
    }

    private static let longestText: Int = 2000

    package let source: String

    package init(stringLiteral literal: StaticString) { source = literal.description }

    package init(stringInterpolation: StringInterpolation) { source = stringInterpolation.source }
}
