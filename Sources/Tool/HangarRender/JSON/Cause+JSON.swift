import HangarAnalysis
import HangarAnswers
import HangarModel

extension CauseAnswer {
    package var json: JSON {
        let label = details.first?.cause.label
        let causes = details.map { detail in
            let json = code[detail.cause.group].map { detail.json.adding(membersOf: $0.json) } ?? detail.json
            return slicing.map { json.adding(["slices": detail.spread(by: $0.dimension, as: "value")]) } ?? json
        }
        let json = JSON([
            "schema": JSON.schema, "id": label?.causeID, "binary": label?.binary, "function": label?.function,
            "mark": standing, "causes": causes, "inputs": inputs,
        ])
        return slicing.map { json.adding(membersOf: $0.json) } ?? json
    }
}

extension Cause: JSONConvertible {
    var json: JSON {
        JSON([
            "id": id, "app": group.app, "kind": group.kind.rawValue, "source": group.source.name,
            "sourcePart": group.source.part,
            "simulated": group.isSimulated, "channel": group.owner.channel.rawValue, "binary": label.binary,
            "function": label.title, "file": line?.file,
            "line": line?.line, "events": events, "weight": weight, "unit": group.unit.rawValue, "share": share,
            "uuid": label.unnamedIn?.description, "state": state.rawValue,
            "firstSeen": days.map { Format.date($0.lowerBound) }, "lastSeen": days.map { Format.date($0.upperBound) },
            "installs": installs, "eventsWithoutInstall": eventsWithoutInstall,
            "releases": releases.map {
                JSON([
                    "version": $0.release.version, "build": $0.release.build, "events": $0.events, "weight": $0.weight,
                    "share": $0.share,
                ])
            },
        ]).adding(membersOf: diagnosis.json).adding([
            "endings": endings.map { JSON(["ending": $0.item, "share": $0.share]) },
            "messages": messages.map { JSON(["message": $0.item, "share": $0.share]) },
            "package": dependency?.name,
            "packages": dependencies.map { JSON(["package": $0.item.name, "share": $0.share]) },
            "cycle": cycle,
            "rolledUp": rolledUp.map { JSON(["id": $0.item.causeID, "function": $0.item.title, "share": $0.share]) },
        ])
    }
}

extension Diagnosis: JSONConvertible {
    var json: JSON {
        JSON([
            "states": states.map {
                JSON([
                    "state": $0.item.rawValue, "share": $0.share,
                    "basis": measuredStates.contains($0.item) ? "measured" : "inferred",
                ])
            },
            "advice": advice.map {
                JSON([
                    "pattern": $0.item.pattern.rawValue, "title": $0.item.title, "share": $0.share,
                    "evidence": $0.item.evidence.rawValue, "fix": $0.item.fix,
                ])
            },
            "possibilities": possibilities.map { JSON(["patterns": $0.item.map(\.rawValue), "share": $0.share]) },
            "lockHolders": lockHolders.map {
                JSON(["binary": $0.item.binary, "function": $0.item.title, "share": $0.share])
            },
        ])
    }
}

extension CauseDetail: JSONConvertible {
    var json: JSON {
        cause.json.adding([
            "listedUnder": listedUnder.map { JSON(["id": $0.causeID, "function": $0.title]) },
            "callers": callers.map { JSON(["functions": $0.item, "share": $0.share]) },
            "lines": lines.map {
                JSON([
                    "file": $0.item.line.file, "line": $0.item.line.line, "share": $0.share,
                    "releases": $0.item.releases.map(\.name),
                ])
            },
            "libraries": libraries.map { JSON(["library": $0.item, "share": $0.share]) },
            "devices": spread(by: .device, as: "name", unknown: "unknown"),
            "systems": spread(by: .os, as: "name", unknown: "unknown"),
            "days": spread(by: .day, as: "date"),
        ])
    }

    fileprivate func spread(by dimension: ReportDimension, as key: String, unknown: String? = nil) -> [JSON] {
        spreads[dimension, default: []].map { spread in
            JSON([
                key: spread.value.name ?? unknown, "events": spread.events, "eventsOfKind": spread.groupEvents,
                "weight": spread.weight, "share": spread.share,
            ])
        }
    }
}
