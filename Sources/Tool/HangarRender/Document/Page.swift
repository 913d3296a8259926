import HangarAnalysis
import HangarAnswers
import HangarModel

/// A run of blocks.
package struct Page {
    package struct Entry {
        /// A short figure to the left, such as a share.
        let lead: String
        let title: String
        var details: [String] = []
        var isStressed: Bool = false
        /// Whether the title is prose. Otherwise it is a name, which a pipe or a file gets on one line.
        var isSentence: Bool = false
        /// An address outside Hangar that tells more.
        var url: String?
    }

    /// What every layout can show.
    enum PlainBlock {
        case heading(String, facts: String? = nil)
        case paragraph(String)
        /// `whole` is one of the items, a path, which a pipe or a file gets on one line.
        case list([String], whole: String? = nil)
        case entries([Entry])
        /// The first row is the header. The first column is text, and the others are figures.
        case table([[String]])
        /// Lines of source code, which keep their spaces. `url` leads to them.
        case listing([String], url: String?)
    }

    /// A browser has a form of its own for each of these. `Block.plain` gives what the other layouts show.
    enum Block {
        case plain(PlainBlock)
        /// Small print: how a figure is known, or what was cut.
        case note(String)
        /// What the reader must not miss.
        case caution(String)
        /// What would help.
        case advice(String)
        /// A remark that sends the reader to another section, where the layout has links.
        case link(String, toSection: String, isNeededInText: Bool)
        case causes(CauseList)
        /// Small lists and tables that can stand side by side.
        case cards([(title: String?, block: PlainBlock)])
        /// A part that a browser folds away.
        case disclosure(String, Page, isOpen: Bool = false)
        case budgets([Budget.Result])
        case ratios(Comparison)
        case findings([(subject: String, title: String, details: [String])])
        case status([FindingCard])
        /// Newest first.
        case events([ListedEvent])
        /// The buttons that mark a cause, which only a collector has.
        case markForm(id: String, mark: Mark?)
        /// Text for the clipboard, which only a browser has.
        case copy(title: String, text: String)
        /// Commands to copy.
        case code(String)
        /// Ways on to a collector's other pages. A file has none.
        case links([Link])
        case figure(Figure)
    }

    /// A page of the collector, with the filters of the present one and these.
    struct Link {
        let title: String
        let view: View
        var id: String?
        var items: [String: [String]] = [:]
    }

    /// What only a browser can draw. The figures behind each are in a table or a list near it.
    enum Figure {
        case charts([ReleaseSummary])
        case exits(newest: ReleaseSummary, previous: ReleaseSummary?)
        case flameGraph(GroupStacks, cause: CauseDetail?)
        case timeline(TraceChart, TraceSummary)
        case runDifference(RunComparison)
        case days(DayCharts)
        case history(CauseDetail)
        case updateGraphs
        case signInForm
    }

    var blocks: [Block] = []

    var plainBlocks: [PlainBlock] { blocks.flatMap(\.plain) }

    mutating func add(_ block: Block) { blocks.append(block) }
    mutating func heading(_ text: String, facts: String? = nil) { add(.plain(.heading(text, facts: facts))) }
    mutating func paragraph(_ text: String) { add(.plain(.paragraph(text))) }
    mutating func note(_ text: String) { add(.note(text)) }

    mutating func list(_ items: [String], keepingWhole path: String? = nil) {
        if !items.isEmpty { add(.plain(.list(items, whole: path))) }
    }

    mutating func entries(_ entries: [Entry]) {
        if !entries.isEmpty { add(.plain(.entries(entries))) }
    }

    mutating func table(_ header: [String], _ rows: [[String]]) {
        if !rows.isEmpty { add(.plain(.table([header] + rows))) }
    }
}

extension Page {
    init(_ write: (inout Page) -> Void) {
        self.init()
        write(&self)
    }
}

extension Page.Block {
    var plain: [Page.PlainBlock] {
        switch self {
        case .plain(let block): [block]
        case .note(let text), .caution(let text): [.paragraph(text)]
        case .advice(let text): [.paragraph(Page.fix(text))]
        case .link(let text, _, let isNeeded): isNeeded ? [.paragraph(text)] : []
        case .causes(let list): list.entries.isEmpty ? [] : [.entries(list.entries)]
        case .cards(let cards): cards.flatMap { title, block in (title.map { [.paragraph("\($0):")] } ?? []) + [block] }
        case .disclosure(let title, let page, _): page.plainBlocks.isEmpty ? [] : [.heading(title)] + page.plainBlocks
        case .budgets(let results): Page { $0.budgetList(results) }.plainBlocks
        case .ratios(let comparison): Page { $0.metricTables(of: comparison) }.plainBlocks
        case .findings(let findings):
            [
                .heading("Findings"),
                .entries(
                    findings.enumerated().map {
                        Page.Entry(
                            lead: "\($0 + 1).", title: $1.title, details: $1.details, isStressed: true, isSentence: true
                        )
                    }),
            ]
        case .status(let cards): cards.enumerated().map { .entries([$1.entry(number: $0 + 1)]) }
        case .events(let events): events.isEmpty ? [] : [.table([ListedEvent.columnTitles] + events.map(\.columns))]
        case .code(let text): [.paragraph(text)]
        case .figure, .links, .markForm, .copy: []
        }
    }
}

extension Page {
    /// Advice, where a layout has only words to mark it with.
    static func fix(_ advice: String) -> String { "Fix: \(advice)" }
}
