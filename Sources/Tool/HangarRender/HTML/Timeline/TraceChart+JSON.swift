import Foundation
import HangarAnalysis
import HangarModel

extension TraceChart {
    /// `TraceData` in trace-data.js describes this.
    func json(of recording: Recording) -> JSON {
        // Only the texts that rows use go into the page.
        var used = RowInterner<SIMD2<Int32>>()
        _ = used.number(for: SIMD2(-1, 0))
        let lanes = lanes.map { lane in
            let starts: [Int64] = lane.rows.map(\.span.start)
            return JSON([
                "kind": lane.kind.rawValue, "thread": threads.firstIndex(of: lane.thread), "count": lane.rows.count,
                "total": lane.total, "gaps": packed(zip(starts, [0] + starts).map(-)),
                "lengths": packed(lane.rows.map(\.span.duration)),
                "names": packed(lane.rows.map { Int64(used.number(for: SIMD2($0.name, 0))) }),
                "notes": packed(lane.rows.map { Int64(used.number(for: SIMD2($0.note, 0))) }),
                "tags": packed(lane.rows.map { Int64($0.tag) }),
                "stacks": packed(lane.rows.map { Int64($0.stack + 1) }),
                "amounts": packed(lane.rows.map(\.amount)),
            ])
        }
        let parts: [(key: String, value: JSON)] = Kind.allCases.map { kind in
            let spans = known[kind, default: []].map { [Int($0.start), Int($0.end)] }
            return (kind.rawValue, JSON(["known": spans, "absence": recording.absence(of: kind)]))
        }
        let stackTable = JSON([
            "count": stacks.count, "callers": packed(stacks.enumerated().map { Int64($0) - Int64($1.caller) }),
            "labels": packed(stacks.map { Int64($0.label) }), "names": labels.map(\.title.forScript),
            "binaries": labels.map(\.binary.forScript), "roles": labels.map { $0.role == .app ? "app" : "library" },
        ])
        let written: [(key: String, value: JSON)] = writerStacks.sorted { $0.key < $1.key }.map { stack, calls in
            let lines = calls.map {
                [$0.function.forScript, $0.line?.shortPlace?.forScript ?? ""]
            }
            return ("\(stack)", lines.json)
        }
        return JSON([
            "end": Int(end), "isOwn": recording.isOwn, "hasTimedSamples": recording.weightUnit == .nanoseconds,
            "long": Int(Recording.Update.long), "threads": threads.map { recording.heading(of: $0).forScript },
            "states": ThreadState.allCases.map(\.rawValue), "parts": JSON.object(parts), "lanes": lanes,
            "texts": used.rows.map { recording[$0.x]?.forScript ?? "" }, "stacks": stackTable,
            "views": graphs.map { $0.view.json(with: $0.graph) }, "writerStacks": JSON.object(written),
        ])
    }

    /// Seven bits to a byte, low ones first, in base 64. A column of zeros is empty.
    private func packed(_ numbers: [Int64]) -> String {
        guard numbers.contains(where: { $0 > 0 }) else { return "" }
        var bytes: [UInt8] = []
        for var number in numbers {
            while number >= 0x80 {
                bytes.append(UInt8(truncatingIfNeeded: number) | 0x80)
                number >>= 7
            }
            bytes.append(UInt8(clamping: number))
        }
        return Data(bytes).base64EncodedString()
    }
}

extension ViewSummary {
    fileprivate func json(with graph: CauseGraph) -> JSON {
        let nodes = graph.nodes.map {
            JSON([
                "column": $0.column, "kind": $0.kind.rawValue, "name": $0.name.forScript,
                "writer": $0.writer?.forScript,
                "count": $0.count, "stack": Int($0.stack), "stacks": $0.stacks,
            ])
        }
        let links = graph.links.map {
            JSON([
                "source": $0.source, "target": $0.target, "updates": $0.updates, "unnecessary": $0.unnecessary,
                "creations": $0.creations, "checks": $0.checks, "writes": $0.writes,
            ])
        }
        return JSON([
            "name": name.forScript, "kind": kind?.title, "updates": total?.count, "seconds": total?.seconds,
            "long": total?.long ?? 0, "unnecessary": total?.unnecessary ?? 0, "checks": checks.count, "nodes": nodes,
            "links": links, "isCut": graph.isCut,
        ])
    }
}
