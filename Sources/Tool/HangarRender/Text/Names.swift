import HangarAnalysis
import HangarModel

extension Kind {
    var singular: String {
        switch self {
        case .hang: "hang"
        case .launch: "slow launch"
        case .cpu: "CPU report"
        case .diskWrite: "disk-write report"
        case .crash: "crash"
        case .watchdog: "watchdog kill"
        case .memory: "memory kill"
        case .kill: "system kill"
        case .profile: "profile"
        case .backgroundHang: "background hang"
        case .growth: "memory growth report"
        case .leak: "leak"
        }
    }

    var plural: String { singular + (self == .crash || self == .launch ? "es" : "s") }

    func counted(_ number: Int) -> String { "\(Format.count(number)) \(number == 1 ? singular : plural)" }

    /// What a share of this kind is a share of. App Store Connect gives weights of its own, and no time or bytes.
    func whole(in unit: Unit) -> String {
        switch self {
        case _ where unit == .share: "Apple's weight"
        case .hang: "sampled hang time"
        case .backgroundHang: "sampled hang time in the background"
        case .launch: "sampled launch time"
        case .cpu: "reported CPU time"
        case .diskWrite: "sampled disk writes"
        case .profile: "the samples"
        case .leak: "the leaked bytes"
        default: "the \(plural)"
        }
    }
}

/// `peakMemory` as `peak memory`.
func spaced(_ name: String) -> String {
    name.map { $0.isUppercase ? " " + $0.lowercased() : String($0) }.joined().split(separator: " ").map { word in
        ["cpu": "CPU", "gpu": "GPU", "url": "URL", "wifi": "Wi-Fi", "voip": "VoIP"][word] ?? String(word)
    }.joined(separator: " ")
}

extension Metric {
    var title: String { spaced(rawValue).sentenceCased }
}

extension ExitReason {
    var title: String { spaced(rawValue) }
}

extension ThreadState {
    var title: String {
        switch self {
        case .running: "running"
        case .starved: "waiting for a CPU"
        case .blockedOnLock: "blocked on a lock"
        case .blockedOnFile: "blocked on a file"
        case .blockedOnNetworkOrIPC: "blocked on the network or another process"
        case .asleep: "asleep"
        case .blocked: "blocked in the kernel"
        }
    }
}

extension Advice {
    /// What the stack looks like, and how that is known.
    var sentence: String {
        "Looks like \(title), \(isBackedByOwnName ? "going by library names and its own" : evidence.title)."
    }
}

extension Advice.Evidence {
    fileprivate var title: String {
        switch self {
        case .functionNames: "going by function names"
        case .libraryNames: "going by library names alone"
        case .systemCalls: "going by its system calls"
        case .threads: "since the process had 64 or more"
        case .repetition: "since the stack repeats"
        case .kernelFrames: "going by the kernel's own frames"
        }
    }
}

extension Dependency {
    var title: String { "the \(isPackage ? "package" : "module") \(name)" }
}

extension Release {
    var appTitle: String { (app ?? "App with no bundle id") + (isSimulated ? " (simulated)" : channel.note) }

    var title: String { "\(appTitle) \(version == nil && build == nil ? "of unknown version" : name)" }
}
