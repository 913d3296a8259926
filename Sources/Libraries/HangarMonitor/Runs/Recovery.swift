import HangarPlatform

/// Writes the reports that ended runs could not, and clears their files away. Doing it twice doubles nothing.
struct Recovery {
    let folder: ReportFolder
    /// The run that is doing it.
    let run: String

    /// A run that cannot be written up now is left for the next start, and `trouble` gets the reason.
    /// The result is oldest first.
    func settleEndedRuns(trouble: (any Error) -> Void) -> [Monitor.PreviousExit] {
        var exits: [(date: Double, exit: ReportFile.Exit)] = []
        for name in folder.names(in: folder.runs) where name.hasSuffix(".lock") {
            let id = String(name.dropLast(".lock".count))
            RunLock.ifEnded(id, in: folder) { text in
                if let state = folder.read(RunState.self, at: folder.runPath(.state, of: id)), state.id == id {
                    do {
                        exits.append((state.date, try settle(state, crash: CrashRecord(text))))
                    } catch {
                        return trouble(error)
                    }
                }
                for file in ReportFolder.RunFile.allCases { unlink(folder.runPath(file, of: id)) }
            }
        }
        return exits.sorted { $0.date < $1.date }.map {
            Monitor.PreviousExit(
                reason: $1.reason, basis: $1.basis, evidence: $1.evidence, wasInBackground: $1.isInBackground)
        }
    }

    /// The signal handler is the last to write to the lock file, so that file's date is the signal's.
    private func timeOfSignal(_ state: RunState) -> Double? {
        let attributes = try? FileManager.default.attributesOfItem(atPath: folder.runPath(.lock, of: state.id))
        return (attributes?[.modificationDate] as? Date)?.timeIntervalSince1970
    }

    private func settle(_ state: RunState, crash: CrashRecord?) throws -> ReportFile.Exit {
        let paths = (state.hasEnded ? [] : folder.names(in: folder.path))
            .filter { $0.hasPrefix("hangar-\(state.id)") && $0.hasSuffix(ReportFolder.ongoingSuffix) }
            .map { "\(folder.path)/\($0)" }
        var hangs = paths.compactMap { folder.read(ReportFile.self, at: $0) }
            .sorted { $0.event?.duration ?? 0 < $1.event?.duration ?? 0 }
        let unexpected = hangs.filter { $0.event?.expected == nil }
        let faults = unexpected.filter { $0.event?.mayBringWatchdog == true }
        var exit = ReportFile.Exit(
            of: state, signal: crash?.signal, hang: faults.last?.event?.duration,
            kills: state.kills.flatMap(Cgroups.kills(like:)))
        exit.message = crash?.message
        exit.isOutOfStack = crash?.isOutOfStack == true ? true : nil
        guard !state.hasEnded else { return exit }

        let longest = unexpected.last { $0.event?.kind == .hang }
        var summary = state.lastSummary(
            endingAt: crash.flatMap { _ in timeOfSignal(state) },
            hang: longest.map { $0.date..<$0.date + max($0.event?.duration ?? 0, 0) })
        summary.addExit(exit.reason, inBackground: exit.isInBackground)
        var event = ReportFile.Event(kind: .exit, binaries: crash?.binaries.binaries, tree: crash?.tree.tree())
        if exit.reason == "watchdog", let longest = faults.last {
            // The hang becomes the kill, so that it is one event and not two.
            event = longest.event ?? event
            event.kind = .exit
            event.isOngoing = nil
            hangs.removeAll { $0.id == longest.id }
        }
        event.exit = exit
        // A crash writes its own report if it can.
        let isWritten = access(folder.reportPath(id: state.exitID), F_OK) == 0
        let kill =
            exit.reason == "normal" || isWritten
            ? [] : [ReportFile(id: state.exitID, date: state.date, origin: state.origin, event: event)]
        for report in hangs + kill + [state.report(of: summary)] {
            try folder.write(JSONEncoder().encode(report), to: folder.reportPath(id: report.id), run: run)
        }
        // The state goes first: without its hangs, it would be judged differently a second time.
        for path in [folder.runPath(.state, of: state.id)] + paths { unlink(path) }
        return exit
    }
}

extension ReportFile.Event {
    /// One blocked task, or a pool that is full of work, is no sign that the run was ended for hanging.
    fileprivate var mayBringWatchdog: Bool {
        guard place == .pool else { return place != .task }
        return kind == .hang && states?.blocked ?? 0 >= (duration ?? 0) / 2
    }
}
