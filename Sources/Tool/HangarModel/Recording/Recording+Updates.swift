extension Recording {
    /// One run of a view body or another observer. Updates nest.
    package struct Update: Timed, Sendable {
        package enum Kind: String, CaseIterable, Sendable { case body, representable, other }

        /// Instruments' colours for long updates.
        package enum Severity: String, Sendable { case orange, red }

        package var span: Span
        package var thread: Int32
        /// Updates and changes are numbered together, and edges join them by these numbers.
        package var id: UInt32?
        package var view: Text
        package var kind: Kind
        /// The recorder's own account of what set it off.
        package var rootCause: Text
        /// False where the recording stopped first. Its duration is then 0.
        package var isFinished: Bool
        /// Whether it was seen to give the same result as its last run.
        package var isUnnecessary: Bool = false

        package init(span: Span, thread: Int32, id: UInt32?, view: Text, kind: Kind, rootCause: Text, isFinished: Bool)
        {
            self.span = span
            self.thread = thread
            self.id = id
            self.view = view
            self.kind = kind
            self.rootCause = rootCause
            self.isFinished = isFinished
        }

        /// Past this an update is orange, and past twice this red.
        package static let long: Nanoseconds = 500_000

        package var severity: Severity? {
            if span.duration > 2 * Self.long { return .red }
            return span.duration > Self.long ? .orange : nil
        }
    }

    /// A stretch in which the framework was working on updates.
    package struct UpdateGroup: Timed, Sendable {
        package var span: Span
        package var thread: Int32
        package var label: Text

        package init(span: Span, thread: Int32, label: Text) {
            self.span = span
            self.thread = thread
            self.label = label
        }
    }

    /// A write to something that views depend on.
    package struct Change: Sendable {
        package var time: Nanoseconds
        package var id: UInt32?
        package var property: Text
        /// The stack of the code that wrote.
        package var stack: Int32
        /// The app function that wrote, once the stack has been named.
        package var writer: Text = -1
        /// The named action, or the view's update, that it was written inside.
        package var action: Text = -1
        package var update: Text = -1
        /// The id of the action or update that it was written inside.
        package var enclosingID: UInt32?

        package init(time: Nanoseconds, id: UInt32?, property: Text, stack: Int32) {
            self.time = time
            self.id = id
            self.property = property
            self.stack = stack
        }
    }

    /// One step of cause and effect: a change or an update led to another.
    package struct Edge: Sendable {
        /// What the source is. Instruments does not say.
        package enum Kind: String, CaseIterable, Sendable { case change, parent, action, creation, unknown }

        /// What came of it. A check ends without a run.
        package enum Outcome: Sendable { case update, unnecessary, check }

        package var kind: Kind = .unknown
        package var outcome: Outcome = .update
        package var time: Nanoseconds
        package var source: Text
        package var sourceID: UInt32?
        /// Where this is a view, it is named as its updates are.
        package var target: Text
        package var targetID: UInt32?

        package init(time: Nanoseconds, source: Text, sourceID: UInt32?, target: Text, targetID: UInt32?) {
            self.time = time
            self.source = source
            self.sourceID = sourceID
            self.target = target
            self.targetID = targetID
        }
    }
}
