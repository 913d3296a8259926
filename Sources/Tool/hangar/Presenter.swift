import Foundation
import HangarAnswers
import HangarRender

/// Writes a command's result where, and in the form that, the user asked.
struct Presenter {
    enum Format: String { case text, json, markdown, html }

    let format: Format
    let output: Output
    let extent: Extent

    init(_ arguments: Arguments) throws {
        let option = [Option.format, .formatWithPages].first(where: arguments.options.contains)
        let formats: [Format] = [.text, .json, .markdown] + (option == .formatWithPages ? [.html] : [])
        let path = try arguments.outputPath()
        let implied: Format? = formats.first {
            path?.lowercased().hasSuffix($0 == .markdown ? ".md" : ".\($0)") == true
        }
        format = try option.flatMap { try arguments.choice($0, from: formats) } ?? implied ?? .text
        output = Output(path: path)
        let isWhole: Extent = arguments.has(.all) ? .everything : .brief
        extent = format == .html ? .page : isWhole
    }

    func text(of page: Page) -> String {
        format == .markdown ? MarkdownText().text(page) : output.terminalText.text(page)
    }

    func finish(_ answer: any Presentable) throws {
        switch format {
        case .json:
            output.write(Data(answer.json.fileContents))
            try output.finish()
        case .html: try output.finish(HTMLPage().text(answer.document(for: Audience(extent))))
        case .markdown:
            // Unless all is asked for, a comparison is cut to fit a pull request.
            if let comparison = answer as? ComparisonAnswer, extent == .brief {
                return try output.finish(MarkdownText().comment(comparison))
            }
            fallthrough
        case .text: try output.finish(text(of: answer.document(for: Audience(extent)).page))
        }
    }

    /// For the commands that look after a store.
    func finish(page: Page, json: JSON) throws {
        try output.finish(format == .json ? json.text() + "\n" : text(of: page))
    }
}
