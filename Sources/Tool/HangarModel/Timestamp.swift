/// Seconds since 1970. A date written with no zone is the device's wall clock, read as if it were UTC.
package typealias Timestamp = Int64

/// Days since 1970, in UTC.
package typealias Day = Int64

extension Timestamp {
    package static let secondsInDay: Timestamp = 86_400

    package var day: Day { self / Self.secondsInDay - (self % Self.secondsInDay < 0 ? 1 : 0) }
}
