import CHangarSystem

extension Monitor {
    /// An interval that has begun. One that never ends is counted, and the report warns of it.
    ///
    /// ```swift
    /// let interval = Monitor.start(directory: "reports").beginInterval("Reload")
    /// model.reload()
    /// interval.end()
    /// ```
    public struct Interval: Sendable {
        fileprivate let summaryBuilder: SummaryBuilder?
        fileprivate let category: String
        fileprivate let name: String
        fileprivate let start: Locked<Double?>
        /// Where it began, if a recording was on.
        fileprivate let lane: Lane?
        fileprivate let thread: HangarThread
        fileprivate let cpuTimeBefore: Double

        /// Ends it. Later calls do nothing.
        public func end() {
            guard let summaryBuilder, let start = start.with({ $0.take() }) else { return }
            let seconds = uptime() - start
            let cpuTime = hangar_thread_current() == thread ? hangar_thread_cpu_time(thread) - cpuTimeBefore : nil
            RecordingSession.add(
                .signpost(lane ?? .current, start: start, end: start + seconds, name: name, category: category))
            summaryBuilder.change { summary in
                summary.changeSignpost(category: category, name: name) { signpost in
                    signpost.addDuration(seconds)
                    if cpuTime == nil { signpost.hasChangedThread = true }
                    signpost.cpuTime =
                        signpost.hasChangedThread == true ? nil : (signpost.cpuTime ?? 0) + (cpuTime ?? 0)
                }
            }
        }
    }

    /// Counts a moment.
    public func signpost(_ name: String, category: String = "App") {
        RecordingSession.add(.signpost(.current, start: uptime(), end: nil, name: name, category: category))
        session?.summaryBuilder.change { $0.changeSignpost(category: category, name: name) { $0.count += 1 } }
    }

    /// Counts an interval, and times it up to its `end()`.
    public func beginInterval(_ name: String, category: String = "App") -> Interval {
        Self.beginInterval(name, category: category, summaryBuilder: session?.summaryBuilder)
    }

    static func beginInterval(_ name: String, category: String, summaryBuilder: SummaryBuilder?) -> Interval {
        summaryBuilder?.change { summary in
            summary.changeSignpost(category: category, name: name) { signpost in
                signpost.count += 1
                if signpost.durations == nil { signpost.durations = Summary.Durations() }
            }
        }
        let start = uptime()
        let lane: Lane? = hangar_tracing_is_on() ? .current : nil
        RecordingSession.add(.signpost(lane ?? .current, start: start, end: nil, name: name, category: category))
        let thread = hangar_thread_current()
        return Interval(
            summaryBuilder: summaryBuilder, category: category, name: name, start: Locked(start), lane: lane,
            thread: thread, cpuTimeBefore: hangar_thread_cpu_time(thread))
    }
}
