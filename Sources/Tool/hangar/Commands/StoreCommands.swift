import Foundation
import HangarModel
import HangarPipeline
import HangarRender
import HangarStore

/// The commands that look after a store.
extension Command {
    static let prune = Command(
        name: "prune", operands: "--older-than AGE", summary: "Remove old reports from the store.",
        details:
            "A payload's age is counted from the end of its period or, if it has none, from when it was stored. Symbols stay. "
            + "It works on a full disk, and gives the room back as it goes.",
        options: [.olderThan, .dryRun, .store, .format, .output],
        examples: ["hangar prune --older-than 90d", "hangar prune --older-than 2026-01-01 --dry-run"]
    ) { arguments in
        let presenter = try Presenter(arguments)
        guard let moment = try arguments.parameters().moment(Option.olderThan.name)?.start, arguments.operands.isEmpty
        else {
            throw Failure("say what to remove, as in: hangar prune --older-than 90d")
        }
        guard Double(moment) <= Date().timeIntervalSince1970 else {
            throw Failure(
                "\(arguments[.olderThan].last ?? "") is in the future, so that would remove every report. Nothing was removed."
            )
        }
        let store = try arguments.store(creating: false)
        defer { store.checkpointOrWarn() }
        let isDryRun = arguments.has(.dryRun)
        let counts = try store.prune(before: moment, isDryRun: isDryRun)
        if !isDryRun { store.settleOrWarn() }
        try presenter.finish(
            page: .pruned(counts, before: moment, isDryRun: isDryRun),
            json: .pruned(counts, before: moment, isDryRun: isDryRun))
        return .done
    }

    static let check = Command(
        name: "check", operands: "[--repair]", summary: "Is the store whole.",
        details:
            "It reads every page of the database, every original and every symbol file, and exits with 1 if any is "
            + "damaged. A repair rebuilds the facts from the originals, and names what it could not bring back.",
        options: [.repair, .store, .format, .output],
        examples: ["hangar check", "hangar check --repair --store /srv/hangar"]
    ) { arguments in
        let presenter = try Presenter(arguments)
        guard arguments.operands.isEmpty else { throw Failure("check takes no paths. A store goes after --store.") }
        let progress = ProgressLine()
        defer { progress.clear() }
        let place = arguments.placeOfStore
        let shown = (try? ClickHouseAddress(place).location) ?? place
        var check = try StoreCheck(at: shown, open: { try arguments.store(creating: false) }) {
            progress.show("Checked \(Format.count($0, "payload"))")
        }
        if arguments.has(.repair) {
            do {
                let store = try arguments.upgradedStore(at: place, .salvaging)
                defer { store.checkpointOrWarn() }
                try check.repair(store, with: arguments.rereader(showing: progress))
                store.settleOrWarn()
            } catch let error as StoreError where error.cause == .damage {
                throw Failure(
                    "the store at \(error.location) \(error.reason). That is past repair: restore a backup, or ingest the files into a new store."
                )
            }
        }
        progress.clear()
        try presenter.finish(page: .checked(check), json: .checked(check))
        return check.faults.isEmpty || check.isRepaired ? .done : .failedCheck
    }

    static let backup = Command(
        name: "backup", operands: "FOLDER", summary: "Copy the store, also while a collector runs.",
        details: "The folder must be new or empty. The copy has the reports, the symbols and a collector's tokens, and "
            + "opens with --store.",
        options: [.store, .format, .output], examples: ["hangar backup /backups/hangar-2026-10-05"]
    ) { arguments in
        let presenter = try Presenter(arguments)
        guard arguments.operands.count == 1, let folder = arguments.operands.first else {
            throw Failure("name one folder, as in: hangar backup /backups/today")
        }
        let progress = ProgressLine()
        defer { progress.clear() }
        let rereader = arguments.rereader(showing: progress)
        let backup = try Backup(of: arguments.store(creating: false), to: folder, with: rereader)
        progress.clear()
        try presenter.finish(page: .backedUp(backup, to: folder), json: .backedUp(backup, to: folder))
        return rereader.damaged.isEmpty ? .done : .failedCheck
    }

    static let forget = Command(
        name: "forget", operands: "--install ID", summary: "Remove all that one install sent.",
        details:
            "Its payloads go, originals included, and a store in a folder is written anew so that no trace of them is "
            + "left in its files. That takes free room of the database's size. What the install sends later is stored again.",
        options: [.install, .store, .format, .output],
        examples: ["hangar forget --install 6F9619FF-8B86-D011-B42D-00C04FC964FF"]
    ) { arguments in
        let presenter = try Presenter(arguments)
        let installs = arguments[.install].compactMap(Install.init)
        guard !installs.isEmpty, installs.count == arguments[.install].count, arguments.operands.isEmpty else {
            throw Failure("say whom to forget, as in: hangar forget --install ID")
        }
        let store = try arguments.store(creating: false)
        defer { store.checkpointOrWarn() }
        let damagedCopy = (store as? SQLiteStore)?.damagedCopy
        let removed = try store.forget(installs: installs.flatMap(store.numbers))
        if let damagedCopy {
            Console.say("removed \(damagedCopy) too, since it may have held that install's payloads.")
        }
        store.settleOrWarn()
        try presenter.finish(
            page: .forgot(payloads: removed, in: store.location), json: .forgot(payloads: removed, in: store.location))
        return .done
    }

    static let migrate = Command(
        name: "migrate", operands: "FROM TO", summary: "Copy one store into another.",
        details:
            "Each is a folder or the URL of a ClickHouse database. Reports, their originals and symbols are copied, "
            + "and FROM is not changed. Nothing is stored twice, so the same command resumes a copy that was "
            + "interrupted, or brings over what has come since.",
        options: [.format, .output] + Option.envelopeKeys,
        examples: ["hangar migrate /srv/hangar http://localhost:8123/hangar"]
    ) { arguments in
        let presenter = try Presenter(arguments)
        guard arguments.operands.count == 2 else { throw Failure("name two stores, as in: hangar migrate FROM TO") }
        let source = try Arguments.store(at: arguments.operands[0], .existing, upgrade: nil)
        let target = try arguments.upgradedStore(at: arguments.operands[1], .creating)
        guard source.location != target.location else { throw Failure("FROM and TO are the same store.") }
        defer { target.checkpointOrWarn() }

        let progress = ProgressLine()
        let migration: Migration
        do {
            defer { progress.clear() }
            migration = try Migration(from: source, to: target, with: arguments.rereader(showing: progress))
        } catch {
            throw Failure("\(error). What was copied stays, and the same command will copy the rest.")
        }
        target.settleOrWarn()
        try presenter.finish(
            page: .migrated(migration, to: target.location), json: .migrated(migration, to: target.location))
        return .done
    }
}

extension Option {
    fileprivate static let olderThan = Option(
        name: "older-than", value: "AGE", help: "An age (36h, 90d, 12w) or a date (2026-01-01).")
    fileprivate static let dryRun = Option(name: "dry-run", help: "Only count what would be removed.")
    fileprivate static let repair = Option(name: "repair", help: "Rebuild the facts from the originals.")
    fileprivate static let install = Option(
        name: "install", value: "ID", help: "The install's id, as the app sent it. Repeats.")
}
