import Foundation
import HangarImages

/// Draws frames, where standard output is a terminal.
struct Screen {
    private let isTerminal: Bool = isatty(STDOUT_FILENO) == 1
    private var height: Int = 0

    mutating func draw(_ rows: [RowContent], status: [String]) {
        let lines = rows.map(Self.line) + status
        guard isTerminal else { return }
        let back = height > 0 ? "\u{1b}[\(height)A" : ""
        FileHandle.standardOutput.write(Data((back + lines.map { "\($0)\u{1b}[K\n" }.joined()).utf8))
        height = lines.count
    }

    private static func line(_ row: RowContent) -> String {
        let name = row.name.padding(toLength: 16, withPad: " ", startingAt: 0)
        let heart = row.isFavorite ? "♥" : "♡"
        let pin = row.isNearest ? "◉" : " "
        return "\(picture(row.thumbnail)) \(heart) \(pin) \(name)\(row.details)"
    }

    /// Its top and bottom rows, as the two halves of each character.
    private static func picture(_ image: DecodedImage?) -> String {
        guard let image else { return "░░░░" }
        let colour: (Int) -> String = {
            image.pixels.dropFirst($0 * 4).prefix(3).map(String.init).joined(separator: ";")
        }
        let bottomRow = (image.height - 1) * image.width
        let characters = (0..<image.width).map { "\u{1b}[38;2;\(colour($0));48;2;\(colour(bottomRow + $0))m▀" }
        return characters.joined() + "\u{1b}[0m"
    }
}
