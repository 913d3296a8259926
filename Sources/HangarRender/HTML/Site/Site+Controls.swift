import HangarModel

extension Site {
    /// A menu is cut to this many. The address can name any.
    private static let menuLimit: Int = 500

    var controls: Markup? {
        guard hasControls else { return nil }
        let views: [(view: View, title: String)] = [
            (.report, "Report"), (.comparison, "Compare"), (.symbols, "Symbols"),
        ]
        let links: [Markup] = views.map {
            "<a href=\"\(text: address(of: $0))\"\(" aria-current=page", if: $0 == view)>\(text: $1)</a>"
        }
        let signOut: Markup = "<form method=\"post\" action=\"/sign-out\"><button>Sign out</button></form>"
        let cleared: String = Site(view: view, items: items.filter { ["base", "candidate"].contains($0.key) }).address(
            of: view)
        let clear: Markup = "<a href=\"\(text: cleared)\">Clear</a>"
        return """
            <nav class="views" aria-label="Views">\(links)\(signOut, if: offersSignOut)</nav>
            <form class="filters" aria-label="Filters">\(view.parameters.flatMap(fields))\
            <p><button>Apply</button>\(clear, if: cleared != address(of: view))</p></form>

            """
    }

    /// One for each value that the address gives. The rarer ones appear only then.
    private func fields(named name: String) -> [Markup] {
        let given: [String] = items[name, default: []]
        let isRare: Bool = ["channel", "kind", "source", "mine", "not-mine", "budget", "tolerance"].contains(name)
        let hints: [String: String] = ["device": "iPhone15,2", "os": "18.5", "since": "30d", "until": "2026-10-05"]
        return (given.isEmpty && !isRare ? [""] : given).map { value in
            let hint: String = hints[name].map { "e.g. \($0)" } ?? ""
            let box: Markup = """
                <input name="\(text: name)" value="\(text: value)" placeholder="\(text: hint)" autocapitalize="off">
                """
            let control: Markup = choices(for: name).map { menu(name, $0, chosen: value) } ?? box
            return "<label>\(text: name == "os" ? "OS" : name.sentenceCased)\(control)</label>"
        }
    }

    private func choices(for name: String) -> [String]? {
        if name == "app" { return Set(ReleaseOrder(history).oldestFirst.compactMap(\.app)).sorted() }
        guard ["release", "base", "candidate"].contains(name) else { return nil }
        // The menu is read from its end, and there the fleet's releases come first.
        let all = releasesOnOffer
        let offered = all.filter { !$0.isFleet } + all.filter(\.isFleet)
        let builds: [String?: [Release]] = Dictionary(grouping: offered, by: \.version)
        var seen: Set<String> = []
        // A version with several builds is on offer as a whole too.
        return offered.reversed().flatMap {
            (Set(builds[$0.version, default: []].map(\.build)).count > 1 ? [$0.version ?? ""] : []) + [$0.name]
        }
        .filter { seen.insert($0).inserted }
    }

    private func menu(_ name: String, _ choices: [String], chosen: String) -> Markup {
        let shown: [String] = [""] + choices.prefix(Self.menuLimit)
        let blank: String = ["base", "candidate"].contains(name) ? "Choose" : "All"
        let options: [Markup] = (shown + (shown.contains(chosen) ? [] : [chosen])).map {
            "<option value=\"\(text: $0)\"\(" selected", if: $0 == chosen)>\(text: $0.isEmpty ? blank : $0)</option>"
        }
        return "<select name=\"\(text: name)\">\(options)</select>"
    }
}
