import HangarAnalysis
import HangarAnswers
import HangarModel

extension ReportAnswer {
    package var json: JSON {
        let json = JSON([
            "schema": JSON.schema, "inputs": inputs, "releases": summary.releases, "causes": summary.causes,
            "unattributed": JSON.object(summary.unattributed.map { ($0.kind.rawValue, $0.share.json) }),
            "groups": summary.groups, "sources": sourceNames, "appleFigures": published,
            "sessionHangs": summary.sessionHangs.map {
                $0.release.json.adding([
                    "source": $0.source.name, "sourcePart": $0.source.part, "secondsPerHour": $0.secondsPerHour,
                ])
            },
            "missingSymbols": summary.missingSymbols, "budgets": budgets,
            "percentiles": precision == .exact ? "exact" : "rounded",
        ])
        return slicing.map { json.adding(membersOf: $0.json).adding(["slices": slices]) } ?? json
    }
}

extension Slicing: JSONConvertible {
    var json: JSON { JSON(["by": dimension.name, "foldedValues": foldedValues]) }
}

extension ReportSlice: JSONConvertible {
    var json: JSON {
        let owner = figures.release
        let causes = groups.flatMap(\.causes)
        return JSON([
            "value": value.name, "app": owner.app, "simulated": owner.isSimulated, "channel": owner.channel.rawValue,
        ])
        .adding(membersOf: figures.figures(of: Metric.allCases))
        .adding([
            "signposts": figures.signposts, "groups": groups, "causes": causes,
            "causesOmitted": groups.reduce(-causes.count) { $0 + $1.causeCount },
        ])
    }
}

extension Inputs: JSONConvertible {
    var json: JSON {
        JSON([
            "read": read, "duplicates": duplicates, "filtered": filtered, "rejected": rejected, "skipped": skipped,
            "warnings": warnings,
        ])
    }
}

extension Inputs.Note: JSONConvertible {
    var json: JSON { JSON(["path": path, "reason": reason]) }
}

extension Release: JSONConvertible {
    var json: JSON {
        JSON(["app": app, "version": version, "build": build, "simulated": isSimulated, "channel": channel.rawValue])
    }
}

extension Statistic: JSONConvertible {
    var json: JSON { JSON(["p50": p50, "p90": p90, "mean": mean, "count": count]) }
}

extension ReleaseSummary: JSONConvertible {
    var json: JSON { release.json.adding(membersOf: figures(of: Metric.allCases)).adding(["signposts": signposts]) }

    func figures(of chosen: [Metric]) -> JSON {
        JSON([
            "payloads": payloads, "payloadsSpanningVersions": payloadsSpanningVersions,
            "foregroundHours": foregroundHours,
            "metrics": JSON.object(chosen.map { ($0.rawValue, json(of: $0)) }), "exits": exits { $0.count },
            "exitsPerForegroundHour": exits { $0.perForegroundHour }, "warnings": warnings,
            "events": JSON.object(events.sorted { $0.key < $1.key }.map { ($0.key.rawValue, $0.value.json) }),
        ])
    }

    private func json(of metric: Metric) -> JSON {
        guard let value = metrics[metric] else { return .null }
        let json = value.json.adding(["unit": metric.unit.rawValue, "source": source.rawValue])
        guard let rating = metric.rating(of: value.p50) else { return json }
        return json.adding(["rating": rating, "p90Rating": metric.rating(of: value.p90)])
    }

    private func exits(_ figure: (Exit) -> any JSONConvertible) -> JSON {
        .object(
            Visibility.allCases.map { side in
                (side.rawValue, exits[side].map { .object($0.map { ($0.reason.rawValue, figure($0).json) }) } ?? .null)
            })
    }
}

extension SignpostSummary: JSONConvertible {
    var json: JSON {
        JSON([
            "category": category, "name": name, "count": count, "duration": duration, "cpuTime": cpuTime,
            "diskWrites": diskWrites, "averageMemory": averageMemory, "hitchRate": hitchRate,
        ])
    }
}

extension GroupSummary: JSONConvertible {
    var json: JSON {
        JSON([
            "app": group.app, "kind": group.kind.rawValue, "source": group.source.name, "sourcePart": group.source.part,
            "simulated": group.isSimulated, "channel": group.owner.channel.rawValue,
            "events": events, "weight": weight, "unit": group.unit.rawValue, "unattributed": unattributed,
            "unattributedParts": unattributedParts.map { JSON(["name": $0.item, "share": $0.share]) },
            "unattributedFindings": unattributedDiagnosis.json,
        ])
    }
}

extension Summary.MissingSymbols: JSONConvertible {
    var json: JSON {
        JSON([
            "uuid": id.description, "binary": binary, "releases": releases.map(\.name), "events": events,
            "otherBuilds": otherBuilds.map(\.description),
        ])
    }
}
