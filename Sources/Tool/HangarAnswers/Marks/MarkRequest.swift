import Foundation
import HangarAnalysis
import HangarModel
import HangarPipeline

/// Says of a cause that it is fixed in a release, ignored, or open again. Its answer has the mark, and `Query.keep` stores it.
package struct MarkRequest: Request {
    package static let operands: [String] = ["id", "state"]
    package static let parameters: [Parameter] = [release, note]

    private static let release = Parameter(
        name: "in", placeholder: "RELEASE", help: "The release with the fix: 2.1.1, 2.1.1+211 or latest.")
    private static let note = Parameter(name: "note", placeholder: "TEXT", help: "Why, or a ticket's number.")
    private static let longestNote: Int = 2000

    private let id: CauseID
    private let intent: Mark.Intent
    private let release: String?
    private let note: String?
    private let time: Timestamp

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        let trimmed: (String?) -> String? = {
            $0.map { $0.trimmingCharacters(in: .whitespacesAndNewlines) }.flatMap { $0.isEmpty ? nil : $0 }
        }
        id = try CauseID(given["id"].last ?? "", prefix: given.prefix)
        guard let intent = given["state"].last.flatMap({ Mark.Intent(rawValue: $0.lowercased()) }) else {
            throw RequestError(.mistake, "say what the cause is: fixed, ignored or open.")
        }
        self.intent = intent
        release = trimmed(given[Self.release].last)
        note = trimmed(given[Self.note].last)
        time = Timestamp(Date().timeIntervalSince1970)
        guard (intent == .fixed) == (release != nil) else {
            let flag = given.prefix + Self.release.name
            throw RequestError(
                .mistake,
                intent == .fixed ? "name the release with the fix, with \(flag)." : "\(flag) is for a fix only.")
        }
        guard release?.count ?? 0 <= 200, release?.contains(where: "*?".contains) != true else {
            throw given.mistake(
                Self.release.name, takes: "one release, such as 2.1.1;", not: String(release?.prefix(40) ?? ""))
        }
        guard note?.count ?? 0 <= Self.longestNote else {
            throw RequestError(.mistake, "a note has \(Self.longestNote) characters at most.")
        }
    }

    package func answer(from source: any ReportSource) throws -> MarksAnswer {
        let fleet = try MarkReader(source, until: nil).fleet()
        let marked = fleet.fold.table.current(source.annotations.marks).filter {
            id.starts($0.key) || id.starts($0.value.id)
        }
        let cause: (id: String, function: String)
        if marked.count == 1, let (known, mark) = marked.first {
            cause = (known, fleet.histories(ofCause: known).first?.detail?.cause.label.title ?? mark.function)
        } else {
            let found = try id.details(in: fleet.fold)[0].cause
            cause = (found.id, found.label.title)
        }
        let releases = fleet.histories(ofCause: cause.id).first?.releases ?? []
        var name = release
        if let alias = release.flatMap(ReleaseAlias.init(named:)) {
            name = releases.dropLast(alias == .previous ? 1 : 0).last?.name
            guard name != nil else { throw RequestError(.notFound, "there is no \(alias.rawValue) release yet.") }
        }
        let earlier = marked[cause.id]
        var markedAt = time
        // Alerts know a mark by its time, so the same fix with another note keeps that, and is not announced again.
        if let earlier, intent == .fixed, earlier.release == name { markedAt = earlier.time }
        let mark = fleet.completing(
            Mark(id: cause.id, function: cause.function, intent: intent, release: name, note: note, time: markedAt),
            after: earlier)
        return MarksAnswer(standings: [fleet.standing(of: mark, id: mark.id)], isOfOne: true, inputs: Inputs())
    }
}

/// Every cause that has a mark.
package struct MarksRequest: Request {
    package static let parameters: [Parameter] = [.until]

    private let until: Timestamp?

    package init(_ given: Parameters, extent: Extent) throws(RequestError) { until = try given.filter().until }

    package func answer(from source: any ReportSource) throws -> MarksAnswer {
        let standings = try MarkReader(source, until: until).standings().filter {
            $0.state != .open || $0.mark.note != nil
        }
        return MarksAnswer(
            standings: standings, isOfOne: false, inputs: try source.aggregate(Filter(), groupBy: Groupings()).inputs)
    }
}

package struct MarksAnswer: Answer {
    /// The newest mark first.
    package let standings: [Standing]
    /// Whether it is of the mark that has just been made.
    package let isOfOne: Bool
    package var inputs: Inputs
}

extension Query {
    package func keep(_ request: MarkRequest) throws -> MarksAnswer {
        let answer = try answer(request)
        for standing in answer.standings { try store?.keep(standing.mark) }
        return answer
    }
}
