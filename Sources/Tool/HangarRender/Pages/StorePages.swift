import HangarAnalysis
import HangarModel
import HangarPipeline

/// What the commands that look after the store have to say.
extension Page {
    package static func ingested(
        _ inputs: Inputs, symbols: [(binary: Binary, isNew: Bool)], again: Bool, store: String?
    ) -> Page {
        var page = Page()
        let payloads = Format.count(inputs.read, again || store == nil ? "payload" : "new payload")
        let opening = store.map {
            again ? "Read \(payloads) again from the originals in \($0)." : "Stored \(payloads) in \($0)."
        }
        var sentences = [opening ?? "The collector has taken \(payloads). Only its admin token is told which were new."]
        if inputs.duplicates > 0 { sentences.append("Passed over \(Format.count(inputs.duplicates, "duplicate")).") }
        if !inputs.rejected.isEmpty { sentences.append("Rejected \(Format.count(inputs.rejected.count, "input")).") }
        page.paragraph(sentences.joined(separator: " "))
        page.symbols(symbols)
        return page
    }

    package static func symbolsAdded(_ symbols: [(binary: Binary, isNew: Bool)], store: String) -> Page {
        var page = Page()
        page.paragraph("Stored \(Format.count(symbols.count(where: \.isNew), "new symbol file")) in \(store).")
        page.symbols(symbols)
        return page
    }

    private mutating func symbols(_ symbols: [(binary: Binary, isNew: Bool)]) {
        list(
            symbols.map {
                "\($0.binary.id?.description ?? "") \($0.binary.name ?? "")\($0.isNew ? "" : " (there already)")"
            })
    }

    package static func symbolFiles(_ files: [StoredSymbols]) -> Page {
        var page = Page()
        page.paragraph("The store has \(Format.count(files.count, "symbol file")).")
        page.table(
            ["Binary", "UUID", "Size", "Added"],
            files.map {
                [
                    $0.name, $0.id.description, Format.amount(Double($0.size), .bytes),
                    Format.date($0.added.day),
                ]
            })
        return page
    }

    package static func checked(_ check: StoreCheck) -> Page {
        Page { page in
            let counts = [
                check.payloads.map { Format.count($0, "payload") },
                check.symbolFiles.map { Format.count($0, "symbol file") },
            ]
            let content = Format.list(counts.compactMap(\.self))
            let store = "The store at \(check.location)"
            if check.faults.isEmpty, !check.isRepaired { return page.paragraph("\(store) is whole: \(content).") }
            page.paragraph(
                check.faults.isEmpty
                    ? "No damage was found in the store at \(check.location)."
                    : "\(store) \(check.isRepaired ? "was" : "is") damaged:")
            page.list(check.faults.map { "\($0)." })
            guard check.isRepaired else {
                return page.paragraph("hangar check --repair rebuilds its facts from the originals.")
            }
            page.paragraph(
                "Its facts have been rebuilt from the originals, and it now has \(content). \(check.lost.isEmpty ? "Nothing was lost." : "These are lost, unless a backup or your own files have them:")"
            )
            page.list(check.lost.map { "\($0)." })
        }
    }

    package static func backedUp(_ backup: Backup, to folder: String) -> Page {
        Page {
            $0.paragraph(
                "Copied \(Format.count(backup.payloads, "payload")) and \(Format.count(backup.symbolFiles, "symbol file")) to \(folder), which opens as a store."
            )
        }
    }

    package static func forgot(payloads: Int, in store: String) -> Page {
        let removed =
            "Removed \(Format.count(payloads, "payload")) from \(store). Backups, and the files that were ingested, still have theirs."
        return Page { $0.paragraph(payloads == 0 ? "The store at \(store) has no payload with that id." : removed) }
    }

    package static func migrated(_ counts: Migration, to store: String) -> Page {
        var page = Page()
        page.paragraph(
            "Copied \(Format.count(counts.copied, "payload")) and \(Format.count(counts.symbolFiles, "symbol file")) "
                + "to the store at \(store)."
                + (counts.present > 0 ? " It had \(Format.count(counts.present, "payload")) already." : ""))
        return page
    }

    package static func pruned(_ counts: (removed: Int, kept: Int), before moment: Timestamp, isDryRun: Bool) -> Page {
        var page = Page()
        page.paragraph(
            "\(isDryRun ? "Would remove" : "Removed") \(Format.count(counts.removed, "payload")) from before "
                + "\(Format.spacedDateTime(moment)) UTC, leaving \(Format.count(counts.kept)).")
        return page
    }
}
