extension Recording {
    /// Every distinct stack, stored once. A stack is the number of its innermost node, which comes after its caller's.
    package struct Stacks: Sendable {
        package var binaries = Interner<Binary>()
        /// A frame's `name` is an index into these.
        package var names: [CarriedName] = []
        package var frames = Interner<Frame>()
        private var nodes = RowInterner<SIMD2<Int32>>()

        package var count: Int { nodes.rows.count }

        package func caller(of stack: Int32) -> Int32 { nodes[stack].x }

        /// An index into `frames`.
        package func frame(of stack: Int32) -> Int32 { nodes[stack].y }

        package mutating func stack(calling frame: Int32, from caller: Int32) -> Int32 {
            nodes.number(for: SIMD2(caller, frame))
        }

        /// Gives the frames, which have no names yet, those that were found for them. They keep their numbers.
        package mutating func name(by symbols: [Frame: [Symbol]]) {
            guard !symbols.isEmpty else { return }
            var named = Interner<Frame>()
            for var frame in frames.values {
                if let found = symbols[frame] {
                    frame.name = Int32(names.count)
                    names.append(CarriedName(symbols: found))
                }
                _ = named.number(for: frame)
            }
            frames = named
        }

        /// A stack and its callers, innermost first.
        package func path(from stack: Int32) -> some Sequence<Int32> {
            sequence(first: stack) { $0 < 0 ? nil : caller(of: $0) }.lazy.prefix { $0 >= 0 }
        }
    }
}
