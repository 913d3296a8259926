import Foundation
import HangarAnalysis
import HangarFormats
import HangarModel

/// What a user asked for by name: a command's flags, or the query items of an address.
package struct Parameters {
    package struct Mistake: Error, CustomStringConvertible {
        package let description: String
    }

    private let prefix: String
    private let values: (_ name: String) -> [String]

    /// `prefix` goes before a name in messages.
    package init(prefix: String, values: @escaping (_ name: String) -> [String]) {
        self.prefix = prefix
        self.values = values
    }

    package func filter(now: Date) throws -> Filter {
        var filter: Filter = Filter()
        filter.apps = values("app").map(Glob.init)
        filter.releases = values("release").map(Glob.init)
        filter.channels = try choices("channel", from: Channel.allCases)
        filter.devices = values("device").map(Glob.init)
        filter.systems = values("os").map(OSVersion.init)
        filter.kinds = try choices("kind", from: Kind.allCases)
        filter.sources = try choices("source", from: Source.allCases)
        filter.since = try moment("since", now: now)?.start
        filter.until = try moment("until", now: now).map { $0.start + $0.length }
        if let since = filter.since, let until = filter.until, since >= until {
            throw Mistake(description: "\(prefix)since is later than \(prefix)until.")
        }
        return filter
    }

    package var ownership: Ownership {
        Ownership(mine: values("mine").map(Glob.init), notMine: values("not-mine").map(Glob.init))
    }

    /// Values that must each be one of a fixed set, in any letter case.
    package func choices<Choice: RawRepresentable<String>>(_ name: String, from all: [Choice]) throws -> [Choice] {
        try values(name).flatMap { $0.split(separator: ",", omittingEmptySubsequences: false) }.map { word in
            if let choice = all.first(where: { $0.rawValue.lowercased() == word.lowercased() }) { return choice }
            throw mistake(name, takes: "one of \(all.map(\.rawValue).joined(separator: ", ")),", not: String(word))
        }
    }

    /// A date, which lasts a day, or a time or an age, which last a second.
    package func moment(_ name: String, now: Date) throws -> (start: Timestamp, length: Timestamp)? {
        guard let text = values(name).last else { return nil }
        if let age = Self.seconds(inAge: text) { return (Timestamp(now.timeIntervalSince1970) - age, 1) }
        guard let start = Timestamps.parse(text.utf8) else {
            throw mistake(
                name, takes: "a date with the year first, such as 2026-10-05, or an age, such as 7d;", not: text)
        }
        return (start, text.contains(":") ? 1 : 86400)
    }

    /// Of `36h`, `7d` or `4w`.
    package static func seconds(inAge text: String) -> Timestamp? {
        let units: [String: Timestamp] = ["h": 3600, "d": 86400, "w": 604_800]
        guard let unit = units[text.suffix(1).lowercased()], let count = UInt32(text.dropLast()) else { return nil }
        return Timestamp(count) * unit
    }

    /// `10%` or `0.1`. A bare 10 could mean either tenfold or a tenth.
    package func tolerance() throws -> Double {
        guard let text = values("tolerance").last else { return 0.1 }
        let number: Double? = Double(text.filter { $0 != "%" && $0 != " " }.replacing(",", with: "."))
        guard let fraction = number.map({ text.hasSuffix("%") ? $0 / 100 : $0 }), (0..<1).contains(fraction) else {
            throw mistake(
                "tolerance", takes: "a percentage under 100, such as 10%, or a fraction, such as 0.1;", not: text)
        }
        return fraction
    }

    private func mistake(_ name: String, takes wanted: String, not text: String) -> Mistake {
        Mistake(description: "\(prefix)\(name) takes \(wanted) not \"\(text)\".")
    }
}

/// A cause's id, or enough of its start.
package struct CauseChoice {
    package let digits: String

    package init?(_ text: String) {
        guard (6...16).contains(text.count), text.allSatisfy(\.isHexDigit) else { return nil }
        digits = text.lowercased()
    }

    /// Empty if the fold has no such cause. Throws if the digits start several ids.
    package func details(in fold: Fold) throws -> [CauseDetail] {
        let details: [CauseDetail] = fold.details(idPrefix: digits)
        let ids: [String] = Set(details.map(\.cause.id)).sorted()
        guard ids.count < 2 else {
            throw Parameters.Mistake(description: "\(digits) starts several ids: \(ids.joined(separator: ", ")).")
        }
        return details
    }
}
