import Foundation
import TestSupport
import Testing

@testable import Landmarks

extension MonitorTests {
    @Suite struct LandmarksTests {
        private let scratch: Scratch
        /// CI names a release build, in which the property's accessor and its writer are inlined.
        private let landmarks =
            ProcessInfo.processInfo.environment["LANDMARKS"]
            ?? URL(fileURLWithPath: program).deletingLastPathComponent().appendingPathComponent("Landmarks").path

        init() throws { scratch = try Scratch() }

        /// What it printed, and the rows' causes.
        private func record(_ flags: String...) throws -> (said: String, causes: [Value]) {
            let outcome = try scratch.run([landmarks, "--folder", ".", "--record", "run.hangar"] + flags)
            let trace = try scratch.json(["trace", "run.hangar", "--symbols", landmarks, "--strict"])
            return (
                outcome.output, try #require(trace.updates.items.first { $0.name.text == "LandmarkRow" }).causes.items
            )
        }

        @Test func brokenTwoTapsUpdateEveryRowTwiceAndRequestsAreRefused() throws {
            let (said, causes) = try record("--only", "favorites,location,search")
            let hearts = try #require(causes.first { $0.property.text == "SharedFavorites.favorites" })
            #expect(hearts.updates.number == 40)
            #expect(hearts.writer.text == "SharedFavorites.toggle(_:)")
            #expect(causes.first { $0.property.text == "SharedPosition.position" }?.checks.number ?? 0 > 4000)
            #expect(said.contains("answered: 50\n"))
            #expect(said.contains("refused: 210\n"))
        }

        @Test func fixedTwoTapsUpdateTwoRowsAndNoRequestIsRefused() throws {
            let (said, causes) = try record("--only", "favorites,location,search", "--fixed", "all")
            let hearts = try #require(causes.first { $0.property.text?.hasSuffix("Heart.isFavorite") == true })
            #expect(hearts.updates.number == 2)
            #expect(hearts.writer.text == "FavoritePerRow.toggle(_:)")
            #expect(hearts.actions.items.map(\.text) == ["Tap on heart"])
            #expect(causes.allSatisfy { $0.checks.number == 0 })
            #expect(said.contains("refused: 0\n"))
            #expect(!said.contains("answered: 0\n"))
        }

        @Test func hangarsOwnCodeAndTheMacrosAreNeverBlamed() throws {
            _ = try record("--only", "thumbnails,location")
            let causes = try scratch.json(["trace", "run.hangar", "--symbols", landmarks]).causes.items
            #expect(causes.contains { $0.file.text?.contains("Examples/") == true })
            for cause in causes {
                #expect(cause.file.text?.hasSuffix(".c") != true)
                #expect(cause.function.text?.contains("withMutation") == false)
            }
        }

        @Test(arguments: [false, true]) func onlyTheFixedDraftSurvivesAKill(isFixed: Bool) throws {
            let run = "'\(landmarks)' --folder . --only draft --fixed '\(isFixed ? "draft" : "")'"
            let wait = { (file: String, word: String) in
                "for try in $(seq 600); do grep -qs \(word) \(file) && break; sleep 0.05; done"
            }
            let said = try scratch.shell(
                """
                \(run) > first & \(wait("first", "Draft")); \(isFixed ? wait("draft.json", "Bring") : "sleep 1"); kill -9 $!
                \(run) > second & \(wait("second", "Draft")); kill -9 $!; cat second
                """)
            #expect(said.hasPrefix("Draft from the last run: \"\(isFixed ? "Bring" : "\"")"))
        }

        @Test func aCellWaitsBeforeReuseUnlessItWasNeverShown() {
            var made = 0
            var pool = CellPool {
                made += 1
                return made
            }
            #expect(pool.cell(for: 0, as: .displayed) == (1, true))
            #expect(pool.cell(for: 1, as: .prepared) == (2, true))
            pool.cancel(1)
            #expect(pool.advance(to: 1, showing: 5..<7).isEmpty)
            #expect(pool.cell(for: 5, as: .displayed) == (2, true))
            #expect(pool.cell(for: 6, as: .displayed) == (3, true))
            #expect(pool.cell(for: 0, as: .displayed) == (1, false))
            #expect(pool.advance(to: 2, showing: 5..<7).isEmpty)
            #expect(pool.advance(to: 32, showing: 5..<7) == [0])
            #expect(pool.cell(for: 7, as: .prepared) == (1, true))
        }
    }
}
