extension Monitor {
    /// One scroll or animation, fed with its frames from any display link or timer.
    ///
    /// ```swift
    /// let scroll = Monitor.start(directory: "reports").beginAnimation("Feed", isScroll: true)
    /// scroll.addFrame(at: 0.016, interval: 1.0 / 60)
    /// scroll.end()
    /// ```
    public final class Animation: Sendable {
        private struct State {
            var counter = HitchCounter()
            var lastFed: Double = uptime()
            var hasEnded: Bool = false
        }

        private let session: MonitorSession?
        private let label: String
        private let isScroll: Bool
        private let state = Locked<State>(State())

        fileprivate init(session: MonitorSession?, label: String, isScroll: Bool) {
            self.session = session
            self.label = label
            self.isScroll = isScroll
        }

        deinit { end() }

        /// How many frames have come late so far.
        public var hitchCount: Int { state.with { $0.counter.hitches } }

        /// Milliseconds late per second so far; nil before the second frame.
        public var hitchRate: Double? {
            let totals = state.with { $0.counter.totals }
            return totals.length > 0 ? totals.late / totals.length * 1000 : nil
        }

        /// Both are seconds: the frame's time on any steady clock, and how long after it the next frame is due.
        public func addFrame(at time: Double, interval: Double) {
            let (isFirst, added): (Bool, Summary.Hitches?) = state.with { state in
                guard !state.hasEnded else { return (false, nil) }
                if session?.watcher.wasProcessStopped(since: state.lastFed) == true { state.counter.restart() }
                state.lastFed = uptime()
                return (state.counter.totals.length == 0, state.counter.add(frameAt: time, interval: interval))
            }
            guard let added else { return }
            RecordingSession.add(.frame(.current, time: uptime(), length: added.length, late: added.late, label: label))
            // At once, since an animation may last as long as the run.
            session?.summaryBuilder.change { summary in
                summary.hitches += added
                if isScroll { summary.scrollHitches += added }
                summary.changeSignpost(category: category, name: label) { signpost in
                    var hitches: Summary.Hitches = signpost.hitches ?? Summary.Hitches()
                    hitches += added
                    signpost.hitches = hitches
                    if isFirst { signpost.count += 1 }
                }
            }
        }

        /// Puts its length in the summary. Letting go of it does the same, and later calls do nothing.
        public func end() {
            let length = state.with { state in
                defer { state.hasEnded = true }
                return state.hasEnded ? 0 : state.counter.totals.length
            }
            guard length > 0 else { return }
            session?.summaryBuilder.change { summary in
                summary.changeSignpost(category: category, name: label) { $0.addDuration(length) }
            }
        }

        private var category: String { isScroll ? "Scroll" : "Animation" }
    }

    /// Begins a labelled animation. A scroll counts in the scroll hitch rate too.
    public func beginAnimation(_ label: String, isScroll: Bool = false) -> Animation {
        Animation(session: session, label: label, isScroll: isScroll)
    }
}
