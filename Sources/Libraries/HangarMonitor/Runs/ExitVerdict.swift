extension ReportFile.Exit {
    /// Decides how a run ended from what it left. With no evidence the reason is unknown, and never memory.
    ///
    /// `hang` is the length of a hang that never ended, and `kills` the cgroup's count now.
    init(of run: RunState, signal: String?, hang: Double?, kills: RunState.Kills?) {
        let isRequest = ["SIGTERM", "SIGINT", "SIGHUP"].contains(signal)
        let hung = hang.map { "The run ended during a hang that had lasted \($0.tenths) s or more." }
        let growth = run.growth.map { " \($0.sentences)" } ?? ""
        let verdict: (reason: String, basis: String, evidence: String)
        if run.hasEnded {
            verdict = ("normal", "reported", "The run stopped its monitor, or exited.")
        } else if let signal, !isRequest {
            let reasons = [
                "SIGSEGV": "badAccess", "SIGBUS": "badAccess", "SIGILL": "illegalInstruction", "SIGXCPU": "cpuLimit",
            ]
            verdict = (reasons[signal] ?? "abnormal", "reported", "The run ended on \(signal).")
        } else if signal == nil, let before = run.kills, let kills, kills.counter == before.counter,
            kills.count > before.count
        {
            verdict = (
                "memoryLimit", "inferred",
                "The run ended with no trace, and its cgroup's count of kills for memory went from \(before.count) to \(kills.count)."
                    + growth
            )
        } else if signal == nil, let limit = run.cpuTimeLimit, RunState.isNear(limit, used: run.cpuTime) {
            verdict = (
                "cpuLimit", "inferred",
                "The run was last seen at \(run.cpuTime.tenths) s of CPU time, with a limit of \(limit.whole) s."
            )
        } else if let hung {
            verdict = ("watchdog", "inferred", hung + " What ended it may have been a supervisor or a person.")
        } else if let signal {
            verdict = ("normal", "reported", "The run was asked to end, with \(signal).")
        } else if !run.openTasks.isEmpty, run.isInBackground {
            verdict = (
                "taskTimeout", "inferred",
                "The run ended in the background with these tasks open: \(run.openTasks.joined(separator: ", "))."
            )
        } else if run.isInBackground, Host(platform: run.origin.platform).suspendsApps {
            verdict = ("normal", "inferred", "The app was ended in the background, as a suspended app usually is.")
        } else {
            let tasks =
                run.openTasks.isEmpty ? "" : " These tasks were open: \(run.openTasks.joined(separator: ", "))."
            let memory = run.memoryShare.map {
                " It was last seen at \(($0 * 100).whole)% of its memory limit." + growth
            }
            verdict = (
                "unknown", "unknown",
                "The run ended with no trace, as after SIGKILL or a loss of power." + (memory ?? "") + tasks
            )
        }
        self.init(
            reason: verdict.reason, basis: verdict.basis, evidence: verdict.evidence, signal: signal,
            isInBackground: run.isInBackground)
    }
}
