import HangarModel

/// One row's cells, by what they mean.
struct TableRow {
    let columns: Columns
    var cells: [Cell]

    subscript(field: Columns.Field) -> Cell { columns[field, in: cells] }

    var thread: Int32 { self[.thread][.thread] }
    var stack: Int32 { self[.stack][.stack] }

    func text(_ field: Columns.Field) -> Recording.Text { self[field][.text] }

    func id(_ field: Columns.Field) -> UInt32? { self[field].number.flatMap { UInt32(exactly: $0) } }

    /// Nil too for the duration of what was still open when the recording stopped, which is written as almost 2⁶⁴.
    func time(_ field: Columns.Field) -> Nanoseconds? {
        self[field].number.flatMap { $0 <= Span.limit ? Nanoseconds($0) : nil }
    }

    /// A number or a text, for telling values apart.
    func key(_ field: Columns.Field) -> Int { self[field].number ?? -2 - Int(text(field)) }
}

extension RecordingBuilder {
    /// Returns false for a row that has no usable time.
    mutating func add(_ row: TableRow, to part: Recording.Part) -> Bool {
        guard let time = row.time(.time) else { return false }
        let duration: Nanoseconds? = row.time(.duration)
        let span = Span(start: time, duration: duration ?? 0)
        switch part {
        case .samples:
            guard let weight = row.columns.weightUnit == .samples ? 1 : row.time(.weight) else { return false }
            let state: ThreadState? = meanings.state(row.text(.state), in: recording)
            recording.samples.append(
                Recording.Sample(time: time, weight: Float(weight), thread: row.thread, stack: row.stack, state: state))
        case .signposts:
            addSignpost(row, span, hasDuration: duration != nil)
        case .updates:
            let kind: Recording.Update.Kind = meanings.kind(row.text(.type), in: recording)
            let view: Recording.Text = meanings.view(row.text(row.text(.name) < 0 ? .detail : .name), in: &recording)
            recording.updates.append(
                Recording.Update(
                    span: span, thread: row.thread, id: row.id(.id), view: view, kind: kind,
                    rootCause: row.text(.rootCause), isFinished: duration != nil))
        case .updateCauses:
            let target: Recording.Text = meanings.view(row.text(.name), in: &recording)
            recording.edges.append(
                Recording.Edge(
                    time: time, source: row.text(.source), sourceID: row.id(.sourceID), target: target,
                    targetID: row.id(.id)))
        case .changes:
            recording.changes.append(
                Recording.Change(time: time, id: row.id(.id), property: row.text(.name), stack: row.stack))
        case _ where duration == nil, .leaks:
            return false
        case .hangs:
            recording.hangs.append(Recording.Hang(span: span, thread: row.thread, type: row.text(.type)))
            if row.thread >= 0 { recording.threads[Int(row.thread)].isMain = true }
        case .hitches:
            addHitch(row, span)
        case .threadStates:
            guard let state = meanings.state(row.text(.state), in: recording) else { break }
            recording.states.append(Recording.State(span: span, thread: row.thread, state: state))
        case .systemCalls:
            recording.calls.append(
                Recording.Call(
                    span: span, thread: row.thread, name: row.text(.name), target: row.text(.detail), stack: row.stack,
                    wait: row.time(.wait)))
        case .updateGroups:
            recording.updateGroups.append(Recording.UpdateGroup(span: span, thread: row.thread, label: row.text(.name)))
        }
        return true
    }

    /// Leaks have no schema, and their values are attributes.
    mutating func addLeak(_ tag: XMLTag) -> Bool {
        guard let bytes = tag["size"].flatMap({ UInt64($0) }) else { return false }
        // A placeholder such as `<Call stack limit reached>` names no function.
        let texts: [Recording.Text] = ["leaked-object", "responsible-frame", "responsible-library"].map { key in
            tag[key].flatMap { $0.isEmpty || $0.hasPrefix("<") ? nil : recording.texts.number(for: $0) } ?? -1
        }
        recording.leaks.append(
            Recording.Leak(
                object: texts[0], function: texts[1], library: texts[2],
                count: Int(tag["count"].flatMap { UInt32($0) } ?? 1), bytes: Double(bytes)))
        return true
    }

    /// One late frame has a row for each process that had a part in it. The app's is kept.
    private mutating func addHitch(_ row: TableRow, _ span: Span) {
        var hitch = Recording.Hitch(
            span: span, process: row[.process][.process], note: row.text(.detail))
        hitch.lead = row.time(.wait) ?? hitch.lead
        let key = SIMD2<Int>(row.key(.source), row[.id].number ?? -1 - Int(span.start))
        if let earlier = frames[key] {
            if row[.isSystem].number == 0 { recording.hitches[earlier] = hitch }
        } else {
            frames[key] = recording.hitches.count
            recording.hitches.append(hitch)
        }
    }

    /// In `os-signpost`, an interval is a `Begin` row and an `End` row with the same name and identifier.
    private mutating func addSignpost(_ row: TableRow, _ span: Span, hasDuration: Bool) {
        let (type, scope): (String?, String?) = (recording[row.text(.type)], recording[row.text(.detail)])
        let owner: Int32 = scope == "System" ? -1 : scope == "Thread" ? row.thread : row[.process][.process]
        let key: [Int] = [.name, .category, .subsystem, .id].map(row.key) + [Int(owner)]
        if type == "End", let place = begun[key]?.popLast() {
            if begun[key]?.isEmpty == true { begun[key] = nil }
            recording.signposts[place].span = Span(from: recording.signposts[place].span.start, to: span.start)
            recording.signposts[place].hasDuration = true
            return
        }
        if type == "Begin" { begun[key, default: []].append(recording.signposts.count) }
        recording.signposts.append(
            Recording.Signpost(
                span: span, thread: row.thread, name: row.text(.name), category: row.text(.category),
                subsystem: row.text(.subsystem), hasDuration: hasDuration))
    }
}
