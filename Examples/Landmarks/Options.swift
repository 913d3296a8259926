/// Something that the app can get wrong.
enum Problem: String, CaseIterable {
    case formatter, favorites, location, file, thumbnails, search, draft
}

struct Options {
    struct Mistake: Error, CustomStringConvertible {
        let description: String
    }

    static let usage: String = """
        Scrolls a list of made-up places at 60 Hz for five seconds, and taps through it.

        Landmarks [--only NAMES] [--fixed NAMES] [--record FILE] [--folder FOLDER]

        NAMES is "all", or some of these with commas between:
          \(Problem.allCases.map(\.rawValue).joined(separator: ", "))
        Every problem is present and broken, unless --only or --fixed says otherwise.
        The folder, .build/landmarks by default, gets its data and the monitor's reports.
        """

    private(set) var recording: String?
    private(set) var folder: String = ".build/landmarks"
    private var present = Set<Problem>(Problem.allCases)
    private var fixed: Set<Problem> = []

    init(_ words: [String]) throws(Mistake) {
        var rest = words[...]
        while let flag = rest.popFirst() {
            switch (flag, rest.popFirst()) {
            case ("--only", let value?): present = try Self.problems(value)
            case ("--fixed", let value?): fixed = try Self.problems(value)
            case ("--record", let value?): recording = value
            case ("--folder", let value?): folder = value
            default: throw Mistake(description: Self.usage)
            }
        }
    }

    /// Nil for a problem that is left out.
    func isFixed(_ problem: Problem) -> Bool? { present.contains(problem) ? fixed.contains(problem) : nil }

    private static func problems(_ list: String) throws(Mistake) -> Set<Problem> {
        var found: Set<Problem> = []
        for name in list.lowercased().split(whereSeparator: { $0 == "," || $0 == " " }) {
            if name == "all" { return Set(Problem.allCases) }
            guard let problem = Problem(rawValue: String(name)) else {
                throw Mistake(description: "There is no problem called \(name.debugDescription).\n\n\(usage)")
            }
            found.insert(problem)
        }
        return found
    }
}
