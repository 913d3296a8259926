import HangarAnalysis
import HangarModel

extension Summary {
    /// The paragraphs that a report leads with. Test builds get one only where their app has no others, and simulated
    /// data only where there is nothing real. `owners` are in their listing order.
    func answer(for owners: [Release], inputs: Inputs) -> [String] {
        guard let first = owners.first else {
            return [inputs.filtered > 0 ? "No report matches the filters." : "The payloads are empty."]
        }
        var apps: Set<String?> = []
        let leading = owners.filter { $0.isSimulated == first.isSimulated && apps.insert($0.app).inserted }
        let wantsNames = missingSymbols.first?.value ?? 0 > 0
        return leading.map(answer)
            + (wantsNames ? ["Some causes have no name yet: see \"Missing symbols\" below."] : [])
    }

    private func answer(for owner: Release) -> String {
        let own = releases.filter { $0.release.owner == owner }
        let groups = groups.filter { $0.group.owner == owner }
        var sentences = Self.hangRate(in: own)
        if sentences.isEmpty {
            let mixesSources = Set(groups.map(\.group.source)).count > 1
            let each = groups.map { $0.group.counted($0.events) + (mixesSources ? $0.group.sourceNote : "") }
            let counts = groups.isEmpty ? "no diagnostics" : Format.list(each, limit: 9)
            sentences.append("\(owner.appTitle): \(counts).")
            sentences +=
                own.contains { $0.source == .sentry }
                ? sessionRates(of: own) : ["No metric payload gives its hang rate."]
        }
        if let riser = Self.riser(in: groups) {
            sentences.append(riser)
        } else if let group = groups.first(where: { !$0.causes.isEmpty && $0.weight > 0 }), let top = group.causes.first
        {
            sentences.append(
                "\(own.count > 1 ? "Over all releases, the" : "The") top cause of \(group.group.kind.plural) is "
                    + "\(top.label.title)\(top.placeNote), with \(Format.percent(top.share)) of \(group.group.whole).")
        }
        if let growth = groups.first(where: { $0.group.kind == .growth }) {
            sentences.append("Its memory grew steadily, by \(Format.count(growth.events, "report")).")
        }
        return sentences.joined(separator: " ")
    }

    /// The newest rates of an app whose use is known only from Sentry's sessions.
    private func sessionRates(of own: [ReleaseSummary]) -> [String] {
        let rated = own.filter { $0.source == .sentry }.representative.suffix(2)
        guard let newest = rated.last else { return [] }
        func figure(_ unit: String, _ value: (ReleaseSummary) -> Double?) -> String? {
            let before = rated.dropLast().last.flatMap { entry in
                value(entry).map { " (\(Format.number($0)) in \(entry.release.name))" }
            }
            return value(newest).map { "\(Format.number($0)) \(unit)\(before ?? "")" }
        }
        let hangs = sessionHangs
        let figures = [
            figure("s of reported hangs") { entry in hangs.first { $0.release == entry.release }?.secondsPerHour },
            figure("crashes") { $0.rate(of: .exits(.crash)) },
        ].compactMap(\.self)
        let rates = figures.isEmpty ? [] : ["For each hour of use, \(newest.release.name) has \(Format.list(figures))."]
        return rates + ["There are no MetricKit metrics, so its use is the length of Sentry's sessions."]
    }

    /// The cause whose share rose most in the newest release, where it rose by a fifth of its kind or more.
    private static func riser(in groups: [GroupSummary]) -> String? {
        let causes = groups.filter { [.hang, .crash].contains($0.group.kind) }.flatMap(\.causes)
        let gain: (Cause) -> Double = {
            $0.recent.count == 2 && $0.label.unnamedIn == nil ? $0.recent[1].share - $0.recent[0].share : 0
        }
        guard let top = causes.max(by: { gain($0) < gain($1) }), gain(top) >= 0.2 else { return nil }
        return
            "\(top.label.title)\(top.placeNote) went from \(Format.percent(top.recent[0].share)) to \(Format.percent(top.recent[1].share)) "
            + "of \(top.group.whole) in \(top.recent[1].release.name)."
    }

    /// The newest hang rate, and what is known of the releases that are newer still. Empty where none has a hang rate.
    private static func hangRate(in releases: [ReleaseSummary]) -> [String] {
        let rated = releases.filter { $0.metrics[.hangRate] != nil }.representative
        guard let newest = rated.last else { return [] }
        let rate: (ReleaseSummary) -> String = { Format.number($0.metrics[.hangRate]?.mean ?? 0) }
        let before = rated.dropLast().last.map { ", against \(rate($0)) s in \($0.release.name)" } ?? ""
        let isThin = newest.payloads < ReleaseSummary.fewPayloads
        let basis = isThin ? ", going by only \(Format.count(newest.payloads, "payload"))" : ""
        var sentences = ["\(newest.release.title) hangs for \(rate(newest)) s per hour of use\(before)\(basis)."]
        if let crashes = newest.rate(of: .exits(.crash)) {
            let earlier = rated.dropLast().last?.rate(of: .exits(.crash)).map { ", against \(Format.number($0))" } ?? ""
            if crashes > 0 || !earlier.isEmpty {
                sentences.append("Its crash rate is \(Format.number(crashes)) per hour\(earlier).")
            }
        }
        if let watched = newest.metrics[.watchedExecutors]?.p90, watched > 1 {
            sentences.append(
                "That is the time in which any of the \(Format.count(Int(min(watched, 1e9).rounded()))) loops, queues, actors and pools that the "
                    + "monitor watched was hung.")
        }
        sentences += rated.suffix(2).flatMap { $0.caveatSentences() }

        let newer = releases.drop { $0.release != newest.release }.dropFirst()
        let thin = newer.filter { $0.metrics[.hangRate] != nil }.map(\.release.name)
        if !thin.isEmpty { sentences.append("There are too few payloads yet from \(Format.list(thin, limit: 2)).") }
        for entry in newer.filter({ !$0.events.isEmpty }).suffix(2) {
            let counts = entry.events.sorted { $0.key < $1.key }.map { $0.key.counted($0.value) }
            let lack = entry.hasMetrics ? "" : ", and no metric payload yet"
            sentences.append("The newer \(entry.release.name) has sent \(Format.list(counts))\(lack).")
        }
        return sentences
    }
}
