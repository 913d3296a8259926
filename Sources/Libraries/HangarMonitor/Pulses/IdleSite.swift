import CHangarSystem

/// Learns where an event loop waits for work, so that it need not be woken while it stays there.
///
/// That a thread uses no CPU does not show that it is idle: it may be blocked in a job. So a site is believed only once
/// several pings in a row have woken the thread from it at once, and the thread has each time gone straight back.
struct IdleSite {
    struct Sighting {
        let site: [UInt64]
        /// How often the thread has blocked.
        let blocks: Int64
    }

    private static let proofsNeeded: Int = 3
    /// A wake-up takes less than this many seconds.
    private static let promptness: Double = 0.002
    /// Even a site that is believed is tried again after this many seconds.
    private static let trust: Double = 60

    private var candidate: [UInt64] = []
    private var proofs: Int = 0
    /// Where the thread was when the last ping was sent.
    private var pingedAt: Sighting?
    private var wasPrompt: Bool = false
    private var believed: [UInt64]?
    private var lastAnswer: Double = -.infinity

    func isIdle(at site: [UInt64], now: Double) -> Bool { site == believed && isFresh(at: now) }

    func isFresh(at now: Double) -> Bool { now - lastAnswer < Self.trust }

    /// `sighting` is where the thread waits as the ping is sent, or nil if it is at work.
    mutating func willPing(_ sighting: Sighting?) {
        defer { pingedAt = sighting }
        guard let sighting, let before = pingedAt, wasPrompt, before.site == sighting.site,
            (1...2).contains(sighting.blocks - before.blocks)
        else {
            proofs = 0
            return
        }
        proofs = candidate == sighting.site ? proofs + 1 : 1
        candidate = sighting.site
        if proofs >= Self.proofsNeeded { believed = candidate }
    }

    mutating func answered(after delay: Double, at now: Double) {
        wasPrompt = delay < Self.promptness
        lastAnswer = now
        if !wasPrompt, pingedAt?.site == believed { believed = nil }
    }
}

extension HangarThread {
    /// Nil unless the thread is blocked in a call in which an event loop may wait for work.
    var waitSite: [UInt64]? {
        var site = HangarWaitSite()
        return hangar_thread_wait_site(self, &site) ? [site.call, site.object, site.stack, site.code] : nil
    }
}
