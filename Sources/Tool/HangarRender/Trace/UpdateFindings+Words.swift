import HangarAnalysis
import HangarModel

extension UpdateFindings {
    /// Each with what to do about it, worst first within its kind. The subject is a view or a property.
    func worst(showsAll: Bool) -> [(subject: String, words: (title: String, details: [String]))] {
        let limit = showsAll ? .max : 3
        return longBodies.prefix(limit).map { ($0.view, $0.words) }
            + (crowdedFrames.map { [($0.view, $0.words)] } ?? [])
            + fanOuts.prefix(limit).map { ($0.property, $0.words) }
    }
}

extension UpdateFindings.LongBody {
    fileprivate var words: (title: String, details: [String]) {
        let sampled = inside.reduce(0) { $0 + $1.seconds }
        // One stray sample would name whatever it happened to hit.
        let blame =
            sampled < 0.01 ? "Too few samples fell in them to say where the time went." : "Inside: \(inside.sentence)"
        return (
            "Long body: \(view)",
            [
                "\(Format.count(count, "update")) took over 0.5 ms in its own code: \(Format.time(seconds)) in all, and "
                    + "\(Format.time(longest)) at most.", blame,
            ] + (sampled < 0.01 ? [] : ["Fix: Do that work once, outside the body, and keep the result in the model."])
        )
    }
}

extension UpdateFindings.CrowdedFrames {
    fileprivate var words: (title: String, details: [String]) {
        (
            "\(Format.count(frames, "frame")) missed through many short updates",
            [
                "Each had about \(Format.count(updates / frames)) updates or checks, taking "
                    + "\(Format.time(seconds / Double(frames))). \(view) has the most of that time.",
                "Fix: Making each faster helps little. Find what causes so many.",
            ]
        )
    }
}

extension UpdateFindings.FanOut {
    fileprivate var words: (title: String, details: [String]) {
        let effects: [String?] = [
            updates > 0 ? Format.count(updates, "update") : nil,
            checks > 0 ? "\(Format.count(checks, "check")) that ended without a run" : nil,
        ]
        let waste = unnecessary > 0 ? " \(Format.count(unnecessary)) of the updates changed nothing." : ""
        let advice: String =
            if checks > updates {
                "Fix: Keep a value that changes this often out of what all views share, or share only the coarse "
                    + "fact that they need."
            } else if unnecessary > 0 {
                "Fix: If each view needs only its own part, give each its own observable value."
            } else {
                "None is known to be needless, and a loop of writes to many objects would look the same."
            }
        return (
            "Fan-out: \(property)\(writer.map { ", written by \($0)" } ?? "")",
            [
                "\(Format.count(writes, "write")) caused \(Format.list(effects.compactMap(\.self))), and one reached "
                    + "\(Format.count(widest, "view")).\(waste)",
                advice,
            ]
        )
    }
}

extension UpdateFindings: JSONConvertible {
    var json: JSON {
        JSON([
            "longBodies": longBodies.map {
                JSON([
                    "name": $0.view, "count": $0.count, "seconds": $0.seconds, "longest": $0.longest,
                    "inside": $0.inside,
                ])
            },
            "crowdedFrames": crowdedFrames.map {
                JSON(["frames": $0.frames, "updates": $0.updates, "seconds": $0.seconds, "name": $0.view])
            },
            "fanOuts": fanOuts.map {
                JSON([
                    "property": $0.property, "writer": $0.writer, "writes": $0.writes, "widest": $0.widest,
                    "updates": $0.updates, "unnecessary": $0.unnecessary, "checks": $0.checks,
                ])
            },
        ])
    }
}
