import HangarAnalysis
import HangarAnswers
import HangarModel

extension StatusAnswer {
    package var json: JSON {
        JSON([
            "schema": JSON.schema, "asOf": asOf.map(Format.date), "findings": findings, "apps": apps,
            "mutedFindings": mutedFindings, "awaitedFixes": awaitedFixes, "appsLeftOut": appsLeftOut,
            "appleFigures": published, "inputs": inputs,
        ])
    }
}

extension Finding: JSONConvertible {
    package var json: JSON {
        let design: Design? = if case .comparison(let design) = basis { design } else { nil }
        let unit: String? = incident?.basis == .burstOfReports ? "reportsPerDay" : measure?.unitName
        return JSON([
            "type": shape.rawValue, "summary": "\(heading): \(title).", "app": owner.app,
            "channel": owner.channel.rawValue,
            "version": releases?.candidate.version, "build": releases?.candidate.build, "base": releases?.base.name,
            "metric": measure?.name, "kind": kind?.rawValue, "since": since.map(Format.date),
            "until": incident.flatMap { $0.isOngoing ? nil : Format.date($0.days.upperBound) },
            "ratio": ratio?.value, "low": ratio?.low, "high": ratio?.high, "before": rates?.base,
            "after": rates?.candidate,
            "unit": rates == nil ? nil : unit, "basis": basisName,
            "design": design?.linking.rawValue,
            "slice": incident?.slice.map { JSON(["dimension": $0.dimension.name, "value": $0.value]) },
            "stillIn": remainder.map { JSON(["release": $0.release.name, "ratio": $0.ratio.value]) },
            "useShare": useShare, "reports": reach.events, "installs": reach.installs, "causes": suspects,
            "mark": standing, "next": nextStep(namesCommands: true),
        ])
    }

    private var basisName: String {
        switch basis {
        case .comparison: "metrics"
        case .storm: "floor"
        case .reportMix: "otherDiagnostics"
        case .sightings, .mark: "diagnostics"
        case .incident(let incident): incident.basis == .burstOfReports ? "diagnostics" : "metrics"
        }
    }
}

extension Suspect: JSONConvertible {
    package var json: JSON {
        JSON([
            "id": cause.id, "function": cause.label.title, "file": cause.line?.file, "line": cause.line?.line,
            "change": changeName, "lastSeenIn": earlierRelease?.name, "share": share,
        ])
    }
}

extension AppStatus: JSONConvertible {
    package var json: JSON {
        JSON([
            "app": rollout.owner.app, "channel": rollout.owner.channel.rawValue, "latest": rollout.latest?.name,
            "base": comparison?.base.name, "verdict": comparison?.verdict.rawValue, "unchecked": comparison?.gap?.name,
            "detectable": JSON.object(detectable.map { ($0.measure.name, $0.ratio.json) }),
            "lookedForIncidents": hasLookedForIncidents, "withdrawn": rollout.withdrawn.map(\.name),
            "lastDay": rollout.lastDay.map(Format.date),
        ])
    }
}
