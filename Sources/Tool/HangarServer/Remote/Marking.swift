import HangarAnalysis
import HangarAnswers
import HangarRender

/// Takes a mark from a script, or from the buttons on a cause's page.
struct Marking {
    let runner: QueryRunner
    let accessControl: AccessControl
    let counters: Locked<Counters>

    /// The cause's id, if the path is the one for its state under this prefix.
    static func id(in path: String, under prefix: String) -> String? {
        guard path.hasPrefix(prefix), path.hasSuffix("/state"), path.count > prefix.count + "/state".count else {
            return nil
        }
        return String(path.dropFirst(prefix.count).dropLast("/state".count))
    }

    /// The body is a JSON object with `state`, and `in` and `note` as the command has them.
    func fromScript(_ request: HTTPRequest, id: String) throws -> Reception {
        try accessControl.require(.change, of: request)
        return .collecting { body in
            guard let fields = try? body.decoded(as: [String: String?].self).compactMapValues(\.self) else {
                throw Refusal(
                    400, #"send a JSON object of strings, such as {"state": "fixed", "in": "2.1.1", "note": "…"}"#)
            }
            if let name = fields.keys.sorted().first(where: { !["state", "in", "note"].contains($0) }) {
                throw Refusal(400, "\"\(name)\" is not one of this route's keys: state, in, note.")
            }
            return .json(try keep(fields, id: id).json)
        }
    }

    func fromPage(_ request: HTTPRequest, id: String) -> Reception {
        .collecting { body in
            let site = Site(view: .cause, id: id, items: [:])
            do {
                var fields = body.formFields
                try accessControl.requireOwnForm(request, key: fields["key"] ?? "")
                // The field keeps an earlier mark's release, whichever button is pressed.
                if fields["state"] != Mark.Intent.fixed.rawValue { fields["in"] = nil }
                guard fields["in"]?.trimmed != "" else {
                    throw Refusal(400, "go back, and name the release with the fix.")
                }
                _ = try keep(fields, id: id)
                return .redirect(to: site.address)
            } catch {
                let refusal = Refusal(error)
                return .page(site.notice("Nothing was changed", refusal.reason.sentenceCased), status: refusal.status)
            }
        }
    }

    private func keep(_ fields: [String: String], id: String) throws -> MarksAnswer {
        let given = Parameters(prefix: "") { name in [name == "id" ? id : fields[name]].compactMap(\.self) }
        let request = try MarkRequest(given, extent: .brief)
        let answer = try runner.run(with: Ownership()) { try $0.keep(request) }
        counters.with { $0.marks += 1 }
        return answer
    }
}
