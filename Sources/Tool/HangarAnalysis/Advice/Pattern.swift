import HangarModel

/// A known way of being slow.
///
/// Where several match a stack, the first wins: decoding an image also draws and reads a file.
///
/// | Pattern | Without system symbols, known by |
/// |---|---|
/// | `modelInference`, `captureSession` | Core ML; a wait in AVFoundation's capture |
/// | `formatter`, `regularExpression`, `collation` | ICU fits all three. Swift's own regex library fits only the second |
/// | `htmlImport`, `runLoopWait`, `sleep` | Each has libraries that fit `fileIO` too |
/// | `imageDecoding` | ImageIO and the codecs |
/// | `database` | SQLite, Core Data, SwiftData |
/// | `synchronousRequest` | CFNetwork, Network, DNS |
/// | `synchronousIPC` | XPC |
/// | `lockWait` | The kernel, called from libdispatch, pthread or the unfair lock |
/// | `jsonParsing` | The standard library calling Foundation, under Foundation itself or the app's `init(from:)` or `encode(to:)` |
/// | `fileIO` | The kernel, called from Foundation or the app |
/// | `layout` | Auto Layout, SwiftUI's attribute graph, text layout |
/// | `drawing` | Core Graphics, Core Image |
/// | `paging` | A page fault among the kernel's frames |
/// | `manyThreads` | 64 threads or more, or the report's word that it reached that limit |
/// | `recursion` | A stack overflow |
package enum Pattern: String, CaseIterable, Sendable {
    case modelInference, captureSession, htmlImport, formatter, regularExpression, collation, imageDecoding, database
    case synchronousRequest, synchronousIPC, sleep, lockWait, runLoopWait, jsonParsing, fileIO, layout, drawing
    case paging, manyThreads, recursion

    /// What a thread must be doing for a pattern to explain its time.
    enum Activity { case computing, waiting, either }

    /// How to know a pattern in the frames that a cause called, and what to do about it.
    struct Rule {
        let title: String
        /// Parts of the function names that give the pattern away.
        var functions: [String] = []
        /// Libraries whose presence on a stack is enough, since they do nothing else.
        var libraries: [String] = []
        /// Runs of libraries, from the outside in, that give it away where there are no function names.
        /// `App` is the cause itself.
        var chains: [[String]] = []
        /// Parts of the app's own function's name, in lower case. They only choose among patterns that the libraries fit.
        var hints: [String] = []
        var activity: Activity = .either
        /// What the thread is doing when such a stack ends in the kernel.
        var wait: ThreadState = .blocked
        let fix: String
        /// What Hangar's own libraries offer, where the platform has nothing as good.
        var remedy: String?
    }

    static let kernel: String = "libsystem_kernel.dylib"

    /// Runs of libraries, from the outside in, that several patterns pass through. Only function names tell those apart.
    static let lookalikes: [(chain: [String], patterns: [Pattern])] = [
        (["libicucore.A.dylib"], [.formatter, .regularExpression, .collation]),
        (["lib_FoundationICU.so"], [.formatter, .regularExpression, .collation]),
        (["libsystem_c.dylib", kernel], [.sleep, .fileIO]),
        (["UIFoundation", "CoreFoundation", kernel], [.htmlImport, .fileIO]),
        (["Foundation", "CoreFoundation", kernel], [.runLoopWait, .fileIO]),
        (["App", "CoreFoundation", kernel], [.runLoopWait, .fileIO]),
    ]

    package var title: String { rule.title }

    var rule: Rule {
        switch self {
        case .modelInference:
            Rule(
                title: "loading or running a Core ML model", libraries: ["CoreML", "Espresso"],
                fix: "Load the model once, and predict off the main thread. MLModel has async calls for both.")
        case .captureSession:
            Rule(
                title: "waiting for a capture session", libraries: ["AVFCapture"], activity: .waiting,
                fix: "Starting, stopping and configuring an AVCaptureSession block until the camera answers. Do those "
                    + "on a serial queue of their own.")
        case .htmlImport:
            Rule(
                title: "importing HTML into an attributed string", functions: ["NSHTMLReader"],
                fix: "The HTML importer runs WebKit and waits for it. Convert the text ahead of time and keep the "
                    + "result, or use Markdown, which AttributedString parses on any thread.")
        case .regularExpression:
            Rule(
                title: "a regular expression",
                functions: ["NSRegularExpression", "uregex_", "RegexMatcher", "RegexCompile"],
                libraries: ["libswift_StringProcessing.dylib", "libswift_StringProcessing.so"],
                hints: ["regex", "regularexpression"], activity: .computing,
                fix:
                    "Compile the expression once and keep it. Match long text off the main thread, and look for nested "
                    + "repeats, which can take exponential time.")
        case .collation:
            Rule(
                title: "comparing strings by locale",
                functions: [
                    "ucol_", "RuleBasedCollator", "CompareStringsWithLocale", "localizedCompare",
                    "localizedStandardCompare", "localizedCaseInsensitiveCompare",
                ], activity: .computing,
                fix: "A comparison by locale is far slower than a plain one. Sort off the main thread, and keep the "
                    + "sorted order instead of sorting again.")
        case .runLoopWait:
            Rule(
                title: "waiting in a nested run loop", functions: ["CFRunLoopServiceMachPort"], activity: .waiting,
                fix: "Running the run loop until something happens holds up its caller. Await the result, or carry on "
                    + "in a completion handler.")
        case .paging:
            Rule(
                title: "waiting for memory to be paged in",
                fix: "The code on the stack only touched memory that had been swapped out or not yet read. Lower the "
                    + "footprint: look for leaks and unbounded caches, and for large mapped files.")
        case .formatter:
            Rule(
                title: "building or running a formatter",
                functions: ["DateFormatter", "NumberFormatter", "MeasurementFormatter", "udat_open", "unum_open"],
                hints: ["format"], activity: .computing,
                fix:
                    "Use formatted(), which reuses its formatters, or make one and keep it: each new one loads locale data."
            )
        case .imageDecoding:
            Rule(
                title: "image decoding",
                functions: ["CGImageSourceCreate", "UIImage initWithData", "IIO_Reader"],
                libraries: ["ImageIO", "AppleJPEG", "AppleJPEGXL", "CMPhoto", "libJPEG.dylib", "libPng.dylib"],
                fix:
                    "Decode at the size shown and off the main thread, with byPreparingThumbnail(ofSize:) or CGImageSourceCreateThumbnailAtIndex."
            )
        case .database:
            Rule(
                title: "database I/O", functions: ["sqlite3_", "NSManagedObjectContext", "realm::"],
                libraries: ["libsqlite3.dylib", "CoreData", "SwiftData", "Realm"], wait: .blockedOnFile,
                fix:
                    "Run queries and saves on a background context or queue. Index what is searched, and put many writes into one transaction."
            )
        case .synchronousRequest:
            Rule(
                title: "a synchronous request",
                functions: ["sendSynchronousRequest", "SendSynchronousRequest", "getaddrinfo"],
                libraries: [
                    "CFNetwork", "Network", "libnetwork.dylib", "libsystem_info.dylib", "libsystem_dnssd.dylib",
                ],
                wait: .blockedOnNetworkOrIPC,
                fix:
                    "Use an async call, such as URLSession's, and never pass a remote URL to Data(contentsOf:). The thread waits for as long as the other side takes."
            )
        case .synchronousIPC:
            Rule(
                title: "a synchronous call to another process",
                functions: ["with_reply_sync", "WAITING_FOR_A_SYNCHRONOUS_REPLY"],
                libraries: ["libxpc.dylib"], wait: .blockedOnNetworkOrIPC,
                fix: "The keychain, the pasteboard, location and the like ask a system service and wait for it. Call "
                    + "them off the main thread, and keep the answer.")
        case .jsonParsing:
            Rule(
                title: "JSON parsing or other coding",
                functions: [
                    "JSONDecoder", "JSONEncoder", "JSONSerialization", "JSONReader", "JSONScanner",
                ],
                // Codable's containers are in the standard library, between two layers of the decoder.
                chains: [["Foundation", "libswiftCore.dylib", "Foundation"]], activity: .computing,
                fix:
                    "Decode in a @concurrent function and hand over the finished values. Decode only the fields and pages that are needed, and only once."
            )
        case .sleep:
            Rule(
                title: "a sleep", functions: ["nanosleep", "usleep", "sleepForTimeInterval", "Thread.sleep"],
                hints: ["sleep"], activity: .waiting, wait: .asleep,
                fix: "Use Task.sleep or a timer, or wait for the event itself. Sleeping holds the thread.")
        case .lockWait:
            Rule(
                title: "a lock or semaphore wait",
                functions: [
                    "semaphore_wait", "psynch_mutexwait", "psynch_cvwait", "psynch_rw", "ulock_wait",
                    "DISPATCH_WAIT_FOR_QUEUE",
                ],
                chains: [
                    ["libdispatch.dylib", Self.kernel], ["libsystem_pthread.dylib", Self.kernel],
                    ["libsystem_platform.dylib", Self.kernel],
                ],
                activity: .waiting, wait: .blockedOnLock,
                fix:
                    "Await the result instead of blocking on a semaphore, a group or sync, and hold locks only briefly and never across I/O."
            )
        case .fileIO:
            Rule(
                title: "file I/O",
                functions: [
                    "NSFileManager", "FileManager.", "ContentsOfFile", "writeToFile", "readBytesFromFile", "fsync",
                    "getattrlist", "fread", "fwrite", "fopen",
                ],
                libraries: ["libcopyfile.dylib", "libremovefile.dylib", "CoreServicesInternal"],
                chains: [["Foundation", Self.kernel], ["App", Self.kernel]], wait: .blockedOnFile,
                fix: "Read and write files off the main thread. Write less often and in larger pieces, and do not "
                    + "rewrite a whole file for a small change.",
                remedy: "HangarKit's Debouncer turns a burst of changes into one write.")
        case .layout:
            Rule(
                title: "layout",
                functions: ["NSISEngine", "systemLayoutSizeFitting", "layoutIfNeeded", "sizeThatFits"],
                libraries: ["CoreAutoLayout", "AttributeGraph", "UIFoundation", "CoreText"], activity: .computing,
                fix:
                    "Lay out only what is on screen, cache measured sizes, and do not force layout in a loop. With Auto "
                    + "Layout, keep constraints in place and change their constants. In SwiftUI, use lazy stacks and "
                    + "nest less. In a list, a diffable data source updates only the rows that differ.")
        case .drawing:
            Rule(
                title: "heavy custom drawing", functions: ["drawRect:", "CGContextDraw", "CGContextFill"],
                libraries: ["CoreGraphics", "libRIP.A.dylib", "CoreImage", "RenderBox"], activity: .computing,
                fix: "Draw once, off the main thread, into an image and reuse it. Redraw only the rectangle that "
                    + "changed, and let layers do corners, shadows and gradients.")
        case .manyThreads:
            Rule(
                title: "too many threads", functions: ["pthread_create"],
                fix: "Work that blocks on a concurrent queue makes the system start thread after thread. Use a few "
                    + "serial queues, or a task group with a limit, and do not block in them.")
        case .recursion:
            Rule(
                title: "runaway recursion",
                fix: "The stack ran out in calls that repeat. Look for a missing base case, a cycle in the data, or a "
                    + "property that reads or sets itself.")
        }
    }
}
