import Foundation
import HangarMonitor
import Synchronization

/// Bursts of work and sleep that are shorter than the time between two samples.
@inline(never) func alternate(_ seconds: Double) {
    let end = now() + seconds
    while now() < end {
        burn(.random(in: 0.001...0.004))
        doze(.random(in: 0.002...0.008))
    }
}

/// Spends its time in the monitor's own code.
@inline(never) func relabel(_ monitor: Monitor, _ seconds: Double) {
    let end = now() + seconds
    let text = String(repeating: "é", count: 300)
    while now() < end { monitor.expectingWait(text) {} }
}

@inline(never) func readSlowPipe() {
    let pipe = Pipe()
    Thread.detachNewThread {
        doze(0.35)
        pipe.fileHandleForWriting.write(Data([1]))
    }
    if pipe.fileHandleForReading.readData(ofLength: 1) != Data([1]) { say("interrupted") }
}

/// Reads from a port of its own, which never answers.
@inline(never) func readSlowSocket() {
    let server = socket(AF_INET, 1, 0)
    let client = socket(AF_INET, 1, 0)
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_addr.s_addr = UInt32(0x7f00_0001).bigEndian
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    withUnsafeMutableBytes(of: &address) { bytes in
        let address = bytes.bindMemory(to: sockaddr.self).baseAddress!
        precondition(bind(server, address, size) == 0 && listen(server, 1) == 0)
        precondition(getsockname(server, address, &size) == 0 && connect(client, address, size) == 0)
    }
    var timeout = timeval(tv_sec: 0, tv_usec: 350_000)
    var byte = UInt8(0)
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &timeout, socklen_t(MemoryLayout<timeval>.size))
    if recv(client, &byte, 1, 0) != -1 || errno != EAGAIN { say("interrupted") }
}

@inline(never) func waitForFileLock() {
    let held = open("orders.db", O_CREAT | O_RDWR, 0o600)
    let wanted = open("orders.db", O_RDWR)
    flock(held, LOCK_EX)
    Thread.detachNewThread {
        doze(0.35)
        close(held)
    }
    if flock(wanted, LOCK_EX) != 0 { say("interrupted") }
}

@inline(never) func waitForLock(_ withLock: @escaping @Sendable (() -> Void) -> Void) {
    let isHeld = DispatchSemaphore(value: 0)
    Thread.detachNewThread {
        withLock {
            isHeld.signal()
            compute(0.35)
        }
    }
    isHeld.wait()
    withLock {}
}

private nonisolated(unsafe) let pthreadMutex = {
    let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    pthread_mutex_init(mutex, nil)
    return mutex
}()

@Sendable func withPthreadMutex(_ body: () -> Void) {
    pthread_mutex_lock(pthreadMutex)
    body()
    pthread_mutex_unlock(pthreadMutex)
}

@inline(never) func computeAmongRivals(_ seconds: Double) {
    let end = now() + seconds
    for _ in 0..<ProcessInfo.processInfo.activeProcessorCount * 2 {
        Thread.detachNewThread { compute(end - now()) }
    }
    compute(end - now())
}

/// The watcher needs that lock to walk a stack, so it is held up for as long as the stall lasts.
@inline(never) func computeHoldingLoaderLock() {
    typealias Visit = @convention(c) (UnsafeRawPointer?, Int, UnsafeRawPointer?) -> Int32
    typealias Iterate = @convention(c) (Visit, UnsafeRawPointer?) -> Int32
    _ = unsafeBitCast(dlsym(nil, "dl_iterate_phdr"), to: Iterate.self)(
        { _, _, _ in
            burn(0.5)
            return 1
        }, nil)
}

@inline(never) func computeWithoutSignals(_ seconds: Double) {
    var signals = sigset_t()
    sigfillset(&signals)
    pthread_sigmask(SIG_BLOCK, &signals, nil)
    compute(seconds)
}

/// It gives up in the end, so that a failed test leaves no process.
@inline(never) func dozeUntilGo() {
    for _ in 0..<600 where access("go", F_OK) != 0 { doze(0.05) }
}

@inline(never) func waitForOwnReport() {
    let end = now() + 10
    while now() < end, !hasReport(endingIn: ".ongoing.json") { doze(0.01) }
}

func hasReport(endingIn ending: String) -> Bool {
    let names = try? FileManager.default.contentsOfDirectory(atPath: CommandLine.arguments[1])
    return names?.contains { $0.hasSuffix(ending) } == true
}

/// Has several monitors sample the main thread, while it and others allocate, load, unload and sleep.
@inline(never) func stress(_ seconds: Double) {
    let end = now() + seconds
    if dlopen("libz.so.1", RTLD_NOW | RTLD_NOLOAD) != nil { say("already loaded") }
    let others = (0..<4).map { Monitor.start(directory: "stress-\($0)") }
    Thread.detachNewThread { while now() < end { churn() } }
    while now() < end {
        for _ in 0..<4 { churn() }
        let start = now()
        if usleep(200) != 0 || poll(nil, 0, 1) != 0 || now() - start < 0.0012 { say("interrupted") }
    }
    for other in others { other.stop() }
}

@inline(never) func churn() {
    for size in 1...200 { free(malloc(size * 997)) }
    // Nothing else has it loaded, so each turn maps and unmaps it.
    guard let library = dlopen("libz.so.1", RTLD_NOW) else { return say("no library") }
    dlclose(library)
}
