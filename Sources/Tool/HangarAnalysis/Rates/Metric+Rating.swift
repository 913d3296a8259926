import HangarModel

extension Metric {
    /// The word that Xcode's Organizer has for a value. Apple rates only the two hitch rates.
    package func rating(of value: Double) -> String? {
        switch (self, value) {
        case (.scrollHitchRate, ..<5): "good"
        case (.scrollHitchRate, ...10): "fair"
        case (.scrollHitchRate, _): "poor"
        case (.hitchRate, ...10): "good"
        case (.hitchRate, ...25): "warning"
        case (.hitchRate, ...50): "critical"
        case (.hitchRate, _): "urgent"
        default: nil
        }
    }
}
