import Foundation
import HangarFleet
import HangarImages
import HangarKit

/// Calls the fixes from another module, as an app does, and prints figures for `hangar-dev bench kit` to judge.
@main
enum KitSubject {
    static func main() async throws {
        let arguments = Array(CommandLine.arguments.dropFirst())
        let figures: [Double] =
            switch (arguments.first, arguments.count) {
            case ("lists", 1): lists { $0 } + lists { "landmark-\($0)" }
            case ("cache", 1): cache()
            case ("thumbnail", 2): try await thumbnail(of: arguments[1])
            default: []
            }
        guard !figures.isEmpty else {
            FileHandle.standardError.write(Data("Usage: hangar-kit-bench lists | cache | thumbnail JPEG\n".utf8))
            exit(2)
        }
        for figure in figures { print(figure) }
    }

    /// Seconds for 5,000 rows, for those by the standard library, and for 100,000.
    private static func lists<ID: Hashable>(_ id: (Int) -> ID) -> [Double] {
        var random = SeededRandom(seed: 1)
        let small = (0..<5000).map(id)
        let large = (0..<100_000).map(id)
        // A new shuffle each round, or the processor learns the branches of the last one.
        func time(_ old: [ID], moves: ([ID]) -> Int) -> Double {
            let new = old.shuffled(using: &random)
            return seconds { precondition(moves(new) > old.count * 9 / 10) }
        }
        let ours = best(of: 30) {
            [small, large].map { old in time(old) { ListChanges(from: old, to: $0).moves.count } }
        }
        let theirs = best(of: 3) {
            [time(small) { $0.difference(from: small).inferringMoves().insertions.count }]
        }
        return [ours[0], theirs[0], ours[1]]
    }

    /// Seconds a hit, in `Cache` and in `NSCache`, whose keys are bridged beforehand.
    private static func cache() -> [Double] {
        var random = SeededRandom(seed: 1)
        let keys = (0..<1000).map { "landmark-\($0)" }
        let bridged = keys.map { NSString(string: $0) }
        let ours = Cache<String, Int>(countLimit: keys.count)
        let theirs = NSCache<NSString, NSNumber>()
        theirs.countLimit = keys.count
        for index: Int in keys.indices {
            ours[keys[index]] = index
            theirs.setObject(NSNumber(value: index), forKey: bridged[index])
        }
        let order = (0..<100_000).map { _ in Int.random(in: keys.indices, using: &random) }
        return best(of: 20) {
            [
                seconds { for index: Int in order { precondition(ours[keys[index]] != nil) } },
                seconds { for index: Int in order { precondition(theirs.object(forKey: bridged[index]) != nil) } },
            ]
        }.map { $0 / Double(order.count) }
    }

    /// The process's peak resident bytes, before the file is read and after.
    private static func thumbnail(of path: String) async throws -> [Double] {
        let before = try peakBytes()
        let image = try await ImageDecoder().decode(
            Data(contentsOf: URL(filePath: path)), longestSide: 300)
        precondition(image.width == 300 && image.height == 225)
        return [before, try peakBytes()]
    }

    /// Not from `getrusage`, whose figure starts at the parent's.
    private static func peakBytes() throws -> Double {
        let status = try FileHandle(forReadingFrom: URL(filePath: "/proc/self/status")).readToEnd() ?? Data()
        let words = String(decoding: status, as: UTF8.self).split(whereSeparator: \.isWhitespace)
        return (words.firstIndex(of: "VmHWM:").flatMap { Double(words[$0 + 1]) } ?? .nan) * 1024
    }

    private static func seconds(_ work: () -> Void) -> Double { ContinuousClock().measure(work) / .seconds(1) }

    /// The least of each figure. They are measured in turn, so that a busy spell does not fall on one side.
    private static func best(of rounds: Int, _ measure: () -> [Double]) -> [Double] {
        (1..<rounds).reduce(measure()) { least, _ in zip(least, measure()).map { min($0, $1) } }
    }
}
