/// What a diagnostic is about. The amounts are whole, in the units that MetricKit writes.
package enum Incident: Sendable {
    case hang(seconds: Int)
    case launch(milliseconds: Int)
    case cpu(seconds: Int, sampledSeconds: Int)
    case diskWrite(bytes: Int)
    case crash
    case watchdog

    package var kind: Cause.Kind {
        switch self {
        case .hang: .hang
        case .launch: .launch
        case .cpu: .cpu
        case .diskWrite: .diskWrite
        case .crash: .crash
        case .watchdog: .watchdog
        }
    }

    /// What the incident counts for within its kind: seconds, bytes, or one event.
    package var weight: Double {
        switch self {
        case .hang(let amount), .cpu(let amount, _), .diskWrite(let amount): Double(amount)
        case .launch(let milliseconds): Double(milliseconds) / 1000
        case .crash, .watchdog: 1
        }
    }
}

extension DeviceDay {
    /// What the system would write diagnostics for: hangs from 1 s, the slowest launches, and each crash or kill.
    package var incidents: [Incident] {
        var random = SeededRandom(seed: detailSeed, stream: 1)
        var incidents: [Incident] = hangMilliseconds.filter { $0 >= 1000 }.map { .hang(seconds: ($0 + 500) / 1000) }
        incidents += launchMilliseconds.filter { $0 >= 2400 }.map { .launch(milliseconds: $0) }
        if random.chance(0.02 * foregroundHours) {
            incidents.append(.cpu(seconds: 90, sampledSeconds: random.integer(in: 95...175)))
        }
        if random.chance(0.015 * foregroundHours) {
            incidents.append(.diskWrite(bytes: 1 << 30 + random.integer(in: 0...60_000) * 4096))
        }
        incidents += repeatElement(.crash, count: exits.foregroundTraps)
        incidents += repeatElement(.watchdog, count: exits.foregroundWatchdog)
        return incidents
    }
}
