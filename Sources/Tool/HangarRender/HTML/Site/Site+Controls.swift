import HangarAnalysis
import HangarAnswers
import HangarModel

extension Site {
    /// A menu is cut to this many. The address can name any.
    private static let menuLimit: Int = 500
    private static let sliceLimit: Int = 60

    /// The items that go with the reader from one view to the next.
    private static let lasting = Set((Parameter.filters + Parameter.ownership + [.by, .budget]).map(\.name))

    var controls: Markup? {
        guard hasControls else { return nil }
        let links: [Markup] = View.all.compactMap { other in
            other.title.map {
                "<a href=\"\(text: Site(view: other, items: items.filter { Self.lasting.contains($0.key) }).address)\"\(" aria-current=page", if: other == view)>\(text: $0)</a>"
            }
        }
        let signOut: Markup = "<form method=\"post\" action=\"/sign-out\"><button>Sign out</button></form>"
        let cleared = Site(view: view, id: id, items: items.filter { view.operands.contains($0.key) }).address
        // The app comes first, since it decides which releases there are.
        let names =
            view.itemNames.filter { $0 == ReportDimension.app.name }
            + view.itemNames.filter { $0 != ReportDimension.app.name }
        let clear: Markup = "<a href=\"\(text: cleared)\">Clear</a>"
        let form: Markup = """
            <form class="filters" aria-label="Filters">\(names.flatMap(fields))\
            <p><button>Apply</button>\(clear, if: cleared != address)</p></form>\(sliceBar)
            """
        return """
            <nav class="views" aria-label="Views">\(links)\(signOut, if: offersSignOut)</nav>
            \(form, if: hasFilters && view != .event)

            """
    }

    /// Each value is a link to this page for that value alone. A view that can set the values side by side offers that too.
    private var sliceBar: Markup? {
        guard !slices.isEmpty else { return nil }
        let menus: [Markup] = slices.map { dimension, values in
            let name = dimension.labelKey == nil ? dimension.name : Parameter.label.name
            let others = items[name, default: []].filter { item in
                dimension.labelKey.map { !item.hasPrefix("\($0)=") } ?? false
            }
            let links: [Markup] = values.prefix(Self.sliceLimit).map { value in
                let item = dimension.labelKey.map { "\($0)=\(value)" } ?? value
                let isChosen = items[name, default: []].contains(item)
                let link = Page.Link(title: "", view: view, id: id, items: [name: others + (isChosen ? [] : [item])])
                let title = SliceValue.text(value).title(in: dimension)
                return "<a href=\"\(text: address(of: link))\"\(" aria-current=true", if: isChosen)>\(text: title)</a>"
            }
            let takesBy = view.itemNames.contains(Parameter.by.name)
            let all = Page.Link(
                title: "", view: takesBy ? view : .report, id: takesBy ? id : nil,
                items: [Parameter.by.name: [dimension.name]])
            return """
                <details name="slices"><summary>\(text: dimension.title)</summary>\
                <p><a href="\(text: address(of: all))"><b>Side by side</b></a>\(links)</p></details>
                """
        }
        return "<nav class=\"slices\" aria-label=\"Slices\"><span>Slice by</span>\(menus)</nav>"
    }

    /// One for each value that the address gives. The rarer ones appear only then.
    private func fields(named name: String) -> [Markup] {
        let given = items[name, default: []]
        let parameter = view.parameters.first { $0.name == name }
        let isRare = parameter != nil && parameter?.example == nil
        return (given.isEmpty && !isRare ? [""] : given).map { value in
            let hint = parameter?.example.flatMap { $0.isEmpty ? nil : "e.g. \($0)" } ?? ""
            let box: Markup = """
                <input name="\(text: name)" value="\(text: value)" placeholder="\(text: hint)" autocapitalize="off">
                """
            let choices = releaseChoices(for: name) ?? parameter.flatMap { $0.choices.isEmpty ? nil : $0.choices }
            let control: Markup = choices.map { menu(name, $0, chosen: value) } ?? box
            return "<label>\(text: ReportDimension.named(name)?.title ?? name.sentenceCased)\(control)</label>"
        }
    }

    private func releaseChoices(for name: String) -> [String]? {
        if name == "app" { return Set(ReleaseOrder(history).oldestFirst.compactMap(\.app)).sorted() }
        guard (view.operands + [ReportDimension.release.name]).contains(name) else { return nil }
        // The menu is read from its end, and there the fleet's releases come first.
        let all = releasesOnOffer
        let offered = all.filter { !$0.isFleet } + all.filter(\.isFleet)
        let builds = Dictionary(grouping: offered, by: \.version)
        var seen: Set<String> = []
        // A version with several builds is on offer as a whole too.
        return offered.reversed().flatMap {
            (Set(builds[$0.version, default: []].map(\.build)).count > 1 ? [$0.version ?? ""] : []) + [$0.name]
        }
        .filter { seen.insert($0).inserted }
    }

    private func menu(_ name: String, _ choices: [String], chosen: String) -> Markup {
        let shown = [""] + choices.prefix(Self.menuLimit)
        let blank: String =
            if view.operands.contains(name) {
                "Choose"
            } else if name == Parameter.by.name {
                "Nothing"
            } else {
                "All"
            }
        let options: [Markup] = (shown + (shown.contains(chosen) ? [] : [chosen])).map {
            "<option value=\"\(text: $0)\"\(" selected", if: $0 == chosen)>\(text: $0.isEmpty ? blank : $0)</option>"
        }
        return "<select name=\"\(text: name)\">\(options)</select>"
    }
}
