import Foundation
import HangarMonitor

@main
enum Landmarks {
    private static let refresh: Duration = .seconds(1) / 60

    @MainActor
    static func main() async {
        do {
            try await run(Options(Array(CommandLine.arguments.dropFirst())))
        } catch {
            FileHandle.standardError.write(Data("\(error)\n".utf8))
            exit(2)
        }
    }

    @MainActor
    private static func run(_ options: Options) async throws {
        let model = try Model(options)
        if let draft = model.draft { say("Draft from the last run: \(draft.text.debugDescription)") }
        let monitor = Monitor.start(directory: "\(options.folder)/reports")
        let recording = try options.recording.map { try monitor.record(to: $0) }
        let hitchRate = try await scroll(model, monitor)
        try recording?.finish()
        try model.draft?.close()
        say("Hitch rate: \(String(format: "%.1f", hitchRate ?? 0)) ms/s")
        if let service = model.search?.service {
            say("Requests answered: \(await service.answered)")
            say("Requests refused: \(await service.refused)")
        }
    }

    /// Like a display link, it starts each frame at a refresh, and a frame that overruns misses the next.
    @MainActor
    private static func scroll(_ model: Model, _ monitor: Monitor) async throws -> Double? {
        let list = LandmarkList(model: model)
        var screen = Screen()
        // The first screenful is launch time, and no part of the scroll.
        screen.draw(list.rows(from: 0, frame: 0), status: ["", ""])
        let animation = monitor.beginAnimation("Landmarks", isScroll: true)
        defer { animation.end() }
        let start: ContinuousClock.Instant = .now
        for frame in 0..<Script.frames {
            let tick = Int((.now - start) / refresh)
            animation.addFrame(at: refresh * tick / .seconds(1), interval: refresh / .seconds(1))
            Script.play(frame, on: model)
            let status = [model.ratings?.summary, model.search?.summary].compactMap(\.self)
            screen.draw(
                list.rows(from: Script.top(at: frame), frame: frame),
                status: [status.filter { !$0.isEmpty }.joined(separator: "; "), model.draft?.text ?? ""])
            list.prepareRows(within: start + refresh * (tick + 1) - .now - .milliseconds(4))
            try await Task.sleep(until: start + refresh * (Int((.now - start) / refresh) + 1), tolerance: .zero)
        }
        return animation.hitchRate
    }

    /// Unbuffered, so that it is out before any kill.
    private static func say(_ line: String) { FileHandle.standardOutput.write(Data("\(line)\n".utf8)) }
}
