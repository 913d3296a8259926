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
        // A page is of the newest events, and holds them all at once.
        guard reading.presenter.layout.format != .html else { return try reading.run(.init(.events)) }
        // Events that are printed as they come are their own progress.
        return try reading.run(.events, showsProgress: isatty(STDOUT_FILENO) == 0)
    }
}
