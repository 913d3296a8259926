// Swift spellings of C calls that fill a buffer or return a pointer.
import CHangarSystem
import HangarPlatform

extension String {
    /// The text in one of C's fixed arrays.
    init<Characters>(cArray: Characters) {
        self = withUnsafeBytes(of: cArray) { bytes in String(decoding: bytes.prefix { $0 != 0 }, as: UTF8.self) }
    }

    /// The short name that a C function writes into a buffer of the size that it is told.
    init(writtenBy write: (UnsafeMutablePointer<CChar>, Int) -> Void) {
        var buffer = [CChar](repeating: 0, count: 64)
        write(&buffer, 64)
        self.init(decoding: buffer.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}

extension HangarThreadTimes {
    init?(of thread: HangarThread) {
        self.init()
        guard hangar_thread_times(thread, &self) else { return nil }
    }
}

/// Up to 4,096 of the process's threads. None while the process is out of file descriptors.
func listThreads() -> [HangarThread] {
    let limit = 4096
    var threads = [HangarThread](repeating: 0, count: limit)
    let count = hangar_threads(&threads, limit)
    return Array(threads.prefix(count))
}

/// Seconds of CPU that all of the process's threads have used.
func processCPUTime() -> Double {
    var time = timespec()
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
}

func environmentVariable(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }
