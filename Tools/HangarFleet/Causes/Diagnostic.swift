/// One generated diagnostic, with the truth about what caused it.
package struct Diagnostic: Sendable {
    package let incident: Incident
    /// How many of the main thread's samples each cause has.
    package let samples: [Cause: Int]
    package let device: Device
    let day: Day
    let minute: Int
    let processID: Int
    let appSlide: Int
    /// The main thread is first.
    let threads: [FrameTree]
}
