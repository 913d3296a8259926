import Foundation
import HangarModel
import HangarRender
import HangarStore

extension Command {
    static let prune: Command = Command(
        name: "prune", operands: "--older-than AGE", summary: "Remove old reports from the store.",
        details:
            "A payload's age is counted from the end of its period or, if it has none, from when it was stored. Symbols stay.",
        options: [.olderThan, .dryRun, .store, .format, .output],
        examples: ["hangar prune --older-than 90d", "hangar prune --older-than 2026-01-01 --dry-run"]
    ) { arguments in
        let presenter: Presenter = try Presenter(arguments)
        let now = Date()
        guard let moment = try arguments.moment(.olderThan, now: now)?.start, arguments.operands.isEmpty else {
            throw Failure("say what to remove, as in: hangar prune --older-than 90d")
        }
        guard Double(moment) <= now.timeIntervalSince1970 else {
            throw Failure(
                "\(arguments[.olderThan].last ?? "") is in the future, so that would remove every report. Nothing was removed."
            )
        }
        let store = try arguments.store(creating: false)
        defer { store.checkpointOrWarn() }
        let isTrial: Bool = arguments.has(.dryRun)
        let counts: (removed: Int, kept: Int) = try store.prune(before: moment, isTrial: isTrial)
        if !isTrial { try store.settle() }
        try presenter.finish(
            page: .pruned(counts, before: moment, isTrial: isTrial),
            json: .pruned(counts, before: moment, isTrial: isTrial))
        return .done
    }
}

extension Option {
    fileprivate static let olderThan: Option = Option(
        name: "older-than", value: "AGE", help: "An age (36h, 90d, 12w) or a date (2026-01-01).")
    fileprivate static let dryRun: Option = Option(name: "dry-run", help: "Only count what would be removed.")
}
