import CZlib
import Foundation

/// The photos and reviews that the app reads. They are made on first use.
struct GeneratedFiles: Sendable {
    private static let photoCount: Int = 6

    let folder: String

    var reviews: URL { URL(filePath: "\(folder)/reviews.json") }

    /// Each place has an address of its own, though several share a file.
    func photo(of id: Int) -> URL {
        URL(filePath: "\(folder)/photo-\(id % Self.photoCount).png").appending(queryItems: [
            URLQueryItem(name: "\(id)", value: nil)
        ])
    }

    func makeReviews() throws {
        try make(reviews.path) {
            try JSONEncoder().encode(
                (0..<250_000).map { Review(place: $0 % 400, stars: 1 + $0 * 7 % 5, text: "Visit \($0)") })
        }
    }

    func makePhotos() throws {
        for id in 0..<Self.photoCount { try make(photo(of: id).path) { Self.png(seed: id) } }
    }

    private func make(_ path: String, _ content: () throws -> Data) throws {
        if !FileManager.default.fileExists(atPath: path) {
            try content().write(to: URL(filePath: path), options: .atomic)
        }
    }

    /// Two megapixels of grainy sky over grainy land.
    private static func png(seed: Int) -> Data {
        let width = 1600
        let height = 1200
        var rows: [UInt8] = []
        for row in 0..<height {
            let base = row < 400 + seed * 80 ? [90, 140, 220] : [40 + seed * 30, 150 - seed * 15, 60]
            rows.append(0)
            for place in 0..<width * 3 { rows.append(UInt8(base[place % 3] + (place * place + row * row * 31) % 29)) }
        }
        var size = compressBound(uLong(rows.count))
        var packed = [UInt8](repeating: 0, count: Int(size))
        compress2(&packed, &size, rows, uLong(rows.count), 1)
        let word: (Int) -> [UInt8] = { withUnsafeBytes(of: UInt32($0).bigEndian, Array.init) }
        let chunk: (String, [UInt8]) -> [UInt8] = { type, content in
            let body = type.utf8 + content
            return word(content.count) + body + word(Int(crc32(0, body, uInt(body.count))))
        }
        let chunks = [
            [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a],
            chunk("IHDR", word(width) + word(height) + [8, 2, 0, 0, 0]),
            chunk("IDAT", Array(packed.prefix(Int(size)))), chunk("IEND", []),
        ]
        return Data(chunks.joined())
    }
}

struct Review: Codable {
    let place: Int
    let stars: Int
    let text: String
}
