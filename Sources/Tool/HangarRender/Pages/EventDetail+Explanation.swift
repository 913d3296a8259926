import HangarAnalysis
import HangarModel

extension EventDetail {
    /// What happened, in sentences.
    var explanation: [String] { account + (event.measurements?.sentences ?? []) }

    private func hangSentence(lasting time: String) -> String {
        let setting = event.kind == .backgroundHang ? " That was in the background, and is in no hang rate." : ""
        guard event.executor != .pool else {
            let threads = event.threads.count > 1 ? " on \(event.threads.count) threads, which --threads shows" : ""
            return "The cooperative pool was held up for \(time)\(threads).\(setting)"
        }
        let subject = event.measurements?.watched.flatMap { $0 == "main" ? nil : "\"\($0)\"" } ?? "The main thread"
        return "\(subject) did not respond for \(time)\(event.hangType.map { " (\($0))" } ?? "").\(setting)"
    }

    private var account: [String] {
        let note =
            event.context.release.isSimulated ? ["This is one of Xcode's test payloads, and made up."] : []
        if let ending = event.termination {
            let cycle = summary.causes.first?.cycle
            let repeating = cycle.map { Format.list($0) }
            return note + Explanation.paragraphs(ending, cycle: repeating, sign: sign, facts: event.statedFacts)
        }
        let size = event.size ?? "an unrecorded amount"
        let sentence: String =
            switch event.kind {
            case _ where event.unit == .share:
                "Apple gives this signature \(size) of the build's \(event.kind.plural). Its stacks are a sample of them."
            case .leak: "The app leaked \(size)."
            case .hang, .backgroundHang: hangSentence(lasting: event.duration == nil ? "an unrecorded time" : size)
            case .growth: "The app's memory grew steadily."
            case .launch: "The app took \(event.duration == nil ? "too long" : size) to launch."
            case .cpu where event.particulars?.limit != nil: "The app used more CPU time than the system allows."
            case .diskWrite where event.particulars?.limit != nil: "The app wrote more to disk than the system allows."
            case .cpu:
                "The app used \(size) of CPU time\(event.sampledDuration.map { " in \(Format.amount($0, .seconds))" } ?? ""), which is past its limit."
            case .diskWrite: "The app wrote \(size) to disk, which is past the system's limit."
            default: event.profileSentence
            }
        return note + [sentence] + coverage + event.statedFacts
    }

    private var coverage: [String] {
        // The monitor's own thread always leaves a little, which is not worth a word.
        guard let unsampled = event.unsampledCPUTime, unsampled > event.tree.samples / 50 else { return [] }
        return [
            "Its stacks cover \(Format.amount(event.tree.samples, .seconds)) of that. The monitor samples only the busiest "
                + "threads, and only once the use is high, so what took the rest is unknown."
        ]
    }
}

extension Event {
    /// Its weight in words. A signature's is its own, without its part of those that Apple does not list.
    var size: String? {
        let unlisted = unit == .share ? particulars?.unplacedSamples ?? 0 : 0
        let ownPart = unlisted > 0 ? tree.samples / (tree.samples + unlisted) : 1
        return weight.map { Format.amount($0 * ownPart, unit) }
    }
}
