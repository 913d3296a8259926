import HangarAnswers
import HangarRender

extension Command {
    static let mark = Command(
        name: "mark", operands: "ID fixed|ignored|open",
        summary: "Say that a cause is fixed in a release, ignored, or open.",
        details:
            "A fix is confirmed once the cause's rate in that release is shown to have fallen, and the status says so if it "
            + "did not work or comes back. An ignored cause leaves the status until it grows threefold. Marks are kept in the store.",
        options: MarkRequest.parameters.map(Option.init) + [.store, .server, .symbols, .format] + Option.ownership,
        examples: [
            "hangar mark c41f09 fixed --in 2.1.1 --note 'One formatter for all rows'", "hangar mark c41f09 ignored",
            "hangar mark c41f09 open",
        ],
        keywords: (position: 2, words: ["fixed", "ignored", "open"])
    ) { arguments in
        guard arguments.operands.count == 2 else {
            throw Failure(
                "mark takes a cause's id, and then fixed --in RELEASE, ignored or open. hangar marks lists the marks.")
        }
        return try Reading(arguments, paths: []).run(.mark, operands: MarkRequest.operands)
    }
}
