/// What a command has to say, before it is laid out. All strings are plain text.
package struct Page {
    package struct Entry {
        /// A short figure to the left, such as a share.
        let lead: String
        let title: String
        var details: [String] = []
        var isStressed: Bool = false
        /// Whether the title is prose. Otherwise it is a name, which a pipe or a file gets on one line.
        var isSentence: Bool = false
    }

    package enum Block {
        case heading(String)
        case paragraph(String)
        /// `whole` is one of the items, a path, which a pipe or a file gets on one line.
        case list([String], whole: String? = nil)
        case entries([Entry])
        /// The first row is the header. The first column is text, and the others are figures.
        case table([[String]])
    }

    private(set) var blocks: [Block] = []

    mutating func heading(_ text: String) { blocks.append(.heading(text)) }

    mutating func paragraph(_ text: String) { blocks.append(.paragraph(text)) }

    mutating func list(_ items: [String], keepingWhole path: String? = nil) {
        if !items.isEmpty { blocks.append(.list(items, whole: path)) }
    }

    mutating func entries(_ entries: [Entry]) {
        if !entries.isEmpty { blocks.append(.entries(entries)) }
    }

    mutating func table(_ header: [String], _ rows: [[String]]) {
        if !rows.isEmpty { blocks.append(.table([header] + rows)) }
    }
}
