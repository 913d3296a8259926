import Foundation
import HangarModel

// Advice comes from the frames below the blamed function. Function names are the best evidence, but MetricKit gives
// none for the system's libraries, so often there are only the libraries and their order. Where those fit several
// patterns, all are listed and none is prescribed.

/// What the frames inside a cause look like.
package struct PatternMatch: Hashable, Sendable {
    package var advice: Advice?
    /// Several patterns that the evidence does not choose among.
    package var possibilities: [Pattern] = []
    /// What the thread was doing, inferred from its stack.
    package var state: ThreadState?
}

/// Holds the frames that a cause called against the table of patterns.
struct PatternMatcher {
    struct Stack {
        /// Labels, out to the blamed one.
        let innermostFirst: [Int32]
        let kind: Kind
        let measured: ThreadState?
        let isPaging: Bool
    }

    /// What one label, or any of a stack's, points to.
    private struct Signs: Hashable {
        /// Patterns, as bits.
        var byFunction: UInt32 = 0
        var byLibrary: UInt32 = 0
        var hasCodableName: Bool = false

        mutating func add(_ other: Signs) {
            byFunction |= other.byFunction
            byLibrary |= other.byLibrary
            hasCodableName = hasCodableName || other.hasCodableName
        }
    }

    /// What is remembered of a label that has been met.
    private struct LabelFacts {
        let signs: Signs
        /// Into `libraries`.
        let library: Int32
        let isNamed: Bool
    }

    /// All that a match depends on. Many stacks share one outline.
    private struct Outline: Hashable {
        let signs: Signs
        /// Into `chains`.
        let chain: Int32
        /// Set only where the innermost function has no name, since only then is anything guessed.
        let outermostLabel: Int32?
        let kind: Kind
        let measured: ThreadState?
        let isPaging: Bool
    }

    private static let patterns: [(pattern: Pattern, rule: Pattern.Rule)] = Pattern.allCases.map { ($0, $0.rule) }
    private static let mostOutlines: Int = 50_000

    /// By label. Nil for those that have not been met.
    private var labels: [LabelFacts?] = []
    /// All code that is no library's counts as one, "App".
    private var libraries = Interner<String>()
    /// The libraries that a stack passes through, outermost first.
    private var chains = ChainInterner()
    private var matches: [Outline: PatternMatch] = [:]

    mutating func match(_ stack: Stack, in table: BlameTable) -> PatternMatch {
        if matches.count > Self.mostOutlines {
            matches = [:]
            chains = ChainInterner()
        }
        let outline: Outline = outline(of: stack, in: table)
        if let known = matches[outline] { return known }
        let match = Self.match(
            outline, chain: chains[outline.chain].map { libraries[$0] },
            outermost: outline.outermostLabel.map { table.labels[$0] })
        matches[outline] = match
        return match
    }

    private mutating func outline(of stack: Stack, in table: BlameTable) -> Outline {
        var signs = Signs()
        var chain: [Int32] = []
        chain.reserveCapacity(stack.innermostFirst.count)
        var isInnermostNamed = false
        for number in stack.innermostFirst.reversed() {
            let label = (number < labels.count ? labels[Int(number)] : nil) ?? meet(label: number, in: table)
            signs.add(label.signs)
            if chain.last != label.library { chain.append(label.library) }
            isInnermostNamed = label.isNamed
        }
        return Outline(
            signs: signs, chain: chains.number(for: chain[...]),
            outermostLabel: isInnermostNamed ? nil : stack.innermostFirst.last, kind: stack.kind,
            measured: stack.measured, isPaging: stack.isPaging)
    }

    private mutating func meet(label number: Int32, in table: BlameTable) -> LabelFacts {
        let label: Label = table.labels[number]
        let library = libraries.number(for: label.role == .library ? label.binary : "App")
        let facts = LabelFacts(signs: Self.signs(of: label), library: library, isNamed: label.function != nil)
        labels += repeatElement(nil, count: max(Int(number) + 1 - labels.count, 0))
        labels[Int(number)] = facts
        return facts
    }

    private static func match(_ outline: Outline, chain: [String], outermost: Label?) -> PatternMatch {
        let seen: Signs = outline.signs
        let isInKernel = chain.last == Pattern.kernel && outline.kind != .cpu
        if outline.isPaging, outline.measured == .blocked, !isInKernel {
            return PatternMatch(advice: Advice(.paging, evidence: .kernelFrames))
        }
        let isWaiting = outline.measured.map { $0 != .running && $0 != .starved } ?? isInKernel
        let fits: (Pattern, Pattern.Rule) -> Bool = { pattern, rule in
            // The outermost run loop waits whenever there is nothing to do.
            if pattern == .runLoopWait, chain.first != "App" { return false }
            if rule.activity == .computing, isWaiting { return false }
            if pattern == .lockWait, outline.measured == .blockedOnNetworkOrIPC { return false }
            if rule.activity == .waiting, outline.measured == .running { return false }
            return Self.suits(pattern, outline.kind)
        }
        let isCoding = seen.hasCodableName && Self.callsCoder(chain)
        for (bit, entry) in Self.patterns.enumerated() {
            let isNamed = seen.byFunction >> bit & 1 == 1 || isCoding && entry.pattern == .jsonParsing
            let isSeen =
                isNamed || seen.byLibrary >> bit & 1 == 1 || entry.rule.chains.contains { Self.has($0, in: chain) }
            guard isSeen, fits(entry.pattern, entry.rule) else { continue }
            return PatternMatch(
                advice: Advice(entry.pattern, evidence: isNamed ? .functionNames : .libraryNames),
                state: isInKernel ? Self.wait(in: chain, entry.rule) : .running)
        }
        var match = PatternMatch(advice: outline.measured.flatMap(Advice.init), state: isInKernel ? .blocked : .running)
        // Where the innermost function has a name and matches nothing, there is nothing left to guess.
        guard match.advice == nil, let outermost,
            let lookalike = Pattern.lookalikes.first(where: { Self.has($0.chain, in: chain) })
        else { return match }
        let possible = lookalike.patterns.filter { fits($0, $0.rule) }
        let ownName = outermost.role == .app ? outermost.title.lowercased() : nil
        let hinted = possible.filter { $0.rule.hints.contains { ownName?.containsBytes(of: $0) == true } }
        if hinted.count == 1 {
            match.advice = Advice(hinted[0], evidence: .libraryNames)
            match.advice?.isBackedByOwnName = true
        } else if possible.count == 1 {
            match.advice = Advice(possible[0], evidence: .libraryNames)
        } else {
            match.possibilities = possible
        }
        return match
    }

    /// Codable dictates some names, but so may anyone, so a decoder must be seen below them too.
    private static func callsCoder(_ chain: [String]) -> Bool {
        has(["App", "libswiftCore.dylib", "Foundation"], in: chain)
            || has(["App", "libswiftCore.so", "libFoundationEssentials.so"], in: chain)
    }

    /// Not `contains`: the standard library's search sets up tables for each call, which shows over a million stacks.
    private static func has(_ run: [String], in chain: [String]) -> Bool {
        chain.indices.contains { chain[$0] == run[0] && chain[$0...].starts(with: run) }
    }

    /// A database or a decoder can wait for a lock of its own, and the innermost frames show that.
    private static func wait(in chain: [String], _ rule: Pattern.Rule) -> ThreadState {
        let endsInLock: Bool = Pattern.lockWait.rule.chains.contains(Array(chain.suffix(2)))
        return endsInLock && rule.wait != .blockedOnNetworkOrIPC && rule.wait != .asleep ? .blockedOnLock : rule.wait
    }

    private static func suits(_ pattern: Pattern, _ kind: Kind) -> Bool {
        switch kind {
        case .diskWrite: pattern == .database || pattern == .fileIO
        // A thread that is using the CPU is not waiting.
        case .cpu: ![.lockWait, .sleep, .synchronousRequest, .runLoopWait, .captureSession].contains(pattern)
        default: true
        }
    }

    private static func signs(of label: Label) -> Signs {
        var signs = Signs()
        signs.hasCodableName =
            label.role != .library && ["init(from:)", "encode(to:)"].contains(where: label.title.hasSuffix)
        for (bit, entry) in patterns.enumerated() {
            // The team's own names prove nothing.
            let function: String? = label.role == .app ? nil : label.function
            if entry.rule.functions.contains(where: { function?.containsBytes(of: $0) ?? false }) {
                signs.byFunction |= 1 << bit
            }
            if label.role == .library, entry.rule.libraries.contains(label.binary) { signs.byLibrary |= 1 << bit }
        }
        return signs
    }
}
