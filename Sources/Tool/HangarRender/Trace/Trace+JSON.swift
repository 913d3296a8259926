import HangarAnalysis
import HangarAnswers
import HangarModel

extension TraceAnswer {
    package var json: JSON {
        let recording = trace.recording
        // What no table was given for is null.
        func given(_ parts: Recording.Part..., value: @autoclosure () -> any JSONConvertible) -> JSON {
            parts.contains { recording.table(of: $0) != nil } ? value().json : .null
        }
        let kinds: JSON = .object(trace.updatesByKind.map { ($0.kind.rawValue, Optional($0.total).figures) })
        let groups = JSON([
            "count": recording.updateGroups.count, "seconds": trace.updateGroups.seconds,
            "longest": trace.updateGroups.longest.map { $0.span.json.adding(["label": recording[$0.label]]) },
        ])
        return JSON([
            "schema": JSON.schema, "inputs": inputs, "recording": recording.description, "tables": recording.tables,
            "missing": Recording.Part.allCases.filter { recording.table(of: $0) == nil }.map(\.rawValue),
            "samples": given(.samples, value: recording.sampleCount),
            "sampleWeight": given(.samples, value: recording.weightUnit.rawValue),
            "hangs": given(.hangs, value: trace.hangs), "hitches": given(.hitches, value: trace.hitches),
            "hitchRate": trace.hitchRatio.map { $0 * 1000 }, "hitchCauses": given(.hitches, value: trace.hitchCauses),
            "causes": trace.summary.causes,
            "unattributed": JSON.object(trace.summary.unattributed.map { ($0.kind.rawValue, $0.share.json) }),
            "groups": trace.summary.groups,
            "innermost": given(.samples, value: trace.innermost.map { JSON(["name": $0.item, "share": $0.share]) }),
            "threads": given(
                .samples, .threadStates, value: trace.threads.map { $0.json(hasSamples: !recording.samples.isEmpty) }),
            "systemCalls": given(.systemCalls, value: trace.calls),
            "signposts": given(.signposts, value: trace.signposts),
            "leaks": given(.leaks, value: trace.leaks), "updates": given(.updates, .updateCauses, value: trace.views),
            "findings": given(.updates, .updateCauses, value: trace.findings),
            "updateTotals": given(
                .updates, value: JSON(["all": Optional(trace.updates).figures]).adding(membersOf: kinds)),
            "updateGroups": given(.updateGroups, value: groups),
            "changes": given(
                .changes, value: trace.changes.map { JSON(["property": $0.property, "count": $0.count]) }),
            "missingSymbols": trace.summary.missingSymbols, "runs": runs, "budgets": budgets,
            "soughtCause": sought.map { cause in
                JSON([
                    "id": cause.label?.causeID ?? cause.id, "found": cause.label != nil, "function": cause.label?.title,
                    "share": cause.share, "hangs": given(.hangs, value: cause.hangs),
                    "secondsInHangs": given(.hangs, value: cause.secondsInHangs),
                    "secondsInCalls": given(.systemCalls, value: cause.secondsInCalls),
                ])
            },
        ])
    }
}

extension Recording {
    fileprivate var description: JSON {
        JSON([
            "source": context.source.rawValue, "process": setup.target?.name, "duration": setup.duration,
            "device": context.device, "os": context.os?.description, "template": setup.template, "run": setup.run,
            "hangThreshold": setup.hangThreshold, "watchedSeconds": setup.watchedSeconds,
            "schemas": setup.schemas.map { Set($0).sorted() },
        ])
    }
}

extension Recording.Table: JSONConvertible {
    var json: JSON { JSON(["name": name, "path": path, "rows": rows, "use": use.rawValue, "whole": isWhole]) }
}

extension Span: JSONConvertible {
    var json: JSON { JSON(["start": start.seconds, "duration": duration.seconds]) }
}

extension Stall: JSONConvertible {
    var json: JSON {
        span.json.adding([
            "process": process, "note": note, "samples": samples, "explained": explained, "states": states,
            "causes": causes, "innermost": innermost, "systemCalls": calls,
            "updates": updates.map { JSON(["count": $0.count, "seconds": $0.seconds]) },
        ])
    }
}

extension StateTotals: JSONConvertible {
    var json: JSON {
        JSON([
            "running": running, "blocked": blocked, "starved": starved, "basis": basis.rawValue,
            "waits": JSON.object(
                ThreadState.allCases.compactMap { state in waits[state].map { (state.rawValue, $0.json) } }),
        ])
    }
}

extension FunctionShare: JSONConvertible {
    var json: JSON {
        JSON([
            "id": label.causeID, "binary": label.binary, "function": label.title, "file": line?.file,
            "line": line?.line,
            "seconds": seconds, "share": share,
        ])
    }
}

extension ThreadTotal {
    fileprivate func json(hasSamples: Bool) -> JSON {
        JSON([
            "id": thread.id, "name": thread.name, "process": process, "main": thread.isMain,
            "samples": hasSamples ? samples : nil as Int?, "states": states,
        ])
    }
}

extension CallTotal: JSONConvertible {
    var json: JSON {
        JSON([
            "name": name, "count": count, "seconds": seconds, "longest": longest,
            "mainThreadSeconds": mainThreadSeconds,
            "target": target, "caller": caller,
        ])
    }
}

extension SignpostTotal: JSONConvertible {
    var json: JSON {
        JSON([
            "name": name, "category": category, "subsystem": subsystem, "count": count, "intervals": intervals,
            "seconds": seconds, "longest": longest,
        ])
    }
}

extension LeakTotal: JSONConvertible {
    var json: JSON {
        JSON(["object": object, "function": function, "library": library, "count": count, "bytes": bytes])
    }
}

extension UpdateTotal? {
    fileprivate var figures: JSON {
        JSON([
            "count": self?.count, "seconds": self?.seconds, "orange": self?.orange, "red": self?.red,
            "unfinished": self?.unfinished, "unnecessary": self?.unnecessary, "longest": self?.longest,
        ])
    }
}

extension ViewSummary: JSONConvertible {
    var json: JSON {
        JSON(["name": name, "kind": kind?.rawValue]).adding(membersOf: total.figures).adding([
            "causes": reasons.map {
                JSON([
                    "property": $0.property, "writer": $0.writer, "updates": $0.updates, "kind": $0.kind.rawValue,
                    "checks": $0.checks, "actions": $0.actions.sorted(),
                ])
            },
            "checks": checks.count,
            "inside": inside,
        ])
    }
}
