import HangarAnalysis
import HangarModel

extension TraceChart {
    static let script: String = [
        PackageResources.trace_data_js, PackageResources.trace_lanes_js, PackageResources.trace_paint_js,
        PackageResources.trace_timeline_js, PackageResources.trace_input_js, PackageResources.trace_flame_js,
        PackageResources.trace_selection_js, PackageResources.trace_graph_js, PackageResources.trace_views_js,
        PackageResources.trace_tools_js, PackageResources.trace_page_js,
    ].map { String(decoding: $0, as: UTF8.self) }.joined()

    /// It carries its own styles and script, which no other page needs.
    func markup(of trace: TraceSummary) -> Markup {
        let thinned: Markup = """
            <p class="caution">This recording is too large for one page, and was thinned. \
            <a href="#left-out">See what was left out.</a></p>
            """
        return """
            <style>\(trusted: String(decoding: PackageResources.trace_css, as: UTF8.self))</style>
            <script type="application/json" id="trace-data">\(json: json(of: trace.recording))</script>
            <script>\(trusted: Self.script)</script>
            \(thinned, if: threadsLeftOut > 0 || lanes.contains { $0.rows.count < $0.total })\
            <noscript><p>The timeline needs JavaScript.</p></noscript>
            <div class="timeline"></div><div class="selection"></div>
            """
    }

    func cuts(of trace: TraceSummary) -> [String] {
        let thinned = lanes.filter { $0.rows.count < $0.total }.map { lane in
            let what =
                "\(Format.count(lane.total)) \(lane.kind.rawValue) of \(trace.recording.heading(of: lane.thread))"
            return lane.kind == .samples || lane.kind == .writes
                ? "Of \(what), the timeline has \(Format.count(lane.rows.count)), spread evenly."
                : "Of \(what), the timeline has the longest \(Format.count(lane.rows.count))."
        }
        let rest: [(count: Int, noun: String, lack: String)] = [
            (threadsLeftOut, "quieter thread", "timeline"),
            (trace.views.count - graphs.count, "cheaper view", "list of views"),
        ]
        let cuts =
            thinned + rest.filter { $0.count > 0 }.map { "The \($0.lack) lacks \(Format.count($0.count, $0.noun))." }
        return cuts.isEmpty ? [] : cuts + ["The answer, findings, graphs and totals count everything."]
    }
}

extension Recording {
    func heading(of number: Int32) -> String {
        guard number >= 0 else { return "Unknown thread" }
        let thread = threads[Int(number)]
        return thread.title
            + (processes.values.count > 1 ? name(ofProcess: thread.process).map { " of \($0)" } ?? "" : "")
    }

    /// What a lane says where it has no rows.
    func absence(of kind: TraceChart.Kind) -> String {
        guard let table = table(of: kind.part) else {
            guard isOwn || isExported else { return "Unknown: this was not recorded" }
            let calls: [TraceChart.Kind: String] = [
                .hangs: "watch", .hitches: "beginAnimation", .signposts: "beginInterval",
            ]
            return isOwn
                ? "Unknown: nothing was recorded through \(calls[kind] ?? "traceUpdate")"
                : "Unknown: no \(kind.part.schemas[0]) table was given"
        }
        guard context.source != .instruments || table.rows > 0 else { return "Unknown: \(table.name) has no rows" }
        if kind == .hangs, setup.watchedSeconds != nil { return "None of 250 ms or more while watched" }
        return [.hangs: "None of 250 ms or more", .hitches: "None while animating"][kind] ?? "None seen"
    }
}
