/// A cell taken apart and put together again, for a database that does the adding.
extension CohortTotals.Cell {
    package enum Place: Sendable {
        /// These two have only `use.payloads`.
        case payloads, spanning
        case slot(Int)
        /// These two have only an amount.
        case exit(Visibility, ExitReason)
        case exits(Kind)
    }

    package typealias Part = (place: Place, use: CohortTotals.Use, amount: CohortTotals.Amount)

    /// What one payload adds to its cell.
    package static func parts(of metrics: Metrics) -> [Part] {
        guard metrics.showsUse else { return [] }
        var cell = CohortTotals.Cell()
        cell.add(metrics)
        let none: (use: CohortTotals.Use, amount: CohortTotals.Amount) = (CohortTotals.Use(), CohortTotals.Amount())
        var parts: [Part] = [(metrics.spansVersions ? .spanning : .payloads, none.use, none.amount)]
        for (slot, use) in cell.uses.enumerated() where use.payloads > 0 {
            parts.append((.slot(slot), use, slot < cell.amounts.count ? cell.amounts[slot] : none.amount))
        }
        for (measure, amount) in cell.exits {
            if case .exit(let visibility, let reason) = measure {
                parts.append((.exit(visibility, reason), none.use, amount))
            } else if case .exits(let kind) = measure {
                parts.append((.exits(kind), none.use, amount))
            }
        }
        return parts
    }

    mutating func add(_ part: Part) {
        switch part.place {
        case .payloads: payloads += part.use.payloads
        case .spanning: payloadsSpanningVersions += part.use.payloads
        case .slot(let slot):
            uses[slot].payloads += part.use.payloads
            uses[slot].sum += part.use.sum
            uses[slot].squares += part.use.squares
            if slot < amounts.count { amounts[slot].add(part.amount) }
        case .exit(let visibility, let reason):
            exits[.exit(visibility, reason), default: CohortTotals.Amount()].add(part.amount)
        case .exits(let kind): exits[.exits(kind), default: CohortTotals.Amount()].add(part.amount)
        }
    }
}

extension CohortTotals.Amount {
    fileprivate mutating func add(_ other: CohortTotals.Amount) {
        payloads += other.payloads
        sum += other.sum
        squares += other.squares
        products += other.products
    }
}
