extension FleetHistory {
    /// A function can be a cause of hangs and of kills. Bad news of either counts, and otherwise the commoner speaks.
    package func standing(of mark: Mark, id: String) -> Standing {
        let seen = histories(ofCause: id)
        let each = (seen.isEmpty ? [CauseHistory(after: mark, in: self)].compactMap(\.self) : seen).map { history in
            var standing = Standing(id: id, mark: mark, outcome: .open, cause: history.cause)
            standing.group = history.group
            switch mark.intent {
            case .open: break
            case .fixed: FixJudge(mark, history, in: self).judge(&standing)
            case .ignored: IgnoreJudge(mark, history).judge(&standing)
            }
            return standing
        }
        let unseen: Standing.Outcome =
            switch mark.intent {
            case .open: .open
            case .fixed: .waiting(.baseline)
            case .ignored: .ignored
            }
        return each.first(where: \.isBadNews) ?? each.first ?? Standing(id: id, mark: mark, outcome: unseen)
    }

    /// The mark with what is needed to judge it later. What an earlier mark has kept of pruned reports goes on.
    package func completing(_ given: Mark, after earlier: Mark?) -> Mark {
        var mark = given
        let history = histories(ofCause: given.id).first
        if let earlier, history == nil || given.intent == .fixed && earlier.release == given.release {
            mark.place = earlier.place
            mark.baseline = earlier.baseline
            mark.latestRelease = earlier.latestRelease
            mark.lastDay = earlier.lastDay
            // Once symbols have given the cause a name, and so another id, it needs no addresses.
            if earlier.id == given.id { mark.addresses = earlier.addresses }
        }
        guard let history else { return mark }
        mark.addresses = history.detail.flatMap(Mark.Addresses.init)
        mark.place = history.place
        mark.lastDay = history.rollout.lastDay
        mark.latestRelease = mark.latestRelease ?? history.releases.last?.name
        mark.baseline = standing(of: mark, id: mark.id).before
        return mark
    }
}
