import Foundation
import HangarAnalysis
import HangarFormats
import HangarModel

/// Something that a request takes by name: a flag on the command line, and a query item in a collector's address.
package struct Parameter: Hashable, Sendable {
    package let name: String
    /// What help calls its value; nil if it takes none.
    package var placeholder: String?
    package let help: String
    /// The values that a shell or a form offers for it.
    package var choices: [String] = []
    /// What an empty field of a form shows. A form offers a parameter with none only while it is in use.
    package var example: String?

    package static let label = Parameter(
        name: "label", placeholder: "KEY=VALUE", help: "Only reports with this label, such as screen=Cart.")
    package static let since = Parameter(
        name: "since", placeholder: "DATE",
        help: "Only from this date (2026-10-05), time (2026-10-05T14:00) or age (36h, 7d, 4w).", example: "30d")
    package static let until = Parameter(
        name: "until", placeholder: "DATE", help: "Only up to this; a date includes its day.", example: "2026-10-05")
    package static let mine = Parameter(
        name: "mine", placeholder: "GLOB",
        help: "Count binaries, packages or functions as your own, so that they can be blamed. Repeats.")
    package static let notMine = Parameter(
        name: "not-mine", placeholder: "GLOB",
        help: "Pass over binaries, modules or functions, such as 'Firebase*', and blame their callers. Repeats.")
    package static let budget = Parameter(
        name: "budget", placeholder: "LIMIT",
        help: "Exit with 1 above a limit, such as hangRate.p90=20 or launchTime.p50=800ms. Repeats.")
    package static let by = Parameter(
        name: "by", placeholder: "DIMENSION",
        help: "Slice it by \(ReportDimension.sliceable.map(\.name).joined(separator: ", ")) or label:KEY.",
        choices: ReportDimension.sliceable.map(\.name), example: "")

    package static let filters: [Parameter] =
        ReportDimension.all.compactMap { dimension in
            dimension.prompt.map {
                Parameter(
                    name: dimension.name, placeholder: $0.placeholder, help: $0.help, choices: $0.choices,
                    example: $0.example)
            }
        } + [.label, .since, .until]
    package static let ownership: [Parameter] = [.mine, .notMine]
}

extension Parameter {
    package init(named name: String, placeholder: String?, help: String) {
        self.init(name: name, placeholder: placeholder, help: help)
    }
}

/// What a user gave for some parameters.
package struct Parameters {
    /// What goes before a name in messages: `--` for flags, and nothing for query items.
    package let prefix: String
    private let now = Date()
    private let given: (_ name: String) -> [String]

    package init(prefix: String, values: @escaping (_ name: String) -> [String]) {
        self.prefix = prefix
        given = values
    }

    package subscript(name: String) -> [String] { given(name) }
    package subscript(parameter: Parameter) -> [String] { given(parameter.name) }

    package func filter() throws(RequestError) -> Filter {
        var filter = Filter()
        for dimension in ReportDimension.all {
            guard let prompt = dimension.prompt else { continue }
            filter[dimension] =
                prompt.choices.isEmpty ? given(dimension.name) : try choices(dimension.name, from: prompt.choices)
        }
        for text in self[.label] {
            guard let equals = text.firstIndex(of: "="), equals > text.startIndex else {
                throw mistake(Parameter.label.name, takes: "a key and a value, such as screen=Cart;", not: text)
            }
            filter[.label(String(text[..<equals]).asLabel)].append(String(text[equals...].dropFirst()).asLabel)
        }
        filter.since = try moment(Parameter.since.name)?.start
        filter.until = try moment(Parameter.until.name).map { $0.start + $0.length }
        if let since = filter.since, let until = filter.until, since >= until {
            throw RequestError(.mistake, "\(prefix)since is later than \(prefix)until.")
        }
        return filter
    }

    package var ownership: Ownership {
        Ownership(mine: self[.mine].map(Glob.init), notMine: self[.notMine].map(Glob.init))
    }

    func budgets() throws(RequestError) -> [Budget] {
        do { return try self[.budget].map(Budget.init) } catch { throw RequestError(.mistake, "\(error)") }
    }

    func slicing() throws(RequestError) -> ReportDimension? {
        guard let name = self[.by].last else { return nil }
        guard Set(self[.by]).count == 1 else {
            throw RequestError(.mistake, "\(prefix)by takes one dimension. Narrow the others with filters.")
        }
        guard let dimension = ReportDimension.named(name),
            dimension.labelKey != nil || ReportDimension.sliceable.contains(dimension)
        else {
            throw mistake(
                Parameter.by.name, takes: "one of \(Parameter.by.choices.joined(separator: ", ")) or label:KEY;",
                not: name)
        }
        return dimension
    }

    /// Values that must each be one of a fixed set, in any letter case, and may have commas between them.
    package func choices(_ name: String, from all: [String]) throws(RequestError) -> [String] {
        let words = given(name).flatMap { $0.split(separator: ",", omittingEmptySubsequences: false) }
        return try words.map { word throws(RequestError) in
            if let choice = all.first(where: { $0.lowercased() == word.lowercased() }) { return choice }
            throw mistake(name, takes: "one of \(all.joined(separator: ", ")),", not: String(word))
        }
    }

    /// A date, which lasts a day, or a time or an age, which last a second.
    package func moment(_ name: String) throws(RequestError) -> (start: Timestamp, length: Timestamp)? {
        guard let text = given(name).last else { return nil }
        if let age = Self.seconds(inAge: text) { return (Timestamp(now.timeIntervalSince1970) - age, 1) }
        guard let start = Timestamps.parse(text.utf8) else {
            throw mistake(
                name, takes: "a date with the year first, such as 2026-10-05, or an age, such as 7d;", not: text)
        }
        return (start, text.contains(":") ? 1 : Timestamp.secondsInDay)
    }

    /// The seconds in an age such as `36h`, `7d` or `4w`. Nil for any other text.
    package static func seconds(inAge text: String) -> Timestamp? {
        let units: [String: Timestamp] = ["h": 3600, "d": 86400, "w": 604_800]
        guard let unit = units[text.suffix(1).lowercased()], let count = UInt32(text.dropLast()) else { return nil }
        return Timestamp(count) * unit
    }

    func mistake(_ name: String, takes wanted: String, not text: String) -> RequestError {
        RequestError(.mistake, "\(prefix)\(name) takes \(wanted) not \"\(text)\".")
    }
}
