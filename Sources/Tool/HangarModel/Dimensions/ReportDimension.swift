/// A property by which reports can be filtered or sliced, such as the device model.
///
/// `ReportDimension.all` is the one list of them. The flags, the collector's query items and forms, `--by`, the store's roll-ups
/// and its SQL are all made from it.
package struct ReportDimension: Sendable {
    /// Where its value is found, which decides how a store keeps it.
    package enum Scope: Sendable {
        /// In the source or the release. Every fact is filed under those two.
        case account
        /// Anywhere else in the context. A store keeps these as tags, so a new one needs no new column.
        case attribute
        case kind
        case day
    }

    /// How a user filters by it.
    package struct Prompt: Sendable {
        /// What help calls the flag's value.
        package let placeholder: String
        package let help: String
        /// All the values that there can be, where those are few.
        package var choices: [String] = []
        /// What an empty field of a form shows. A form offers a dimension with none only while it is in use.
        package var example: String?
    }

    /// The flag's name, and what `--by` takes.
    package let name: String
    package let title: String
    package let scope: Scope
    /// Nil for a dimension that has no flag of its own.
    package let prompt: Prompt?
    package let value: @Sendable (Context) -> String?
    /// Puts back what `value` gave.
    package var assign: @Sendable (inout Context, String?) -> Void = { _, _ in }
    /// Where a user's pattern is more than a glob on the value.
    var matches: (@Sendable (_ pattern: String, Context) -> Bool)?

    package static let all: [ReportDimension] = [.app, .release, .channel, .device, .os, .region, .kind, .source, .day]

    /// Those that `--by` takes, beside labels. Figures are always kept apart by the others.
    package static let sliceable: [ReportDimension] = [.day, .release] + attributes + [.channel]
    package static let attributes: [ReportDimension] = all.filter { $0.scope == .attribute }

    /// In any letter case, apart from a label's key.
    package static func named(_ name: String) -> ReportDimension? {
        guard name.lowercased().hasPrefix(labelPrefix) else { return all.first { $0.name == name.lowercased() } }
        let key = name.dropFirst(labelPrefix.count)
        return key.isEmpty ? nil : .label(String(key))
    }

    /// A dimension whose value a reader keeps in `context[name]`.
    static func attribute(_ name: String, title: String, prompt: Prompt?) -> ReportDimension {
        ReportDimension(
            name: name, title: title, scope: .attribute, prompt: prompt, value: { $0[name] }, assign: { $0[name] = $1 })
    }

    package func admits(_ context: Context, pattern: String) -> Bool {
        if let matches { return matches(pattern, context) }
        return value(context).map(Glob(pattern).matches) ?? false
    }
}

extension ReportDimension: Hashable {
    package static func == (left: ReportDimension, right: ReportDimension) -> Bool { left.name == right.name }
    package func hash(into hasher: inout Hasher) { hasher.combine(name) }
}
