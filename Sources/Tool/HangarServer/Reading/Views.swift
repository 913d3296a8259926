import Foundation
import HangarAnswers
import HangarModel
import HangarRender

/// Answers the addresses of `View.all`, as JSON or as pages.
struct Views {
    let runner: QueryRunner
    let status: StatusCache
    let publicURL: String?
    let needsToken: Bool

    func json(_ site: Site) throws -> Response {
        try answer(site, extent: .brief) { .json($0.json) }
    }

    /// What goes wrong is a page too, with the form still there to put it right.
    func page(_ given: Site, origin: String) -> Response {
        var site = given
        do {
            let hasReports = try runner.offerChoices(on: &site)
            guard hasReports || site.view == .symbols || Job.Subject(site.view).allowsEmptyStore else {
                return .page(site.welcome(origin: publicURL ?? origin, needsToken: needsToken))
            }
            if !site.view.takesIDInPath, site.view.operands.contains(where: { site.items[$0] == nil }) {
                return chooseReleases(site)
            }
            return try answer(site, extent: .page) { answer in
                .page(HTMLPage(site: site).text(answer.document(for: Audience(.page, isOnCollector: true))))
            }
        } catch {
            let refusal = Refusal(error)
            let title =
                switch refusal.status {
                case 404: "Nothing matches"
                case ..<500: "That cannot be shown"
                default: "Try again shortly"
                }
            var response = Response.page(site.notice(title, refusal.reason.sentenceCased), status: refusal.status)
            response.headers.merge(refusal.headers) { $1 }
            return response
        }
    }

    /// The collector's own figures matter most when the store is down, so they do not depend on it.
    func metrics(items: [String: [String]], counters: Counters) throws -> Response {
        let given = try Self.parameters(items, among: ReleasesRequest.parameters.map(\.name))
        let request = try ReleasesRequest(given, extent: .brief)
        let releases = try? runner.run(with: given.ownership, isOfRatesOnly: true) {
            try $0.answer(request).summary.releases
        }
        var page = counters.exposition
        page.add("store_readable", .gauge, "Whether the releases' figures could be read.", releases == nil ? 0 : 1)
        if let releases { page.add(releases: releases) }
        if releases != nil, let findings = status.recent() { page.add(findings: findings) }
        return Response(headers: ["Content-Type": "text/plain; version=0.0.4; charset=utf-8"], body: page.text)
    }

    /// `show` is inside the query's turn, since a page takes memory too.
    private func answer(_ site: Site, extent: Extent, show: (any Presentable) -> Response) throws -> Response {
        let operand = site.view.operands.first.flatMap { name in site.id.map { [name: [$0]] } } ?? [:]
        let given = try Self.parameters(site.items, among: site.view.itemNames, adding: operand)
        let run = try site.view.read(given, extent)
        return try runner.run(with: given.ownership) { query in
            let answer = try run(query)
            if let report = answer as? ReportAnswer, report.budgets.contains(where: { $0.release == nil }) {
                throw Refusal(404, "no real release passes the filters, so no budget can be checked.")
            }
            return show(answer)
        }
    }

    private static func parameters(
        _ items: [String: [String]], among names: [String], adding more: [String: [String]] = [:]
    ) throws -> Parameters {
        // A misspelt filter would otherwise give the answer for everything.
        if let name = items.keys.sorted().first(where: { !names.contains($0) }) {
            throw Refusal(400, "\"\(name)\" is not one of this address's items: \(names.joined(separator: ", ")).")
        }
        return Parameters(prefix: "") { more[$0] ?? items[$0] ?? [] }
    }

    /// Goes to the fleet's newest two releases, at an address that will still mean those two next month.
    private func chooseReleases(_ given: Site) -> Response {
        var site = given
        let offered = site.releasesOnOffer.filter(\.isFleet)
        let newest = offered.suffix(2)
        guard site.view.operands.allSatisfy({ site.items[$0] == nil }), newest.count == 2,
            Set(offered.map(\.app)).count == 1
        else {
            return .page(
                site.notice(
                    "Compare two releases",
                    "Choose an app, the release to judge as the candidate, and the one to hold it against as the base.")
            )
        }
        for (name, release) in zip(site.view.operands, newest) { site.items[name] = [release.name] }
        return .redirect(to: site.address)
    }
}

extension HTTPRequest {
    /// Its query items, where a plus that was not encoded has come as a space: that of `2.1.0+210`, or of a time zone.
    var itemsWithPlusses: [String: [String]] {
        var mended = items
        for name in [ReportDimension.release.name] + ComparisonRequest.operands {
            mended[name] = items[name]?.map { text in
                guard !text.contains("+"), let space = text.lastIndex(of: " ") else { return text }
                return text.replacingCharacters(in: space...space, with: "+")
            }
        }
        for name in [Parameter.since.name, Parameter.until.name] {
            mended[name] = items[name]?.map {
                $0.replacing(/(:\d\d(?:\.\d+)?) (\d\d(?::?\d\d)?)$/) { "\($0.1)+\($0.2)" }
            }
        }
        return mended
    }
}
