import Foundation
import HangarRender

/// Writes a command's result where, and in the form that, the user asked.
struct Presenter {
    let layout: Layout
    let output: Output

    init(_ arguments: Arguments) throws {
        let option = [Option.format, .formatWithPages].first(where: arguments.options.contains)
        let formats: [Layout.Format] = [.text, .json, .markdown] + (option == .formatWithPages ? [.html] : [])
        let path = try arguments.outputPath()
        let implied = formats.first { path?.lowercased().hasSuffix($0 == .markdown ? ".md" : ".\($0)") == true }
        let environment = ProcessInfo.processInfo.environment
        var layout = Layout(try option.flatMap { try arguments.choice($0, from: formats) } ?? implied ?? .text)
        layout.showsAll = arguments.has(.all)
        layout.isOnScreen = path == nil && isatty(STDOUT_FILENO) == 1
        layout.usesColour =
            layout.isOnScreen && (environment["NO_COLOR"] ?? "").isEmpty && environment["TERM"] != "dumb"
        self.layout = layout
        output = Output(path: path)
    }

    func finish(_ answer: any Presentable) throws {
        output.write(layout.bytes(of: answer))
        try output.finish()
    }

    /// For the commands that look after a store.
    func finish(page: Page, json: JSON) throws { try output.finish(layout.text(of: page, or: json)) }
}
