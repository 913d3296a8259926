import Foundation
import HangarModel

// An export writes each frame, binary and stack once with an id, and refers to it afterwards. Xcode's versions differ
// in the elements that they use, and in what they have already taken off an address. This file undoes both, so that one
// stack is the same whatever wrote it.

/// Builds stacks from any of the shapes in which Xcode's versions write them, always innermost first.
struct StackReader {
    enum Shape {
        /// `backtrace`, from Xcode 14.3.
        case plain
        /// A `backtrace` inside a `tagged-backtrace`: Xcode 26.
        case wrapped
        /// Frames directly inside a `tagged-backtrace`: Xcode 27.
        case tagged
    }

    /// A frame as written. One definition can serve as a leaf and as a caller, whose addresses are read differently.
    private struct Written {
        let binary: Int32
        let offset: UInt64?
        let name: Int32
        /// Where a function that has no name starts, as an offset.
        let functionStart: UInt64?
        let isARM: Bool
        var asLeaf: Int32 = -1
        var asCaller: Int32 = -1
    }

    private static let nodeLimit: Int = 50_000_000

    /// The line number of the `source` element that is being read.
    var line: Int32 = 0

    private var binaries: [(number: Int32, start: UInt64?, isARM: Bool)] = []
    private var frames: [Written] = []
    private var sources: [(file: Recording.Text, line: Int32)] = []
    private var addressLists: [[UInt64]] = []
    private var openFrame: (function: Recording.Text, address: UInt64?, functionStart: UInt64?) = (-1, nil, nil)
    /// Function, file and line, numbered as the recording's `names` will be. It outlasts a document.
    /// A row with no function has the frame's distance from its function's start in place of the line.
    var names = RowInterner<SIMD3<Int32>>()

    mutating func binary(_ tag: XMLTag, in recording: inout Recording) -> Cell {
        var binary = Binary(applePath: tag["path"] ?? "", id: tag["UUID"].flatMap { BuildID(hex: $0.utf8) })
        binary.name = tag["name"] ?? binary.name
        binaries.append(
            (
                recording.stacks.binaries.number(for: binary), tag["load-addr"].flatMap(Self.hex),
                tag["arch"]?.hasPrefix("arm64") ?? false
            ))
        return Cell(.binary, binaries.count - 1)
    }

    mutating func openFrame(_ tag: XMLTag, in recording: inout Recording) {
        let name = tag["name"]
        let address = tag["addr"].flatMap(Self.hex)
        // From Xcode 26.5, a frame with no symbol is named by the address at which its function starts.
        let start = name.flatMap(Self.hex).flatMap { $0 < address ?? 0 ? $0 : nil }
        openFrame = (Self.function(name, in: &recording), address, start)
    }

    mutating func source(file: Recording.Text) -> Cell {
        sources.append((file, line))
        return Cell(.source, sources.count - 1)
    }

    mutating func closeFrame(_ children: ArraySlice<Cell>, in recording: inout Recording) -> Cell {
        let source: (file: Recording.Text, line: Int32) =
            children.first { $0.holds(.source) }.map { sources[Int($0[.source])] } ?? (-1, 0)
        let binary: (number: Int32, start: UInt64?, isARM: Bool) =
            children.first { $0.holds(.binary) }.map { binaries[Int($0[.binary])] }
            ?? (Self.unknownBinary(in: &recording), 0, false)
        let name: Int32 =
            openFrame.function < 0 ? -1 : names.number(for: SIMD3(openFrame.function, source.file, source.line))
        let offset: (UInt64) -> UInt64? = { address in binary.start.flatMap { address >= $0 ? address - $0 : nil } }
        frames.append(
            Written(
                binary: binary.number, offset: openFrame.address.flatMap(offset), name: name,
                functionStart: openFrame.functionStart.flatMap(offset), isARM: binary.isARM))
        return Cell(.frame, frames.count - 1)
    }

    mutating func addresses(_ text: ArraySlice<UInt8>) -> Cell {
        let words: [ArraySlice<UInt8>] = text.split { $0 <= UInt8(ascii: " ") }
        addressLists.append(words.compactMap { UInt64(String(decoding: $0, as: UTF8.self)) }.filter { $0 != 0 })
        return Cell(.addresses, addressLists.count - 1)
    }

    mutating func stack(ofFrames children: ArraySlice<Cell>, shape: Shape, in recording: inout Recording)
        throws(TraceError) -> Cell
    {
        try Self.checkRoom(for: children.count, in: recording)
        var stack: Int32 = -1
        for place in children.indices.reversed() where children[place].holds(.frame) {
            let index = Int(children[place][.frame])
            let isLeaf: Bool = place == children.startIndex
            var number: Int32 = isLeaf ? frames[index].asLeaf : frames[index].asCaller
            if number < 0 {
                let written: Written = frames[index]
                var frame = Frame(
                    binary: written.binary,
                    offset: written.offset.map { Self.normalised($0, isLeaf: isLeaf, isARM: written.isARM, shape) },
                    name: written.name)
                if let start = written.functionStart, let offset = frame.offset, offset > start,
                    let distance = Int32(exactly: offset - start)
                {
                    frame.name = names.number(for: SIMD3(-1, -1, distance))
                }
                number = recording.stacks.frames.number(for: frame)
                if isLeaf { frames[index].asLeaf = number } else { frames[index].asCaller = number }
            }
            stack = recording.stacks.stack(calling: number, from: stack)
        }
        return Cell(.stack, index: stack)
    }

    /// Bare addresses, with no binaries. Only the leaf has a name, in the text that Instruments shows.
    mutating func stack(ofAddresses children: ArraySlice<Cell>, shown: ArraySlice<UInt8>, in recording: inout Recording)
        throws(TraceError) -> Cell
    {
        let lists: [[UInt64]] = children.filter { $0.holds(.addresses) }.map { addressLists[Int($0[.addresses])] }
        try Self.checkRoom(for: lists.reduce(0) { $0 + $1.count }, in: recording)
        var addresses: [UInt64] = Array(lists.joined())
        // A raw sample has the program counter apart, after its callers.
        if let counter = children.prefix(2).compactMap(\.number).first, counter > 1, addresses.first != UInt64(counter)
        {
            addresses.insert(UInt64(counter), at: 0)
        }
        let title: String? = String(decoding: shown, as: UTF8.self).components(separatedBy: " ← ").first
        let leaf: Recording.Text = title?.hasPrefix("PC:") == true ? -1 : Self.function(title, in: &recording)
        let binary: Int32 = Self.unknownBinary(in: &recording)
        var stack: Int32 = -1
        for (place, address) in addresses.enumerated().reversed() {
            var frame = Frame(binary: binary, offset: address)
            if place == 0, leaf >= 0 { frame.name = names.number(for: SIMD3(leaf, -1, 0)) }
            stack = recording.stacks.stack(calling: recording.stacks.frames.number(for: frame), from: stack)
        }
        return Cell(.stack, index: stack)
    }

    /// A leaf's own address, or a caller's return address less 1. Xcode 26 and 27 add 1 to a leaf, and 27 has
    /// already taken 1 off a caller. On arm64 the address itself shows which, since instructions are 4-aligned.
    private static func normalised(_ offset: UInt64, isLeaf: Bool, isARM: Bool, _ shape: Shape) -> UInt64 {
        guard offset > 0 else { return 0 }
        guard isARM else { return offset - (shape == (isLeaf ? .plain : .tagged) ? 0 : 1) }
        if isLeaf { return offset & ~3 }
        // 1 past an instruction is where an async function will resume, and no return address.
        return offset & 3 == 0 ? offset - 1 : offset & 3 == 1 ? offset : offset | 3
    }

    private static func checkRoom(for depth: Int, in recording: Recording) throws(TraceError) {
        if depth > CallTree.depthLimit { throw .pastLimit("a stack of more than \(CallTree.depthLimit) frames") }
        if recording.stacks.count > nodeLimit { throw .pastLimit("more than 50 million distinct calls in its stacks") }
    }

    /// Where Instruments had no symbols, the name is an address.
    private static func function(_ name: String?, in recording: inout Recording) -> Recording.Text {
        guard let name, !name.isEmpty, hex(name) == nil else { return -1 }
        return recording.texts.number(for: name)
    }

    private static func unknownBinary(in recording: inout Recording) -> Int32 {
        recording.stacks.binaries.number(for: Binary(name: nil, id: nil))
    }

    private static func hex(_ text: String) -> UInt64? {
        text.hasPrefix("0x") ? UInt64(text.dropFirst(2), radix: 16) : nil
    }
}
