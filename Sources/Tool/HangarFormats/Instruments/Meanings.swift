import Foundation
import HangarModel

/// What Instruments' words mean. Each distinct text is looked at once.
struct Meanings {
    private var states: [Recording.Text: ThreadState?] = [:]
    private var kinds: [Recording.Text: Recording.Update.Kind] = [:]
    private var views: [Recording.Text: Recording.Text] = [:]

    private static let stateNames: [String: ThreadState] = [
        "Running": .running, "Runnable": .starved, "Preempted": .starved, "Interrupted": .starved, "Blocked": .blocked,
        "Waiting": .blocked, "Idle": .asleep,
    ]

    mutating func state(_ text: Recording.Text, in recording: Recording) -> ThreadState? {
        if let known = states[text] { return known }
        let state: ThreadState? = recording[text].flatMap { Self.stateNames[$0] }
        states[text] = .some(state)
        return state
    }

    mutating func kind(_ text: Recording.Text, in recording: Recording) -> Recording.Update.Kind {
        if let known = kinds[text] { return known }
        let name: String = recording[text] ?? ""
        let isPlatformView: Bool = name.contains("Representable") || name.contains("Platform View")
        let kind: Recording.Update.Kind = name.contains("View Body") ? .body : isPlatformView ? .representable : .other
        kinds[text] = kind
        return kind
    }

    /// `TableRow` from `TableRow.body` or `DynamicBody<ViewBodyAccessor<Row>, MainThreadFlags>`. Any other text stays as it is.
    mutating func view(_ text: Recording.Text, in recording: inout Recording) -> Recording.Text {
        if let known = views[text] { return known }
        guard var name: Substring = recording[text]?[...] else { return -1 }
        if let start = name.range(of: "BodyAccessor<")?.upperBound {
            var depth: Int = 1
            var previous: Character = " "
            name = name[start...].prefix { character in
                depth += character == "<" ? 1 : character == ">" && previous != "-" ? -1 : 0
                previous = character
                return depth > 0
            }
        } else if name.hasSuffix(".body") {
            name = name.dropLast(".body".count)
        }
        let view: Recording.Text = name.isEmpty ? text : recording.texts.number(for: String(name))
        views[text] = view
        return view
    }
}
