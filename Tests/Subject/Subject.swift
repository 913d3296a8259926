import Foundation
import HangarMonitor

/// A monitored program that misbehaves to order: `Subject FOLDER SCENE`. It prints what it measured itself.
@main
enum Subject {
    static func main() async {
        let scene = CommandLine.arguments[2]
        let configuration = prepare(scene)
        let before = now()
        let monitor = Monitor.start(directory: CommandLine.arguments[1], configuration: configuration)
        if scene == "start" { return say("\(now() - before)") }
        // Until its first suspension, an async main is on the first thread. Then it moves among Dispatch's workers.
        if scene == "stalls" { measure("launch", monitor) { doze(0.3) } }
        if scene == "parked" { park() }
        if CommandLine.arguments.contains("--run-loop") { serveRunLoop(scene, monitor) }
        await play(scene, monitor)
    }

    @MainActor
    private static func serveRunLoop(_ scene: String, _ monitor: Monitor) {
        Task {
            await play(scene, monitor)
            exit(0)
        }
        RunLoop.main.run()
    }

    @MainActor
    private static func play(_ scene: String, _ monitor: Monitor) async {
        await rest()
        await playHang(scene, monitor)
        await playBench(scene, monitor)
        await playRun(scene, monitor)
        await playRecording(scene, monitor)
        await playServer(scene, monitor)
        await playConcurrency(scene, monitor)
        await playServerBench(scene, monitor)
        if scene == "posed" { await pose(monitor) }
        await rest()
    }

    static func rest() async { try? await Task.sleep(for: .milliseconds(100)) }
}
