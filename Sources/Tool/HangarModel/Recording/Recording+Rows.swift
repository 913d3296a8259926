extension Recording {
    package struct Sample: Timed, Sendable {
        package var time: Nanoseconds
        /// In the recording's `weightUnit`.
        package var weight: Float
        package var thread: Int32
        package var stack: Int32
        package var state: ThreadState?

        package init(time: Nanoseconds, weight: Float, thread: Int32, stack: Int32, state: ThreadState?) {
            self.time = time
            self.weight = weight
            self.thread = thread
            self.stack = stack
            self.state = state
        }

        package var span: Span { Span(start: time, duration: 0) }
    }

    /// A stretch that a thread spent in one state.
    package struct State: Timed, Sendable {
        package var span: Span
        package var thread: Int32
        package var state: ThreadState

        package init(span: Span, thread: Int32, state: ThreadState) {
            self.span = span
            self.thread = thread
            self.state = state
        }
    }

    /// A system call.
    package struct Call: Timed, Sendable {
        package var span: Span
        package var thread: Int32
        package var name: Text
        /// The file or socket.
        package var target: Text
        package var stack: Int32
        /// How much of it was spent off the CPU, where that was measured.
        package var wait: Nanoseconds?
        /// The kind of that wait.
        package var state: ThreadState = .blocked

        package init(span: Span, thread: Int32, name: Text, target: Text, stack: Int32, wait: Nanoseconds?) {
            self.span = span
            self.thread = thread
            self.name = name
            self.target = target
            self.stack = stack
            self.wait = wait
        }
    }

    package struct Hang: Timed, Sendable {
        package var span: Span
        package var thread: Int32
        /// The recorder's word for it, such as `Microhang`.
        package var type: Text

        package init(span: Span, thread: Int32, type: Text) {
            self.span = span
            self.thread = thread
            self.type = type
        }
    }

    /// A frame that came late, from when it was due until it was shown.
    package struct Hitch: Timed, Sendable {
        package var span: Span
        /// The process's main thread, where the recording tells which that is.
        package var thread: Int32 = -1
        package var process: Int32
        /// How long before it was due the frame's work began. Unless that is known, one refresh at 60 Hz.
        package var lead: Nanoseconds = 16_666_667
        /// Instruments' guess at why, or the label of the monitor's animation.
        package var note: Text

        package init(span: Span, process: Int32, note: Text) {
            self.span = span
            self.process = process
            self.note = note
        }
    }

    package struct Signpost: Timed, Hashable, Sendable {
        package var span: Span
        package var thread: Int32
        package var name: Text
        package var category: Text
        package var subsystem: Text
        /// False for an event, and for an interval that lacks its beginning or its end.
        package var hasDuration: Bool

        package init(span: Span, thread: Int32, name: Text, category: Text, subsystem: Text, hasDuration: Bool) {
            self.span = span
            self.thread = thread
            self.name = name
            self.category = category
            self.subsystem = subsystem
            self.hasDuration = hasDuration
        }
    }

    package struct Leak: Sendable {
        package var object: Text
        /// The function that allocated it, and its library.
        package var function: Text
        package var library: Text
        package var count: Int
        package var bytes: Double

        package init(object: Text, function: Text, library: Text, count: Int, bytes: Double) {
            self.object = object
            self.function = function
            self.library = library
            self.count = count
            self.bytes = bytes
        }
    }
}
