import HangarModel

// Finding causes has two halves. A `Blamer` looks at one event's stacks, and splits its weight into shares. A `Ranking`
// adds up shares, and never sees a stack. A share is only a few numbers into a `BlameTable`, and has no address in it. So a
// store can keep each event's shares, and rank causes without naming anything.

/// The part of an event's weight that has one chain of callers, one line and one body of evidence.
package struct Share: Sendable {
    /// Into `BlameTable.paths`: the blamed function under its callers, or -1 where no function is to blame.
    package var path: Int32
    package var line: Int32
    package var evidence: Int32
    package var weight: Weight

    package init(path: Int32, line: Int32, evidence: Int32, weight: Weight) {
        self.path = path
        self.line = line
        self.evidence = evidence
        self.weight = weight
    }
}

/// A label, with where its symbols say that it comes from.
package struct NamedFunction: Hashable, Sendable {
    package let label: Label
    package let file: String?
    /// What it belongs to, for a label with the role `dependency`.
    package let dependency: Dependency?

    package init(label: Label, file: String?, dependency: Dependency?) {
        self.label = label
        self.file = file
        self.dependency = dependency
    }

    /// Symbols may disagree on where one label comes from. A package is preferred to a module, and a file to none.
    func isPreferred(to other: NamedFunction) -> Bool { preference < other.preference }

    private var preference: (Int, String, Int, String) {
        (dependency?.isPackage == true ? 0 : 1, dependency?.name ?? "", file == nil ? 1 : 0, file ?? "")
    }
}

/// What the numbers in shares stand for.
package final class BlameTable {
    /// By id, the causes that the team has marked. Set it before asking a fold for its causes.
    package var states: [String: CauseState] = [:]
    /// Stored shares count only under the revision that made them. Raise it with any change to the shares that an event
    /// gets: to naming, ownership, attribution, patterns or the words of an ending.
    package static let revision: Int = 3

    package internal(set) var labels = Interner<Label>()
    package var lines = Interner<SourceLine>()
    package var evidence = Interner<Evidence>()
    /// The app's binaries that lack symbols.
    package var unnamedBinaries = Interner<Binary>()
    /// Chains of functions, outermost first.
    private(set) var paths = ChainInterner()
    /// Each is a label's number and a home's. Builds with no symbols have a function for every address, so these are kept small.
    private var functions = RowInterner<SIMD2<Int32>>()
    private var homes = Interner<Home>()

    /// Where a function comes from.
    private struct Home: Hashable {
        let file: String?
        let dependency: Dependency?
    }

    package func number(of function: NamedFunction) -> Int32 {
        let home = homes.number(for: Home(file: function.file, dependency: function.dependency))
        return functions.number(for: SIMD2(labels.number(for: function.label), home))
    }

    package func function(_ number: Int32) -> NamedFunction {
        let home = homes[functions[number].y]
        return NamedFunction(label: labels[functions[number].x], file: home.file, dependency: home.dependency)
    }

    /// Whether its file or its package is known.
    func hasHome(_ function: Int32) -> Bool { homes[functions[function].y] != Home(file: nil, dependency: nil) }

    package func path(through functions: ArraySlice<Int32>) -> Int32 {
        functions.isEmpty ? -1 : paths.number(for: functions)
    }

    /// Outermost first.
    package func functions(on path: Int32) -> ArraySlice<Int32> { paths[path] }

    func label(ofFunction function: Int32) -> Int32 { functions[function].x }
}

// These are stored only in shares, so their order may change along with `BlameTable.revision`.

extension Label.Role: StoredCase {
    package static let stored: [Label.Role] = [.app, .dependency, .library, .passedOver, .systemCrash]
}

extension Pattern: StoredCase {
    package static let stored: [Pattern] = allCases
}

extension Advice.Evidence: StoredCase {
    package static let stored: [Advice.Evidence] = allCases
}
