import AnswerSupport
import HangarAnalysis
import HangarModel
import HangarPipeline
import TestSupport
import Testing

@Suite(.enabled(if: Corpus.isWanted)) struct TraceCorpusTests {
    private func summary(_ files: String...) throws -> TraceSummary {
        let query = Query(paths: files.map { "\(Corpus.folder)/\($0)" })
        let answer = try query.trace()
        let inputs = answer.inputs
        #expect(inputs.read == files.count, "\(inputs)")
        #expect(inputs.rejected.isEmpty, "\(inputs)")
        #expect(inputs.warnings.isEmpty, "\(inputs)")
        return answer.trace
    }

    @Test func everyExportAgreesWithItsFacts() throws {
        let expected = try Corpus.expected(in: "xctrace")
        #expect(expected.count >= 25)
        for (file, facts) in expected {
            let recording = try summary(file).recording
            let found = Self.facts(of: recording, byAddress: facts["top_leaf"]?.hasPrefix("0x") == true)
            for (fact, value) in facts where !fact.hasPrefix("hang[") && fact != "runs" {
                // The values in a table that is skipped are never read.
                if recording.tables.first?.use == .unused, fact.hasPrefix("duration_") { continue }
                #expect(found[fact] == value, "\(file): \(fact)")
            }
        }
    }

    @Test func hangsJoinTheirSamples() throws {
        let file = "xctrace/made-potential-hangs.xcode27.xml"
        let facts = try #require(Corpus.expected(in: "xctrace")[file])
        for version in ["12.5", "14.3", "26", "27"] {
            let hangs = try summary(file, "xctrace/made-time-profile.xcode\(version).xml").hangs
            #expect(hangs.map { $0.samples.map(String.init) } == [0, 1].map { facts["hang[\($0)].joined_samples"] })
            #expect(try hangs[0].innermost?.hasPrefix(#require(facts["hang[0].top_leaf"])) == true)
        }
    }

    private static func facts(of recording: Recording, byAddress: Bool) -> [String: String] {
        let stacks = recording.stacks
        let spans =
            recording.hangs.map(\.span) + recording.hitches.map(\.span) + recording.calls.map(\.span)
            + recording.signposts.map(\.span)
            + recording.updates.map(\.span) + recording.updateGroups.map(\.span)
        let leaves = recording.samples.filter { $0.stack >= 0 }.map { stacks.frames[stacks.frame(of: $0.stack)] }.map {
            let function = byAddress || $0.name < 0 ? nil : stacks.names[Int($0.name)].symbols.first?.function
            return function ?? "0x" + String($0.offset ?? 0, radix: 16)
        }
        let top = Dictionary(grouping: leaves, by: \.self).max { $0.value.count < $1.value.count }
        let types = Dictionary(grouping: recording.hangs) { recording[$0.type] ?? "" }.map { "\($0)=\($1.count)" }
        let table = recording.tables.first
        var facts: [String: (any CustomStringConvertible)?] = [:]
        facts["kind"] = table?.name ?? "toc"
        facts["columns"] = table?.columns
        facts["rows"] = table?.rows
        facts["duration_sum_ns"] = spans.map(\.duration).reduce(0, +)
        facts["duration_max_ns"] = spans.map(\.duration).max()
        facts["hang_durations_ns"] = recording.hangs.map { "\($0.span.duration)" }.joined(separator: ",")
        facts["hang_types"] = types.sorted().joined(separator: ",")
        facts["leaked_bytes"] = Int(recording.leaks.map(\.bytes).reduce(0, +))
        facts["total_samples"] = recording.samples.count
        facts[recording.weightUnit == .cycles ? "weight_sum_cycles" : "weight_sum_ns"] = recording.samples.map {
            Int($0.weight)
        }.reduce(0, +)
        facts["stackless_samples"] = recording.samples.count - leaves.count
        facts["first_stack_frames"] = recording.samples.min { $0.time < $1.time }.map {
            Array(stacks.path(from: $0.stack)).count
        }
        facts["top_leaf"] = top?.key
        facts["top_leaf_samples"] = top?.value.count
        facts["tables"] = recording.setup.schemas?.count
        facts["distinct_schemas"] = recording.setup.schemas.map { Set($0).count }
        facts["duration_s"] = recording.setup.duration
        return facts.compactMapValues { $0?.description }
    }
}
