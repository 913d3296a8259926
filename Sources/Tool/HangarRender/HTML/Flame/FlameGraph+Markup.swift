import Foundation
import HangarModel

extension FlameGraph {
    /// What the weights are, and so how the script words them.
    package struct Scale {
        package let unit: HangarModel.Unit
        /// Follows an amount, as in " per hour".
        package let suffix: String
        /// For a differential graph: the names of the two sides, and the relative change that counts as none.
        package let sides: (base: String, candidate: String, tolerance: Double)?

        package init(
            unit: HangarModel.Unit, suffix: String = "",
            sides: (base: String, candidate: String, tolerance: Double)? = nil
        ) {
            self.unit = unit
            self.suffix = suffix
            self.sides = sides
        }
    }

    /// A figure that carries its own data, so that it can stand anywhere on a page.
    package func markup(title: String, caption: String, scale: Scale, cause: StackTable.Function? = nil) -> Markup {
        guard frames.count > 1 else { return .note("There are no stacks with any weight to draw.") }
        return """
            <figure class="flame" aria-label="\(text: title)">\
            <script type="application/json">\(json: json(scale, cause: cause))</script>\
            <noscript><p>The flame graph needs JavaScript.</p></noscript>\
            <figcaption class="note">\(text: ([caption] + cuts).joined(separator: " "))</figcaption></figure>

            """
    }

    private var cuts: [String] {
        var thin = 0
        var deep = 0
        for frame in frames {
            if case .thin(let count) = frame.content { thin += count }
            if case .deep(let count) = frame.content { deep += count }
        }
        let parts = [(thin, "too thin to draw"), (deep, "from the middle of very deep stacks")]
            .filter { $0.0 > 0 }.map { "\(Format.count($0, "frame")) \($1)" }
        return parts.isEmpty ? [] : ["Folded, and out of the search's reach: \(Format.list(parts))."]
    }

    /// `FlameData` in flame-tree.js describes this.
    private func json(_ scale: Scale, cause: StackTable.Function?) -> JSON {
        var numbers: [[String]: Int] = [:]
        var labels: [[String]] = []
        let frameLabels = frames.map { frame in
            let label = Self.label(frame.content, cause: cause)
            if let number = numbers[label] { return number }
            numbers[label] = labels.count
            labels.append(label)
            return labels.count - 1
        }
        let rounded: (Double) -> JSON = { .literal($0.isFinite ? String(format: "%.6g", $0) : "0") }
        let difference = scale.sides.map { sides in
            JSON([
                "base": sides.base.printable, "candidate": sides.candidate.printable, "tolerance": sides.tolerance,
                "weights": frames.map { rounded($0.weight.base) },
            ])
        }
        return JSON([
            "unit": scale.unit.rawValue, "suffix": scale.suffix, "names": labels.map { $0[0] },
            "binaries": labels.map { $0[1] }, "roles": labels.map { $0[2] }, "parents": frames.map(\.parent),
            "labels": frameLabels, "weights": frames.map { rounded($0.weight.value) }, "difference": difference,
        ])
    }

    /// The name, binary and role.
    private static func label(_ content: Content, cause: StackTable.Function?) -> [String] {
        switch content {
        case .all: ["All", "", "all"]
        case .thin(let count): [Format.count(count, "thin frame"), "", "folded"]
        case .deep(let count): ["\(Format.count(count, "frame")) folded", "", "folded"]
        case .function(let function):
            [function.name.forScript, function.binary.forScript, role(of: function, cause: cause)]
        }
    }

    private static func role(of function: StackTable.Function, cause: StackTable.Function?) -> String {
        guard function != cause else { return "cause" }
        return function.isApp ? "app" : "library"
    }
}
