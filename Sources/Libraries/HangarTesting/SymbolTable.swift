#if os(Linux)
    import Foundation

    /// The functions of a 64-bit ELF file that this process has loaded, as `elf(5)` lays them out.
    struct SymbolTable {
        private let file: Data
        /// The linked address of the file's start.
        private var base: UInt64 = 0
        private var symbols: Range<Int> = 0..<0
        private var names: Int = 0

        init?(path: String) {
            guard let file = try? Data(contentsOf: URL(fileURLWithPath: path), options: .alwaysMapped) else {
                return nil
            }
            self.file = file
            let segments = (0..<place(0x38, 2)).map { place(0x20, 8) + $0 * place(0x36, 2) }
            base = segments.filter { number($0, 4) == 1 }.map { number($0 + 16, 8) }.min() ?? 0
            let sections = (0..<place(0x3c, 2)).map { place(0x28, 8) + $0 * place(0x3a, 2) }
            // The whole table or, in a stripped file, that of the exports.
            guard
                let table = [2, 11].lazy.compactMap({ [self] type in sections.first { number($0 + 4, 4) == type } })
                    .first,
                place(table + 40, 4) < sections.count
            else { return nil }
            symbols = place(table + 24, 8)..<place(table + 24, 8) + place(table + 32, 8)
            names = place(sections[place(table + 40, 4)] + 24, 8)
        }

        func name(at offset: UInt64) -> String? {
            let found = file.withUnsafeBytes { bytes in
                stride(from: symbols.lowerBound, through: min(symbols.upperBound, bytes.count) - 24, by: 24).first {
                    base &+ offset &- bytes.loadUnaligned(fromByteOffset: $0 + 8, as: UInt64.self)
                        < bytes.loadUnaligned(fromByteOffset: $0 + 16, as: UInt64.self) && bytes[$0 + 4] & 0xf == 2
                }
            }
            return found.map {
                String(decoding: file.dropFirst(names + place($0, 4)).prefix { $0 != 0 }, as: UTF8.self)
            }
        }

        private func number(_ offset: Int, _ width: Int) -> UInt64 {
            file.dropFirst(offset).prefix(width).reversed().reduce(0) { $0 << 8 | UInt64($1) }
        }

        private func place(_ offset: Int, _ width: Int) -> Int { Int(min(number(offset, width), UInt64(file.count))) }
    }
#endif
