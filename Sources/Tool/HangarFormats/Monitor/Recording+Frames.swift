import HangarModel

/// A frame that the app told the monitor of.
struct FrameRow {
    let thread: Int32
    let time: Nanoseconds
    /// The time since the frame before.
    let length: Nanoseconds
    let late: Nanoseconds
    let label: Recording.Text
}

extension Recording {
    /// Updates this far apart are not one piece of work, even where no frame came between them.
    private static let longestPause: Nanoseconds = 8_000_000

    /// Two animations at once each report the same frames, which count once.
    mutating func addHitches(among frames: [FrameRow]) {
        var reached: (frames: Nanoseconds, hitches: Nanoseconds) = (0, 0)
        var animated: Nanoseconds = 0
        for frame in frames.sorted(by: { $0.time < $1.time }) {
            let fresh = Span(from: max(frame.time - frame.length, reached.frames), to: frame.time)
            animated += fresh.duration
            // A frame's length and its time are read from different clocks, so frames only nearly touch.
            if let last = setup.animations.last, fresh.start - last.end < Self.longestPause {
                setup.animations[setup.animations.count - 1] = Span(from: last.start, to: fresh.end)
            } else {
                setup.animations.append(fresh)
            }
            reached.frames = frame.time
            guard frame.late > 0, frame.time - frame.late / 2 > reached.hitches else { continue }
            var hitch = Hitch(
                span: Span(from: max(frame.time - frame.late, 0), to: frame.time), process: 0, note: frame.label)
            hitch.thread = frame.thread
            hitch.lead = max(frame.length - frame.late, 0)
            hitches.append(hitch)
            reached.hitches = frame.time
        }
        setup.animatedSeconds = animated > 0 ? animated.seconds : nil
    }

    /// The recording must be sorted.
    mutating func groupUpdates(by frames: [FrameRow]) {
        let times: [Nanoseconds] = frames.map(\.time).sorted()
        let label: Text = texts.number(for: "Updates of one frame")
        var all: [Update] = updates + checks
        all.sortByThreadAndTime()
        var lastFrame: Int = -1
        for update in all {
            let frame: Int = times.countOfLeading { $0 <= update.span.start }
            defer { lastFrame = frame }
            if let last = updateGroups.last, last.thread == update.thread,
                update.span.start - last.span.end < (frame == lastFrame ? Self.longestPause : 0)
            {
                updateGroups[updateGroups.count - 1].span = Span(
                    from: last.span.start, to: max(last.span.end, update.span.end))
            } else {
                updateGroups.append(
                    UpdateGroup(
                        span: update.span, thread: update.thread, label: frame > 0 && frame < times.count ? label : -1))
            }
        }
    }

    /// A long call is written in pieces, which are joined again here. Returns the place of the call that has this one.
    mutating func add(_ call: Call, after earlier: Int?) -> Int {
        guard let earlier, calls[earlier].span.end == call.span.start,
            (calls[earlier].name, calls[earlier].target, calls[earlier].stack) == (call.name, call.target, call.stack)
        else {
            calls.append(call)
            return calls.count - 1
        }
        calls[earlier].span.duration += call.span.duration
        calls[earlier].wait = calls[earlier].span.duration
        return earlier
    }
}
