import HangarAnalysis
import HangarAnswers
import HangarModel

extension Page {
    /// One event of `hangar show`.
    package static func event(_ detail: EventDetail, path: String, showsAll: Bool) -> Page {
        var page = Page()
        let event = detail.event

        let blamed = detail.summary.causes.first { $0.label.role != .systemCrash }
        var title = detail.title
        if let blamed, detail.summary.causes[0].share > 0.5 {
            title += ", \(blamed.share < 0.999 ? "mostly " : "")in \(blamed.label.title)"
        }
        page.heading((event.context.release.isSimulated ? "simulated: \(title)" : title).sentenceCased)
        let explanation = detail.explanation.joined(separator: " ")
        page.paragraph(explanation)
        let setting: [String?] = [
            event.context.release.title, event.context.device.map(DeviceName.title), event.context.os?.description,
            event.date.map(Format.spacedDateTime),
        ]
        let signposts = event.signposts.isEmpty ? [] : ["Signposts: \(Format.list(event.signposts))"]
        // The monitor's own labels are in the explanation already.
        let labels = event.context.labels.filter { event.measurements?.labels[$0.key] == nil }.map {
            "\($0.key)=\($0.value)"
        }
        let messages = (event.particulars?.messages ?? []).filter { !explanation.contains($0) }.map { "It says: \($0)" }
        page.list(
            messages + [setting.compactMap(\.self).joined(separator: ", "), path] + signposts
                + (labels.isEmpty ? [] : ["Labels: \(labels.joined(separator: ", "))"]), keepingWhole: path)

        var given: Set<String> = []
        let causes = detail.summary.causes.prefix(showsAll ? .max : 5).map { cause in
            let place = [Format.place(cause.line?.file, cause.line?.line), "id \(cause.id)"].compactMap(\.self)
                .joined(separator: ", ")

            return Entry(
                lead: Format.percent(cause.share), title: cause.title,
                details: [place] + cause.stackFindings + cause.diagnosis.fixes(besides: &given).map(Page.fix),
                isStressed: true)
        }
        page.entries(causes + detail.summary.unattributedEntry(advisingBesides: &given))
        if let thrown = detail.exceptionStack {
            page.stack(thrown, title: "Where the last exception was thrown", showsAll: showsAll)
        }
        if !event.threads.isEmpty || event.particulars == nil {
            page.stack(detail.stack, title: event.stackTitle(event.blamedThread), showsAll: showsAll)
        }
        for (index, thread) in (detail.threads ?? []).enumerated()
        where index != event.blamedThread && event.threads.count > 1 && !thread.stack.isEmpty {
            page.stack(thread.stack, title: event.stackTitle(index), showsAll: showsAll)
        }
        if let holder = detail.lockHolder {
            page.stack(holder, title: "The thread that held the lock", showsAll: showsAll)
        }
        return page
    }

    /// What follows the events: the metric payloads, added up by release, and what was read.
    package static func ending(_ answer: EventsAnswer, for audience: Audience) -> Page {
        let summary = answer.summary
        var page = Page()
        if let found = answer.found {
            page.paragraph(found == 0 ? "No event matches." : "Showed \(Format.count(found, "event")), newest first.")
        }
        for release in summary.releases where release.hasMetrics {
            if release.release.isSimulated { page.simulatedNotice(release.release) }
            page.heading(release.heading)
            page.metrics(release, showsAll: true)
        }
        page.missingSymbols(summary.missingSymbols, for: audience)
        page.inputs(answer.inputs, for: audience)
        return page
    }

    private mutating func stack(_ frames: [EventDetail.StackFrame], title: String, showsAll: Bool) {
        guard !frames.isEmpty else { return paragraph("The report has no stack for this.") }
        paragraph("\(title), innermost first:")
        let hidden = showsAll || frames.count <= 200 ? 0..<0 : 150..<frames.count - 40
        entries(
            frames.indices.compactMap { index in
                if index == hidden.lowerBound, !hidden.isEmpty {
                    return Entry(
                        lead: "...", title: "\(Format.count(hidden.count)) more frames, which hangar show --all lists")
                }
                guard !hidden.contains(index) else { return nil }
                let frame = frames[index]
                let binary = frame.binary.name ?? frame.binary.id?.description ?? "unknown binary"
                let address = binary + (frame.offset.map { "+0x" + String($0, radix: 16) } ?? "")
                let title = frame.symbol.map { symbol in
                    let place = Format.place(symbol.file.map(Format.fileName), symbol.line)
                    let parts: [String?] = [
                        symbol.function, place == nil || !frame.isApp ? "in \(binary)" : nil, place.map { "at \($0)" },
                        frame.isInlined ? "(inlined)" : nil, frame.isAwaiting ? "(awaiting)" : nil,
                    ]
                    return parts.compactMap(\.self).joined(separator: " ")
                }
                return Entry(lead: "\(index)", title: title ?? address, isStressed: frame.isApp)
            })
    }
}

extension EventDetail {
    /// What happened, and how large it was.
    var title: String {
        let what =
            ending.map { event.kind == .crash ? "crash on \($0)" : $0 }
            ?? (event.particulars?.limit?.resource == .wakeups ? "wake-up report" : event.kind.singular)
        let size = event.termination == nil ? event.size : nil
        return [what, size].compactMap(\.self).joined(separator: ", ")
    }

    var id: String? { event.serial.map { UInt64($0).paddedHex } }
}

extension Event {
    fileprivate func stackTitle(_ thread: Int?) -> String {
        let isOneStack = showsLastMoment || particulars?.isSurvived == true && particulars?.limit == nil
        guard let thread, threads.count > 1 else { return isOneStack ? "Stack" : "Heaviest path" }
        let name = particulars?.threadNames.dropFirst(thread).first ?? nil
        let place = "thread \(thread) of \(threads.count)\(name.map { " (\($0))" } ?? "")"
        return isOneStack ? place.sentenceCased : "Heaviest path in \(place)"
    }
}
