import HangarModel

/// What a thread is doing, as a row of the recording has it.
struct Activity: Equatable {
    var state: ThreadState
    var call: String?
    var target: String?
    var stack: Int = -1
}
