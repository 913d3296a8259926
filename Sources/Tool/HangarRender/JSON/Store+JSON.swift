import HangarAnalysis
import HangarModel
import HangarPipeline

extension JSON {
    package static func ingested(_ inputs: Inputs, symbols: [(binary: Binary, isNew: Bool)], store: String?) -> JSON {
        JSON([
            "schema": schema, "store": store, "inputs": inputs,
            "symbols": symbols.map {
                JSON(["uuid": $0.binary.id?.description, "binary": $0.binary.name, "new": $0.isNew])
            },
        ])
    }

    package static func symbolFiles(_ files: [StoredSymbols]) -> JSON {
        JSON([
            "schema": schema,
            "symbols": files.map {
                JSON([
                    "uuid": $0.id.description, "binary": $0.name, "size": $0.size, "added": Format.dateTime($0.added),
                ])
            },
        ])
    }

    package static func checked(_ check: StoreCheck) -> JSON {
        JSON([
            "schema": schema, "store": check.location, "whole": check.faults.isEmpty || check.isRepaired,
            "faults": check.faults, "repaired": check.isRepaired,
            "lost": check.lost, "payloads": check.payloads, "symbolFiles": check.symbolFiles,
        ])
    }

    package static func backedUp(_ backup: Backup, to folder: String) -> JSON {
        JSON(["schema": schema, "store": folder, "payloads": backup.payloads, "symbolFiles": backup.symbolFiles])
    }

    package static func forgot(payloads: Int, in store: String) -> JSON {
        JSON(["schema": schema, "store": store, "removed": payloads])
    }

    package static func migrated(_ counts: Migration, to store: String) -> JSON {
        JSON([
            "schema": schema, "store": store, "copied": counts.copied, "present": counts.present,
            "symbolFiles": counts.symbolFiles,
        ])
    }

    package static func pruned(_ counts: (removed: Int, kept: Int), before moment: Timestamp, isDryRun: Bool) -> JSON {
        JSON([
            "schema": schema, "before": Format.dateTime(moment), "removed": counts.removed, "kept": counts.kept,
            "dryRun": isDryRun,
        ])
    }
}

extension JSON {
    package static func uploaded(_ inputs: Inputs) -> JSON { JSON(["schema": schema, "inputs": inputs]) }

    package static func refusal(_ reason: String, inputs: Inputs?) -> JSON {
        let json = JSON(["schema": schema, "error": reason])
        return inputs.map { json.adding(["inputs": $0]) } ?? json
    }
}
