import Foundation

/// A row's line of figures.
@MainActor protocol Details {
    func text(for landmark: Landmark) -> String
}

/// Broken: every run of every row's body makes its formatters anew.
struct FreshFormatters: Details {
    func text(for landmark: Landmark) -> String { DetailFormatter().string(for: landmark) }
}

/// Fixed: the strings are made once, before they are needed.
struct CachedStrings: Details {
    private let strings: [String] = Landmark.all.map(DetailFormatter().string)

    func text(for landmark: Landmark) -> String { strings[landmark.id] }
}

private struct DetailFormatter {
    private let date = DateFormatter()
    private let count = NumberFormatter()
    private let words = NumberFormatter()

    init() {
        let locale = Locale(identifier: "en_GB")
        (date.locale, count.locale, words.locale) = (locale, locale, locale)
        date.setLocalizedDateFormatFromTemplate("MMMyyyy")
        count.numberStyle = .decimal
        words.numberStyle = .spellOut
    }

    func string(for landmark: Landmark) -> String {
        let visitors = count.string(from: NSNumber(value: landmark.visitors)) ?? ""
        let trails = words.string(from: NSNumber(value: 2 + landmark.id % 8)) ?? ""
        return "\(visitors) visitors since \(date.string(from: landmark.opened)), \(trails) trails"
    }
}
