import Dispatch
import HangarLifecycle

/// Seconds on a clock that stands still while the machine sleeps.
func uptime() -> Double { Double(DispatchTime.now().uptimeNanoseconds) / 1e9 }

typealias Locked<Value> = HangarLifecycle.Locked<Value>

extension Double {
    /// The number as text, with one decimal.
    var tenths: String { "\((self * 10).rounded() / 10)" }

    /// The number as text, rounded to a whole one.
    var whole: String { Int64(exactly: rounded()).map(String.init) ?? "\(self)" }
}

extension Range<Double> {
    var length: Double { upperBound - lowerBound }
}

extension String {
    /// Cut to what a report keeps of a text that the app gives.
    var shortened: String { utf8.count <= 200 ? self : String(prefix(200)) }
}

extension Bool {
    /// Sets it, and returns what it was.
    mutating func testAndSet() -> Bool {
        defer { self = true }
        return self
    }
}
