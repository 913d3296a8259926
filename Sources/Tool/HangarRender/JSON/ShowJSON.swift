import HangarAnalysis
import HangarAnswers
import HangarModel

/// Writes `hangar show`'s document an event at a time, so that its size costs no memory.
package struct ShowJSON {
    private var isOpen: Bool = false
    private static let opening: String = "{\n  \"schema\": \(JSON.schema),\n  \"events\": ["

    package init() {}

    package mutating func text(for detail: EventDetail, path: String) -> String {
        defer { isOpen = true }
        return (isOpen ? "," : Self.opening) + "\n    " + detail.json(path: path).text(indent: 4)
    }

    package func ending(_ answer: EventsAnswer) -> String {
        let summary = answer.summary
        let rest = JSON([
            "releases": summary.releases.filter { $0.hasMetrics }, "missingSymbols": summary.missingSymbols,
            "inputs": answer.inputs,
        ])
        return (isOpen ? "\n  " : Self.opening) + "]," + rest.text().dropFirst() + "\n"
    }
}

extension EventDetail {
    func json(path: String) -> JSON {
        let release = event.context.release
        let ending = event.termination
        let seen = event.measurements
        let stated = event.particulars
        // The monitor's own are given whole, where the context has them cut to its limits.
        let labels = Dictionary(event.context.labels.map { ($0, $1) } + (seen?.labels.map { ($0, $1) } ?? [])) { $1 }
        return JSON([
            "id": id, "kind": event.kind.rawValue, "source": event.context.source.name,
            "sourcePart": event.context.source.part, "app": release.app,
            "version": release.version, "build": release.build, "simulated": release.isSimulated,
            "channel": release.channel.rawValue, "path": path,
            "date": event.date.map(Format.dateTime), "device": event.context.device,
            "os": event.context.os?.description,
            "duration": event.duration, "sampledDuration": event.sampledDuration, "bytesWritten": event.bytesWritten,
            "weight": event.weight, "unit": event.unit.rawValue,
            "reason": ending?.reason.rawValue, "basis": ending?.basis.rawValue,
            "explanation": explanation.joined(separator: " "), "termination": ending, "hangType": event.hangType,
            "signposts": event.signposts, "threadCount": event.threads.count, "thread": event.blamedThread,
            "samples": !event.showsLastMoment && (seen == nil || stated != nil) ? event.tree.samples : nil,
            "causes": summary.causes.map {
                JSON([
                    "id": $0.id, "binary": $0.label.binary, "function": $0.label.title, "file": $0.line?.file,
                    "line": $0.line?.line, "share": $0.share,
                ])
            },
            "footprint": stated?.footprint, "processState": stated?.processState, "messages": stated?.messages ?? [],
            "limit": stated?.limit.map {
                JSON([
                    "resource": $0.resource.rawValue, "used": $0.used, "over": $0.over, "allowed": $0.allowed,
                    "period": $0.period,
                ])
            },
            "threads": threads?.map { JSON(["name": $0.name, "samples": $0.samples, "stack": $0.stack]) },
            "exceptionStack": exceptionStack, "stack": stack, "lockHolder": lockHolder, "watched": seen?.watched,
            "executor": event.executor?.rawValue,
            "growth": seen?.growth.map { growth in
                JSON([
                    "from": growth.from, "to": growth.to, "seconds": growth.seconds, "secondsLeft": growth.secondsLeft,
                    "labels": JSON.object(growth.rankedLabels.map { ($0, $1.json) }),
                ])
            },
            "expected": seen?.expectation,
            "ongoing": seen?.isOngoing,
            "states": seen?.running.map { JSON(["running": $0, "blocked": seen?.blocked, "starved": seen?.starved]) },
            "calls": seen?.calls.map { JSON(["name": $0.name, "target": $0.target, "seconds": $0.seconds]) },
            "region": ReportDimension.region.value(event.context),
            "labels": seen == nil && labels.isEmpty
                ? .null : JSON.object(labels.sorted { $0.key < $1.key }.map { ($0, $1.json) }),
        ])
    }
}

extension Termination: JSONConvertible {
    var json: JSON {
        JSON([
            "signal": signal.map { SystemCodes.signal($0).name },
            "machException": machException.map { SystemCodes.machException($0).name }, "namespace": namespace,
            "code": code.map { "0x" + String($0, radix: 16) }, "watchdogEvent": watchdog?.event,
            "watchdogAllowance": watchdog?.allowance, "exceptionName": exceptionName,
            "exceptionMessage": exceptionMessage, "message": message, "stackOverflow": isOutOfStack,
            "jetsamReason": jetsamReason,
        ])
    }
}

extension EventDetail.StackFrame: JSONConvertible {
    var json: JSON {
        JSON([
            "binary": binary.name, "uuid": binary.id?.description, "offset": offset, "function": symbol?.function,
            "file": symbol?.file, "line": symbol?.line, "inlined": isInlined, "awaiting": isAwaiting,
        ])
    }
}
