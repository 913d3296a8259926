/// A unit as MetricKit spells it, and its size in seconds, bytes or the like.
struct UnitWord: Equatable {
    enum Dimension { case time, size, ratio, count }

    let dimension: Dimension
    private let multiplier: Double
    // Dividing by 1,000 is exact where multiplying by 0.001 is not.
    private let divisor: Double

    private init(_ dimension: Dimension, times multiplier: Double = 1, over divisor: Double = 1) {
        self.dimension = dimension
        self.multiplier = multiplier
        self.divisor = divisor
    }

    static let millisecond = UnitWord(.time, over: 1000)
    static let second = UnitWord(.time)
    static let byte = UnitWord(.size)
    static let kilobyte = UnitWord(.size, times: 1000)
    static let millisecondPerSecond = UnitWord(.ratio)
    static let one = UnitWord(.count)
    static let thousand = UnitWord(.count, times: 1000)

    /// Ignores letter case and a closing full stop.
    init?(_ word: String) {
        let bare: () -> String = { String(word.lowercased().split(separator: ".").joined()) }
        guard let known = Self.spellings[word] ?? Self.spellings[bare()] else { return nil }
        self = known
    }

    func convert(_ number: Double) -> Double { number * multiplier / divisor }

    /// Whether the unit is too small for anyone to write thousandths of it.
    var isFine: Bool { self == .byte || self == .kilobyte || divisor > 1 || dimension == .count }

    private static let spellings: [String: UnitWord] = Dictionary(
        uniqueKeysWithValues: [
            (UnitWord(.time, over: 1e9), "ns"),
            (UnitWord(.time, over: 1e6), "µs,μs,us"),
            (millisecond, "ms,msec,msecs,millisecond,milliseconds,毫秒,ミリ秒,밀리초,мс"),
            (second, "s,sec,secs,second,seconds,sek,seg,秒,초,с,сек"),
            (UnitWord(.time, times: 60), "min,mins,minute,minutes,分,分钟,분,мин"),
            (UnitWord(.time, times: 3600), "h,hr,hrs,hour,hours,std,小时,時間,시간,ч"),
            (byte, "b,byte,bytes,o,octet,octets,字节,б,байт"),
            (kilobyte, "kB,kb,ko,千字节,кб"),
            (UnitWord(.size, times: 1e6), "MB,mb,mo,兆字节,мб"),
            (UnitWord(.size, times: 1e9), "gb,go,吉字节,гб"),
            (UnitWord(.size, times: 1e12), "tb"),
            (UnitWord(.size, times: 0x1p10), "kib"),
            (UnitWord(.size, times: 0x1p20), "mib"),
            (UnitWord(.size, times: 0x1p30), "gib"),
            (millisecondPerSecond, "ms per s,ms/s"),
            (one, "bar,bars,apl,instructions"),
            (thousand, "kiloinstructions"),
        ].flatMap { (unit: UnitWord, words: String) in words.split(separator: ",").map { (String($0), unit) } })
}
