import HangarModel

/// What the user has said about whose code is whose, with `--mine` and `--not-mine`. It overrules all other evidence.
package struct Ownership: Equatable, Sendable {
    package var mine: [Glob]
    package var notMine: [Glob]

    package init(mine: [Glob] = [], notMine: [Glob] = []) {
        self.mine = mine
        self.notMine = notMine
    }

    /// Whether code that goes by these names is the team's, or nil if no glob matches. Where globs of both kinds do, the
    /// longer one wins, as the more exact. Only a glob with a slash in it is held against the source file.
    func isMine(_ names: [String], file: String? = nil) -> Bool? {
        let longest: ([Glob]) -> Int? = { globs in
            let matching = globs.filter { glob in
                names.contains(where: glob.matches) || glob.pattern.contains("/") && file.map(glob.matches) == true
            }
            return matching.map(\.pattern.count).max()
        }
        switch (longest(mine), longest(notMine)) {
        case (nil, nil): return nil
        case (let claimed, let disowned): return (claimed ?? -1) >= (disowned ?? -1)
        }
    }
}
