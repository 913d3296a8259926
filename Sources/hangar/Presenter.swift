import HangarRender

/// Writes a command's result where, and in the form that, the user asked.
struct Presenter {
    enum Format: String { case text, json, markdown, html }

    let format: Format
    let output: Output

    init(_ arguments: Arguments) throws {
        let option: Option? = [Option.format, .formatWithPages].first(where: arguments.options.contains)
        let formats: [Format] = [.text, .json, .markdown] + (option == .formatWithPages ? [.html] : [])
        let path = try arguments.outputPath()
        let implied: Format? = formats.first {
            path?.lowercased().hasSuffix($0 == .markdown ? ".md" : ".\($0)") == true
        }
        format = try option.flatMap { try arguments.choices($0, from: formats).last } ?? implied ?? .text
        output = Output(path: path)
    }

    func text(of page: Page) -> String {
        format == .markdown ? MarkdownText().text(page) : output.terminalText.text(page)
    }

    /// Only the form that is wanted is made.
    func finish(page: @autoclosure () -> Page, json: @autoclosure () -> JSON, html: @autoclosure () -> String? = nil)
        throws
    {
        switch format {
        case .json: try output.finish(json().text() + "\n")
        case .html:
            guard let page = html() else { throw Failure("this command has no HTML form.") }
            try output.finish(page)
        case .text, .markdown: try output.finish(text(of: page()))
        }
    }
}
