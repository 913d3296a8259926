import HangarAnswers

// An answer becomes one document, which says all that is to be said. Text, Markdown and HTML only lay it out. All its
// strings are plain text, and each layout makes them safe in its own way.

/// An answer that can be shown.
package protocol Presentable: Answer {
    func document(for audience: Audience) -> Document
    var json: JSON { get }
}

/// Who a document is for.
package struct Audience: Sendable {
    package let extent: Extent
    /// Whether they are reading a collector's pages, and so have addresses to hand and not flags.
    package let isOnCollector: Bool

    package init(_ extent: Extent, isOnCollector: Bool = false) {
        self.extent = extent
        self.isOnCollector = isOnCollector
    }

    /// How many items of a list to show.
    func limit(brief: Int, page: Int) -> Int {
        switch extent {
        case .brief: brief
        case .everything: .max
        case .page: page
        }
    }
}

package struct Document {
    /// A part that a browser can jump to. Its title is for finding it, and plain text leaves that out.
    struct Section {
        let id: String
        let title: String
        var page = Page()
        var parts: [Section] = []
        var isSimulated: Bool = false

        init(_ title: String, id: String? = nil, isSimulated: Bool = false, _ write: (inout Page) -> Void = { _ in }) {
            self.id = id ?? title.lowercased()
            self.title = title
            self.isSimulated = isSimulated
            write(&page)
        }

        var isEmpty: Bool { page.blocks.isEmpty && parts.isEmpty }
        fileprivate var blocks: [Page.Block] { page.blocks + parts.flatMap(\.blocks) }
    }

    /// What sort of document it is, such as "Report".
    let kind: String
    let title: String
    /// Whether the title is itself the answer, with which plain text must then begin.
    var isTitleAnswer: Bool = false
    /// What the reader came for.
    var lead = Page()
    var sections: [Section] = []

    /// All of it in reading order, for the layouts that have no sections.
    package var page: Page {
        var blocks = lead.blocks + sections.flatMap(\.blocks)
        if isTitleAnswer, case .plain(.paragraph(let first))? = blocks.first {
            blocks[0] = .plain(.paragraph("\(title). \(first)"))
        }
        return Page(blocks: blocks)
    }
}
