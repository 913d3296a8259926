import HangarMonitor

/// What the user does, frame by frame. It counts frames that were drawn, so a slow run does all that a quick one does.
@MainActor enum Script {
    static let frames: Int = 300

    private static let note: String = "Bring boots, a map and lunch. The last bus down leaves at six."

    /// Down the list, part of the way back, and then still.
    static func top(at frame: Int) -> Int { frame < 200 ? frame / 4 : 50 - (min(frame, 260) - 200) / 4 }

    static func play(_ frame: Int, on model: Model) {
        let top = top(at: frame)
        if frame < 260 { model.location?.move(to: Landmark.all[top + 5].position + Double(frame % 4) / 10) }
        if frame == 100 { traceAction("Open a place") { model.ratings?.open(Landmark.all[top]) } }
        if frame < 260, frame % 5 == 0 { traceAction("Tap on map") { model.search?.tap(on: top) } }
        if frame % 4 == 0 { model.draft?.replace(with: String(note.prefix(frame / 4 + 1))) }
        if frame == 280 || frame == 290 { traceAction("Tap on heart") { model.favorites?.toggle(top + frame % 7) } }
    }
}
