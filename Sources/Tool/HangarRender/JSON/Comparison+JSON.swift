import HangarAnalysis
import HangarAnswers
import HangarModel

extension ComparisonAnswer {
    package var json: JSON {
        JSON([
            "schema": JSON.schema, "verdict": comparison.verdict.rawValue, "app": comparison.app,
            "simulated": comparison.isSimulated, "tolerance": comparison.tolerance, "confidence": Comparison.confidence,
            "unchecked": comparison.gap.map { JSON(["reason": $0.name, "explanation": $0.sentence]) },
            "base": comparison.base, "candidate": comparison.candidate, "storms": comparison.storms,
            "metrics": JSON.object(comparison.metrics.map { ($0.measure.name, $0.json) }),
            "causes": comparison.causes, "kinds": comparison.kinds, "budgets": budgets, "appleFigures": published,
            "missingSymbols": comparison.missingSymbols, "warnings": comparison.warnings(), "inputs": inputs,
        ])
    }
}

extension Pair: JSONConvertible where Value: JSONConvertible {
    var json: JSON { JSON(["base": base, "candidate": candidate]) }
}

extension Comparison.Side: JSONConvertible {
    var json: JSON {
        JSON([
            "name": name, "releases": releases.map(\.name), "channel": releases.first?.channel.rawValue,
            "payloads": payloads,
            "payloadsSpanningVersions": payloadsSpanningVersions, "undatedPayloads": undatedPayloads, "days": days,
        ])
    }
}

extension CohortTotals.Measure {
    var unitName: String { metric?.unit.rawValue ?? "exitsPerHour" }
}

extension MetricComparison: JSONConvertible {
    var json: JSON {
        JSON([
            "verdict": verdict.rawValue, "ratio": ratio?.value, "low": ratio?.low, "high": ratio?.high,
            "base": rates?.base, "candidate": rates?.candidate, "unit": measure.unitName, "source": source?.rawValue,
            "reason": doubt?.rawValue, "dataNeeded": dataNeeded, "unadjusted": unadjusted, "payloads": payloads,
            "leftOut": leftOut, "pooled": rates == nil ? nil : pooled, "extremes": extremes,
            "design": design.linking.rawValue, "sharedDays": design.sharedDays,
            "installs": design.installs?.json.adding(["paired": design.pairedInstalls, "sampled": design.isSampled]),
        ])
    }
}

extension MetricComparison.Extremes: JSONConvertible {
    var json: JSON { JSON(["payloads": payloads, "leftOut": areLeftOut, "otherwise": otherRates]) }
}

extension Storm: JSONConvertible {
    var json: JSON {
        JSON([
            "kind": group.kind.rawValue, "source": group.source.name, "sourcePart": group.source.part, "events": events,
            "base": rates.base,
            "candidateAtLeast": rates.candidate, "unit": measure.unitName, "low": ratio.low, "days": days,
            "fleetHoursPerDay": fleetHours,
        ])
    }
}

extension CauseShift: JSONConvertible {
    var json: JSON {
        JSON([
            "change": change?.rawValue, "ratio": ratio?.value, "low": ratio?.low, "high": ratio?.high,
            "base": rates?.base,
            "candidate": rates?.candidate, "share": shares, "events": events,
        ])
    }
}

extension CauseComparison: JSONConvertible {
    var json: JSON {
        JSON([
            "id": cause.id, "kind": cause.group.kind.rawValue, "function": cause.label.title,
            "binary": cause.label.binary,
            "file": cause.line?.file, "line": cause.line?.line,
        ]).adding(membersOf: shift.json)
    }
}

extension KindComparison: JSONConvertible {
    var json: JSON {
        JSON([
            "kind": group.kind.rawValue, "source": group.source.name, "sourcePart": group.source.part,
            "base": rates?.base,
            "candidate": rates?.candidate, "unit": measure?.unitName, "rate": measure?.name, "floor": isFloor,
            "events": events,
            "unattributed": unattributed, "reason": obstacle?.rawValue,
            "unjudged": causes.filter { $0.change == nil },
        ])
    }
}

extension Budget.Result: JSONConvertible {
    var json: JSON {
        JSON([
            "budget": budget.name, "outcome": outcome.rawValue, "limit": budget.limit, "value": value,
            "app": release?.app, "version": release?.version, "build": release?.build,
            "channel": release?.channel.rawValue, "payloads": payloads,
        ])
    }
}
