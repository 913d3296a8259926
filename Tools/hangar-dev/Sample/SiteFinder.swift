import Foundation
import HangarFleet

/// Finds the instructions of the sample's marked lines. Files and lines come from the source, addresses from LLVM.
struct SiteFinder {
    private struct Lookup: Decodable {
        struct Location: Decodable {
            enum CodingKeys: String, CodingKey {
                case file = "FileName"
                case line = "Line"
            }

            let file: String
            let line: Int
        }

        enum CodingKeys: String, CodingKey { case locations = "Symbol" }

        /// Innermost first.
        let locations: [Location]
    }

    private static let sourceFolder: String = "Sample/Shop"
    private static let marker: String = "  // site: "
    private static let imageAddress: Int = 0x1_0000_0000

    private let program: String
    private let debugInfo: String

    /// `folder` holds the program, Shop, and its dSYM.
    init(folder: String) {
        program = "\(folder)/Shop"
        debugInfo = "\(folder)/Shop.app.dSYM/Contents/Resources/DWARF/Shop"
    }

    func uuid() throws -> String {
        let headers = try Subprocess(["llvm-objdump-19", "--macho", "--private-headers", debugInfo]).lines
        for words: [Substring] in headers.map({ $0.split(separator: " ") }) where words.first == "uuid" {
            return String(words[1])
        }
        throw ToolError("\(debugInfo) has no UUID")
    }

    /// The marked lines that have code in this release.
    func sites() throws -> [String: Build.Site] {
        let marked = try Self.markedLines()
        let instructions = try disassemble()
        let command = ["llvm-symbolizer-19", "--output-style=JSON", "--obj", debugInfo]
        let answer = try Subprocess(command + instructions.map { String($0.address) }).output
        let lookups = try JSONDecoder().decode([Lookup].self, from: answer)
        var sites: [String: Build.Site] = [:]
        for (instruction, lookup) in zip(instructions, lookups) {
            let location = lookup.locations.first { $0.file.contains(Self.sourceFolder) }
            for (name, site) in marked
            where location?.line == site.line && location?.file.hasSuffix(site.file) == true {
                let offset = instruction.address - Self.imageAddress
                switch instruction.mnemonic {
                case "bl", "blr": sites[name, default: site].calls.append(offset)
                case "brk": sites[name, default: site].traps.append(offset)
                default: sites[name, default: site].otherInstructions.append(offset)
                }
            }
        }
        return sites
    }

    private func disassemble() throws -> [(address: Int, mnemonic: Substring)] {
        try Subprocess(["llvm-objdump-19", "--disassemble", "--no-show-raw-insn", program]).lines.compactMap {
            let words: [Substring] = $0.split(whereSeparator: \.isWhitespace)
            guard words.count > 1, words[0].hasSuffix(":") else { return nil }
            return Int(words[0].dropLast(), radix: 16).map { ($0, words[1]) }
        }
    }

    private static func markedLines() throws -> [String: Build.Site] {
        var sites: [String: Build.Site] = [:]
        for name in try FileManager.default.contentsOfDirectory(atPath: sourceFolder)
        where name.hasSuffix(".swift") {
            let file = "\(sourceFolder)/\(name)"
            let lines = try String(contentsOfFile: file, encoding: .utf8).components(separatedBy: "\n")
            for (number, line) in zip(1..., lines) {
                guard let comment = line.range(of: marker) else { continue }
                let site = String(line[comment.upperBound...])
                guard sites.updateValue(Build.Site(file: file, line: number), forKey: site) == nil else {
                    throw ToolError("\(file):\(number): another line is already the site \"\(site)\"")
                }
            }
        }
        return sites
    }
}
