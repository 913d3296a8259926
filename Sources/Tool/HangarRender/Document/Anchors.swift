import HangarAnalysis
import HangarModel

/// Gives each cause on a page its address. One function can be a cause in several groups, and the first gets `#id`.
struct Anchors {
    private var uses: [String: Int] = [:]

    mutating func next(for cause: Cause) -> String {
        guard uses.updateValue(1, forKey: cause.id) != nil else { return cause.id }
        let name = "\(cause.id)-\(cause.group.kind.rawValue)"
        let count = uses[name, default: 0] + 1
        uses[name] = count
        return count == 1 ? name : "\(name)-\(count)"
    }
}
