import Foundation
import HangarAnswers
import HangarModel
import HangarRender

extension Command {
    static let show = Command(
        name: "show", operands: "[PATH...]", summary: "Each event in these files, named and explained.",
        details: "The stack is the crashed thread, or the heaviest path through a sampled tree. Metric payloads are "
            + "added up by release. With no path, it reads the store.",
        options: Option.reading(EventsRequest.parameters, format: .formatWithPages),
        examples: [
            "hangar show Shop-2026-10-05.ips --symbols Shop.app.dSYM --threads",
            "hangar show payloads/ --kind watchdog --format json",
            "hangar show --cause c41f09 --limit 3",
        ]
    ) { arguments in
        let reading = try Reading(arguments, paths: arguments.operands)
        let presenter = reading.presenter
        // A page is of the newest events, and holds them all at once.
        guard presenter.format != .html else { return try Reading.run(.events, arguments) }
        var request = try EventsRequest(arguments.parameters(), extent: presenter.extent)
        var json = ShowJSON()
        request.eachEvent = { detail, path in
            guard presenter.format != .json else { return presenter.output.write(json.text(for: detail, path: path)) }
            presenter.output.write(
                presenter.text(of: .event(detail, path: path, showsAll: presenter.extent == .everything)) + "\n")
        }
        // Events that are printed as they come are their own progress.
        let answer = try reading.read(
            showsProgress: isatty(STDOUT_FILENO) == 0, { try $0.answer(request) }, inputs: \.inputs)
        let ending =
            presenter.format == .json
            ? json.ending(answer) : presenter.text(of: .ending(answer, for: Audience(presenter.extent)))
        try presenter.output.finish(ending)
        return reading.status(answer.inputs)
    }
}
