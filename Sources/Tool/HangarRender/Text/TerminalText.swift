/// Lays pages out as plain text of 80 columns. Every piece of text passes through `printable` on its way.
package struct TerminalText {
    private let usesColour: Bool
    private let wrapping: Wrapping

    package init(usesColour: Bool, wrapping: Wrapping) {
        self.usesColour = usesColour
        self.wrapping = wrapping
    }

    package func text(_ page: Page) -> String {
        page.plainBlocks.map { lines(of: $0).map { $0 + "\n" }.joined() }.joined(separator: "\n")
    }

    private func lines(of block: Page.PlainBlock) -> [String] {
        switch block {
        case .heading(let title, let facts):
            let lines = wrapping.lines(of: title + (facts.map { ": \($0)" } ?? ""))
            let rule = String(repeating: "-", count: min(lines.map(\.columns).max() ?? 0, Wrapping.width))
            return lines.map(bold) + (usesColour ? [] : [rule])
        case .paragraph(let text):
            return wrapping.lines(of: text)
        case .list(let items, let whole):
            return items.flatMap { item in
                let staysWhole = item == whole && wrapping == .keepingNames
                return staysWhole ? ["  - " + item.printable] : wrapping.lines(of: item, first: "  - ", rest: "    ")
            }
        case .entries(let entries):
            let margin = (entries.map(\.lead.count).max() ?? 0) + 2
            return entries.flatMap { lines(of: $0, margin: margin) }
        case .table(let rows):
            return table(rows.map { $0.map(\.printable) })
        case .listing(let lines, let url):
            let width = wrapping == .screen ? Wrapping.width - 2 : .max
            return lines.map { "  " + $0.printable.clipped(to: width) }
                + [url.map { "  \($0.printable)" }].compactMap(\.self)
        }
    }

    private func lines(of entry: Page.Entry, margin: Int) -> [String] {
        let indent = String(repeating: " ", count: margin + 2)
        let lead = entry.lead.padded(to: margin, onLeft: true) + "  "
        let staysWhole = wrapping == .keepingNames && !entry.isSentence
        let title =
            staysWhole
            ? [lead + entry.title.printable] : wrapping.lines(of: entry.title, first: lead, rest: indent + "  ")
        return title.map { entry.isStressed ? bold($0) : $0 }
            + entry.details.flatMap { wrapping.lines(of: $0, first: indent, rest: indent) }
            + [entry.url.map { indent + $0.printable }].compactMap(\.self)
    }

    /// The first column is text. Where the figures beside it need its room, it wraps on a screen, and elsewhere it has a
    /// line to itself.
    private func table(_ rows: [[String]]) -> [String] {
        var widths = rows[0].indices.map { column in rows.map { $0[column].columns }.max() ?? 0 }
        widths[0] = min(widths[0], max(12, Wrapping.width - 2 - widths.dropFirst().reduce(0) { $0 + $1 + 2 }))
        let start = widths[0] + 2
        return rows.enumerated().flatMap { number, row in
            var lines =
                wrapping == .screen
                ? wrapping.lines(of: row[0], first: "  ", rest: "  ", width: start) : ["  " + row[0]]
            let isAlone = lines[0].columns > start
            if isAlone { lines.append("") }
            let place = isAlone ? 1 : 0
            let figures = zip(row, widths).dropFirst().map { "  " + $0.padded(to: $1, onLeft: true) }.joined()
            lines[place] = lines[place].padded(to: start, onLeft: false) + figures
            while lines[place].last == " " { lines[place].removeLast() }
            if lines[place].columns > Wrapping.width {
                lines[place...place] = wrapping.lines(of: lines[place], first: "  ", rest: "    ")[...]
            }
            return number == 0 ? lines.map(bold) : lines
        }
    }

    private func bold(_ line: String) -> String { usesColour ? "\u{1b}[1m\(line)\u{1b}[0m" : line }
}
