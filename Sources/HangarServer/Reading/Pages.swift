import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender

/// The pages under `/`. What goes wrong is a page too, with the form still there to put it right.
struct Pages {
    let library: Library

    func response(to question: Question, isSignedIn: Bool) -> Response {
        var site: Site = Site(view: question.view, items: question.items)
        site.offersSignOut = isSignedIn
        do {
            site.history = try library.history()
            if question.view == .comparison, site.items["base"] == nil || site.items["candidate"] == nil {
                return chooseReleases(site)
            }
            return try question.answer(from: library) { answer in
                guard answer.inputs.read > 0 || question.view == .symbols else {
                    return .page(
                        site.notice(
                            "No reports yet",
                            "Apps send them to /v1/reports on this collector, and they show here at once."))
                }
                return .page(try answer.page(site))
            }
        } catch {
            let refusal: Refusal = Refusal(error)
            let title: String =
                refusal.status == 404
                ? "Nothing matches" : refusal.status < 500 ? "That cannot be shown" : "Try again shortly"
            var response: Response = .page(
                site.notice(title, refusal.reason.prefix(1).uppercased() + refusal.reason.dropFirst()),
                status: refusal.status)
            response.headers.merge(refusal.headers) { $1 }
            return response
        }
    }

    /// Goes to the fleet's newest two releases, at an address that will still mean those two next month.
    private func chooseReleases(_ given: Site) -> Response {
        var site = given
        let offered = site.releasesOnOffer.filter(\.isFleet)
        let newest = Array(offered.suffix(2))
        if site.items["base"] == nil, site.items["candidate"] == nil, newest.count == 2,
            Set(offered.map(\.app)).count == 1
        {
            site.items["base"] = [newest[0].name]
            site.items["candidate"] = [newest[1].name]
            return .redirect(to: site.address(of: .comparison))
        }
        return .page(
            site.notice(
                "Compare two releases",
                "Choose an app, the release to judge as the candidate, and the one to hold it against as the base."))
    }
}
