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
    private typealias Match = PatternMatch

    /// All that a match depends on.
    struct Stack: Hashable {
        /// Labels, out to the blamed one.
        let innermostFirst: [Int32]
        let kind: Kind
        let measured: ThreadState?
        let isPaging: Bool
    }

    /// The patterns that one label points to, as bits.
    private struct Signs {
        var byFunction: UInt32 = 0
        var byLibrary: UInt32 = 0
    }

    private static let patterns: [(pattern: Pattern, rule: Pattern.Rule)] = Pattern.allCases.map { ($0, $0.rule) }

    private var signs: [Int32: Signs] = [:]
    private var matches: [Stack: Match] = [:]

    mutating func match(_ stack: Stack, in table: BlameTable) -> PatternMatch {
        if let known = matches[stack] { return known }
        if matches.count > 50_000 { matches = [:] }
        let match = match(stack, labels: stack.innermostFirst.map { table.labels[$0] })
        matches[stack] = match
        return match
    }

    private mutating func match(_ key: Stack, labels: [Label]) -> Match {
        var seen = Signs()
        for (number, label) in zip(key.innermostFirst, labels) {
            let found = signs[number] ?? Self.signs(of: label)
            signs[number] = found
            seen = Signs(byFunction: seen.byFunction | found.byFunction, byLibrary: seen.byLibrary | found.byLibrary)
        }
        var chain: [String] = []
        for label in labels.reversed() {
            let name = label.role == .library ? label.binary : "App"
            if chain.last != name { chain.append(name) }
        }
        let isInKernel = chain.last == Pattern.kernel && key.kind != .cpu
        if key.isPaging, key.measured == .blocked, !isInKernel {
            return Match(advice: Advice(.paging, evidence: .kernelFrames))
        }
        let isWaiting = key.measured.map { $0 != .running && $0 != .starved } ?? isInKernel
        let fits: (Pattern, Pattern.Rule) -> Bool = { pattern, rule in
            // The outermost run loop waits whenever there is nothing to do.
            if pattern == .runLoopWait, chain.first != "App" { return false }
            if rule.activity == .computing, isWaiting { return false }
            if pattern == .lockWait, key.measured == .blockedOnNetworkOrIPC { return false }
            if rule.activity == .waiting, key.measured == .running { return false }
            return Self.suits(pattern, key.kind)
        }
        let isCoding = Self.isCoding(labels, chain: chain)
        for (bit, entry) in Self.patterns.enumerated() {
            let isNamed = seen.byFunction >> bit & 1 == 1 || isCoding && entry.pattern == .jsonParsing
            let isSeen =
                isNamed || seen.byLibrary >> bit & 1 == 1 || entry.rule.chains.contains { Self.has($0, in: chain) }
            guard isSeen, fits(entry.pattern, entry.rule) else { continue }
            return Match(
                advice: Advice(entry.pattern, evidence: isNamed ? .functionNames : .libraryNames),
                state: isInKernel ? Self.wait(in: chain, entry.rule) : .running)
        }
        var match = Match(advice: key.measured.flatMap(Advice.init), state: isInKernel ? .blocked : .running)
        // Where the innermost function has a name and matches nothing, there is nothing left to guess.
        guard match.advice == nil, labels.first?.function == nil,
            let lookalike = Pattern.lookalikes.first(where: { Self.has($0.chain, in: chain) })
        else { return match }
        let possible = lookalike.patterns.filter { fits($0, $0.rule) }
        let ownName = labels.last?.role == .app ? labels.last?.title.lowercased() : nil
        let hinted = possible.filter { $0.rule.hints.contains { ownName?.holds($0) == true } }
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

    /// Codable dictates these names, but so may anyone, so a decoder must be seen below them too.
    private static func isCoding(_ labels: [Label], chain: [String]) -> Bool {
        let callsCoder =
            has(["App", "libswiftCore.dylib", "Foundation"], in: chain)
            || has(["App", "libswiftCore.so", "libFoundationEssentials.so"], in: chain)
        return callsCoder
            && labels.contains {
                $0.role != .library && ["init(from:)", "encode(to:)"].contains(where: $0.title.hasSuffix)
            }
    }

    /// The standard library's search sets up tables for each call, which shows over a million stacks.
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
        for (bit, entry) in patterns.enumerated() {
            // The team's own names prove nothing.
            let function: String? = label.role == .app ? nil : label.function
            if entry.rule.functions.contains(where: { function?.holds($0) ?? false }) {
                signs.byFunction |= 1 << bit
            }
            if label.role == .library, entry.rule.libraries.contains(label.binary) { signs.byLibrary |= 1 << bit }
        }
        return signs
    }
}
