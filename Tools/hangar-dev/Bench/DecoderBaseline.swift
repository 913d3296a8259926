import Foundation

/// What a team would write first: one thread reading each file into plain structs, and doing nothing with them.
enum DecoderBaseline {
    private struct Payload: Decodable {
        let timeStampBegin: String
        let timeStampEnd: String
        let hangDiagnostics: [Hang]
    }

    private struct Hang: Decodable {
        let version: String
        let callStackTree: Tree
        let diagnosticMetaData: MetaData
    }

    private struct MetaData: Decodable {
        let appVersion: String
        let appBuildVersion: String
        let bundleIdentifier: String
        let osVersion: String
        let deviceType: String
        let hangDuration: String
    }

    private struct Tree: Decodable {
        let callStackPerThread: Bool
        let callStacks: [Stack]
    }

    private struct Stack: Decodable {
        let threadAttributed: Bool?
        let callStackRootFrames: [Frame]
    }

    private struct Frame: Decodable {
        let binaryUUID: String
        let binaryName: String
        let offsetIntoBinaryTextSegment: UInt64
        let address: UInt64
        let sampleCount: Int
        let subFrames: [Frame]?
    }

    /// Returns the number of hangs.
    static func decodeFiles(in folder: String) throws -> Int {
        let decoder = JSONDecoder()
        return try FileManager.default.contentsOfDirectory(atPath: folder).reduce(0) { (count: Int, name: String) in
            let data = try Data(contentsOf: URL(filePath: "\(folder)/\(name)", directoryHint: .notDirectory))
            return try count + decoder.decode(Payload.self, from: data).hangDiagnostics.count
        }
    }
}
