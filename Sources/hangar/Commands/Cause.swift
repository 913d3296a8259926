import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender

extension Command {
    static let cause: Command = Command(
        name: "cause", operands: "ID [PATH...]", summary: "One cause: callers, lines, releases, devices and advice.",
        details: "The id is in hangar report's output; its first 6 digits or more will do. Give the same --symbols, "
            + "--mine and --not-mine as there, since they decide the names from which ids are made.",
        options: Option.readingWithPages, examples: ["hangar cause c41f09aa7be05d13 payloads/ --symbols dSYMs/"]
    ) { arguments in
        guard let id = arguments.operands.first.flatMap(CauseChoice.init) else {
            throw Failure("give a cause's id first: 6 to 16 hex digits, as hangar report prints them.")
        }
        let reading: Reading = try Reading(arguments, paths: arguments.operands.dropFirst())
        let (fold, inputs): (Fold, Inputs) = try reading.fold()
        let details: [CauseDetail] = try id.details(in: fold)
        guard !details.isEmpty else {
            throw Failure(
                "these reports have no cause \(id.digits). Are --symbols, --mine, --not-mine and the filters the same as for the report?"
            )
        }
        try reading.presenter.finish(
            page: .cause(details, inputs: inputs, showsAll: reading.showsAll), json: .cause(details, inputs: inputs),
            html: HTML.cause(details, fold: fold, inputs: inputs))
        return reading.status(inputs)
    }
}
