import HangarModel
import HangarPipeline
import HangarRender
import HangarStore

extension Command {
    static let migrate: Command = Command(
        name: "migrate", operands: "FROM TO", summary: "Copy one store into another.",
        details:
            "Each is a folder or the URL of a ClickHouse database. Reports, their originals and symbols are copied, "
            + "and FROM is not changed. Nothing is stored twice, so the same command resumes a copy that was "
            + "interrupted, or brings over what has come since.",
        options: [.format, .output],
        examples: ["hangar migrate /srv/hangar http://localhost:8123/hangar"]
    ) { arguments in
        let presenter: Presenter = try Presenter(arguments)
        guard arguments.operands.count == 2 else { throw Failure("name two stores, as in: hangar migrate FROM TO") }
        let source: any Store = try Arguments.store(at: arguments.operands[0], creating: false, upgrading: false)
        let target: any Store = try Arguments.store(at: arguments.operands[1], creating: true)
        guard source.location != target.location else { throw Failure("FROM and TO are the same store.") }
        defer { target.checkpointOrWarn() }
        let progress = ProgressLine()
        let migration: Migration
        do {
            defer { progress.clear() }
            migration = try Migration(from: source, to: target) { progress.show("Read \(Format.count($0, "payload"))") }
        } catch {
            throw Failure("\(error). What was copied stays, and the same command will copy the rest.")
        }
        let counts: (copied: Int, present: Int, symbolFiles: Int) = (
            migration.copied, migration.present, migration.symbolFiles
        )
        try presenter.finish(page: .migrated(counts, to: target.location), json: .migrated(counts, to: target.location))
        return .done
    }
}
