import HangarAnalysis
import HangarModel

// A finding in words: what moved, by how much and how surely, since when, for how many, in which function, and what to do.
// The terminal, the pages and the alerts all use these.

extension Finding {
    /// What sort of finding it is.
    var heading: String {
        switch shape {
        case .regression: "Regression"
        case .improvement: "Improvement"
        case .incident: incident?.isOngoing == false ? "Past incident" : "Incident"
        case .newCause: "New cause"
        case .fixConfirmed: "Confirmed fix"
        case .returned:
            switch standing?.outcome {
            case .failed: "Failed fix"
            case .grown: "Grown cause"
            default: "Returned cause"
            }
        }
    }

    /// With no full stop.
    var title: String {
        let release = releases.map { $0.candidate.name + $0.candidate.channel.note } ?? ""
        if let standing {
            let what = "\(kind?.plural ?? "reports") in \(standing.function)"
            return switch standing.outcome {
            case .confirmed: "\(what) are fixed in \(release)"
            case .failed: "\(what) go on in \(release)"
            case .grown: "\(what), which were ignored, are \(size)"
            default: "\(what) are back in \(release)"
            }
        }
        if case .sightings = basis, let suspect = suspects.first {
            return "\(suspect.cause.group.kind.plural) in \(suspect.cause.label.title), in \(release)"
        }
        let subject = "the \(measure?.title ?? "rate")"
        guard let incident else { return "\(subject) is \(size) in \(release)" }
        let place = incident.slice.map { " \($0.place)" } ?? ""
        let verb = incident.isOngoing ? "is" : "was"
        if incident.basis == .burstOfReports { return "a burst of \(kind?.plural ?? "reports") \(incident.period)" }
        return "\(subject) \(verb) \(size)\(place) \(incident.period)"
    }

    private var size: String {
        guard let ratio, ratio.value.isFinite else { return "up from zero" }
        let qualifier =
            switch basis {
            case .storm: "at least "
            case .reportMix: "about "
            default: ""
            }
        if ratio.value >= Format.leastMultiple {
            return "\(qualifier)\(Format.number(min(ratio.value, 1e6))) times as high"
        }
        return "\(ratio.value > 1 ? "up" : "down") \(qualifier)\(Format.change(ratio.value).drop { !$0.isNumber })"
    }

    /// The figures, and how they are known.
    var evidence: String {
        let interval = ratio.map { "interval \($0.intervalTitle)" } ?? ""
        let move = measure.flatMap { measure in rates.map { measure.move($0) } } ?? ""
        let base = releases?.base.name ?? ""
        let start =
            since.map { " Since \(Format.date($0))\(useShare.map { ", now \(Format.percent($0)) of use" } ?? "")." }
            ?? ""
        switch basis {
        case .comparison(let design):
            let still =
                remainder.map { " It is still in \($0.release.name), at \(Format.change($0.ratio.value))." } ?? ""
            return "Against \(base): \(move), \(interval).\(still)\(start) \(design.sentence)"
        case .storm:
            let floor = measure.flatMap { measure in rates.map { measure.move($0, toFloor: true) } } ?? ""
            let use = sessionHours == nil ? "even if it had all of the fleet's use" : "going by Sentry's sessions"
            return "Against \(base): \(floor), \(use).\(start)"
        case .reportMix:
            return
                "Against \(base), \(interval).\(start) Inferred: its use is not known yet, so this goes by how many other "
                + "diagnostics it has sent."
        case .incident(let incident):
            return incident.evidence(move: move, interval: interval)
        case .mark(let standing):
            let installs =
                shape == .returned ? reach.installs.map { " It has reached \(Format.count($0, "install"))." } : nil
            return "\(standing.markSentence) \(standing.evidence)\(installs ?? "")\(start)"
        case .sightings:
            let earlier =
                suspects.first?.earlierRelease.map { "\($0.name) had it, and \(base) did not" }
                ?? "No earlier release had it"
            let share =
                suspects.first.map { " It is \(Format.percent($0.share)) of \($0.cause.group.whole)." } ?? ""
            return
                "\(earlier). \(reachTitle?.sentenceCased ?? "Seen")\(since.map { " since \(Format.date($0))" } ?? "").\(share)"
        }
    }

    /// Nil where the title names the function, or there is none to look for.
    var blame: String? {
        if case .sightings = basis { return nil }
        guard shape != .improvement, standing == nil, let kind else { return nil }
        guard !hasIgnoredCauses else {
            return "\(Format.list(suspects.map(\.phrase) + ["a part in an ignored cause"]).sentenceCased)."
        }
        guard !suspects.isEmpty else {
            return reachTitle.map { "No one cause stands out in \($0)." } ?? "No \(kind.singular) report names a cause."
        }
        return "\(Format.list(suspects.map(\.phrase)).sentenceCased)\(reachTitle.map { ": \($0)" } ?? "")."
    }

    /// What to do. Where there are no links to follow, it names the commands.
    func nextStep(namesCommands: Bool) -> String? {
        let look = suspects.first.map { namesCommands ? "hangar cause \($0.cause.id.prefix(8))" : "the cause" }
        switch shape {
        case .improvement, .fixConfirmed:
            return nil
        case .regression:
            let comparison = releases.map {
                namesCommands ? "hangar compare \($0.base.name) \($0.candidate.name)" : "the comparison"
            }
            let action = useShare ?? 0 < 0.9 && isInLatest ? "Pause the rollout" : "Plan a fix"
            return "\(action), and see \(look ?? comparison ?? "")."
        case .incident:
            let action =
                incident?.slice.flatMap { $0.dimension == .release ? nil : "Try it on \($0.title)" }
                ?? "Check what changed on \(since.map(Format.date) ?? "that day") in servers, flags and data"
            return "\(action)\(look.map { ", and see \($0)" } ?? "")."
        case .newCause:
            return "See \(look ?? "") for its callers and a fix."
        case .returned:
            let action =
                switch standing?.outcome {
                case .failed: "Check that the fix is in that build"
                case .grown: "Decide about it again"
                default: "Look for a fix that was undone"
                }
            return "\(action)\(look.map { ", and see \($0)" } ?? "")."
        }
    }

    private var reachTitle: String? {
        guard reach.events > 0 else { return nil }
        let installs = reach.installs.map {
            " from \(reach.eventsWithoutInstall > 0 ? "at least " : "")\(Format.count($0, "install"))"
        }
        return Format.count(reach.events, "report") + (installs ?? "")
    }
}

extension Suspect {
    var earlierRelease: Release? { if case .returned(let release) = change { release } else { nil } }

    /// Its change as JSON has it.
    var changeName: String {
        switch change {
        case .new: "new"
        case .grown: "grown"
        case .returned: "returned"
        case .dominant: "dominant"
        case .marked: "marked"
        }
    }

    fileprivate var phrase: String {
        let place = cause.label.title + cause.placeNote
        return switch change {
        case .new: "a new cause, \(place)"
        case .grown: "more in \(place)"
        case .returned(let release): "a cause last seen in \(release.name), \(place)"
        case .dominant, .marked: "mostly in \(place)"
        }
    }
}

extension Incident {
    fileprivate var period: String {
        isOngoing ? "since \(Format.date(days.lowerBound))" : Format.period(days)
    }

    fileprivate func evidence(move: String, interval: String) -> String {
        let names = Format.list(releases.reversed().map(\.name), limit: 2)
        let share = slice == nil && spared.isEmpty ? "" : " That is \(Format.percent(useShare)) of use."
        switch basis {
        case .earlierDays:
            let others = slice.flatMap {
                [.os: ", and not on other systems", .device: ", and not on other models"][$0.dimension]
            }
            let verdict =
                spared.isEmpty
                ? "so no release brought it"
                : "but not in \(Format.list(spared.reversed().map(\.name), limit: 2)), so it takes both the build and something of that date"
            return "\(move.sentenceCased), \(interval). It moved within \(names)\(others ?? ""), \(verdict).\(share)"
        case .otherSystems:
            return
                "Against other systems on the same releases, models and days: \(move), \(interval).\(share) Those who update "
                + "their system early may differ."
        case .burstOfReports:
            return "At least \(Format.number(rates.candidate)) a day in \(names), where the days before explain "
                + "\(Format.number(rates.base)). It goes by diagnostics alone."
        }
    }
}

extension Incident.Slice {
    var title: String { dimension == .device ? DeviceName.title(of: value) : value }
    var place: String { "\(dimension == .release ? "in" : "on") \(title)" }
}

extension Design {
    /// How the releases were held against each other.
    var sentence: String {
        let sampled = isSampled ? "a sample of " : ""
        let who =
            switch linking {
            case .paired: "Each of \(sampled)\(Format.count(pairedInstalls, "install")) is held against itself"
            case .clustered:
                "\(sampled)\(Format.count(installs?.candidate ?? 0, "install")) are held against \(Format.count(installs?.base ?? 0)) others"
                    .sentenceCased
            case .unlinked: "Like devices are compared, with no install ids"
            }
        let when =
            switch days {
            case .shared(let count): "on the \(count == 1 ? "day" : Format.count(count, "day")) that the releases share"
            case .splitAtIncident: "with an incident's days kept apart"
            case .all: "over each release's own days"
            }
        return "\(who), \(when)."
    }
}
