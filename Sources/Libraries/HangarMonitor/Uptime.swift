import Dispatch

/// Seconds on a clock that stands still while the machine sleeps.
func uptime() -> Double { Double(DispatchTime.now().uptimeNanoseconds) / 1e9 }
