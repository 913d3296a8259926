import Foundation
import HangarAnalysis
import HangarModel

/// Figures as people read them. They are the same in every locale, so that outputs can be compared.
package enum Format {
    package static func count(_ number: some BinaryInteger) -> String {
        let digits: [Character] = Array(String(number))
        return digits.indices.map { ($0 > 0 && (digits.count - $0) % 3 == 0 ? "," : "") + String(digits[$0]) }.joined()
    }

    /// `1 report`, `2 reports`.
    package static func count(_ number: some BinaryInteger, _ noun: String) -> String {
        "\(count(number)) \(noun)\(number == 1 ? "" : "s")"
    }

    /// To three digits, or more for a large whole number.
    static func number(_ value: Double) -> String {
        switch value {
        case 0: "0"
        case ..<0.001: String(format: "%.1e", value)
        case ..<0.1: String(format: "%.3f", value)
        case ..<9.995: String(format: "%.2f", value)
        case ..<99.95: String(format: "%.1f", value)
        case ..<1e9: count(Int(value.rounded()))
        default: String(format: "%.2e", value)
        }
    }

    /// Only all is 100%, and only nothing is 0%.
    static func percent(_ share: Double) -> String {
        switch share {
        case ...0: "0%"
        case ..<0.001: "<0.1%"
        case ..<0.0995: String(format: "%.1f%%", share * 100)
        case 0.995..<0.999_999_999: ">99%"
        default: String(format: "%.0f%%", share * 100)
        }
    }

    /// A ratio that rounds to 3.00 or more is written as a multiple, and a smaller one as a percentage.
    static let leastMultiple: Double = 2.995

    /// A ratio as `+25%`, `-8%` or `4.20x`.
    static func change(_ ratio: Double) -> String {
        guard ratio < leastMultiple else { return ratio < 999.5 ? "\(number(ratio))x" : ">999x" }
        let percent = Int(((ratio - 1) * 100).rounded())
        return percent > 0 ? "+\(percent)%" : "\(percent)%"
    }

    static func amount(_ value: Double, _ unit: HangarModel.Unit) -> String {
        switch unit {
        case .seconds where value == 0: return "0 s"
        case .seconds where value < 1: return String(format: "%.0f ms", value * 1000)
        case .seconds where value < 120: return "\(number(value)) s"
        case .seconds: return value < 7200 ? "\(number(value / 60)) min" : "\(number(value / 3600)) h"
        // MetricKit counts in thousands.
        case .bytes: return size(value, step: 1000)
        case .secondsPerHour: return "\(number(value)) s/h"
        case .millisecondsPerSecond: return "\(number(value)) ms/s"
        case .percent: return "\(number(value))%"
        case .share: return value <= 1 ? percent(value) : "\(number(value)) builds' worth"
        case .bars: return "\(number(value)) bars"
        case .count: return number(value)
        case .events, .samples:
            return value < 1e9
                ? count(Int(value.rounded()), String(unit.rawValue.dropLast())) : "\(number(value)) \(unit.rawValue)"
        }
    }

    /// `step` is the number of bytes in a kilobyte.
    static func size(_ bytes: Double, step: Double) -> String {
        guard let power = (1...4).last(where: { bytes >= pow(step, Double($0)) }) else {
            return String(format: "%.0f B", bytes)
        }
        return "\(number(bytes / pow(step, Double(power)))) \(["k", "M", "G", "T"][power - 1])B"
    }

    /// With no zone, since the device may have given none.
    static func dateTime(_ timestamp: Timestamp) -> String {
        String(Date(timeIntervalSince1970: Double(timestamp)).formatted(.iso8601).dropLast())
    }

    /// Such as `2026-10-05 14:30:00`.
    static func spacedDateTime(_ timestamp: Timestamp) -> String { dateTime(timestamp).replacing("T", with: " ") }

    /// `on 2026-10-05`, or `from 2026-10-05 to 2026-10-07`.
    static func period(_ days: ClosedRange<Day>) -> String {
        days.count == 1 ? "on \(date(days.lowerBound))" : "from \(date(days.lowerBound)) to \(date(days.upperBound))"
    }

    /// Such as `2026-10-05`. A report has thousands, which Foundation would take longer over than all the rest.
    static func date(_ day: Day) -> String {
        var moment = time_t(day * Timestamp.secondsInDay)
        var parts = tm()
        gmtime_r(&moment, &parts)
        let twoDigits: (Int32) -> String = { $0 < 10 ? "0\($0)" : "\($0)" }
        return "\(parts.tm_year + 1900)-\(twoDigits(parts.tm_mon + 1))-\(twoDigits(parts.tm_mday))"
    }

    static func place(_ file: String?, _ line: Int?) -> String? {
        file.map { $0 + (line.map { ":\($0)" } ?? "") }
    }

    static func fileName(_ path: String) -> String { String(path.split(separator: "/").last ?? "") }

    /// `a, b and c`, cut short after `limit`.
    static func list(_ items: [String], limit: Int = 6) -> String {
        let shown = items.count > limit ? items.prefix(limit) + ["\(count(items.count - limit)) more"] : items
        return shown.count < 2
            ? shown.joined() : shown.dropLast().joined(separator: ", ") + " and " + shown[shown.count - 1]
    }
}
