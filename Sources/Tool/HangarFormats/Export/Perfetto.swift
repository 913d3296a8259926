import HangarModel

/// Writes a timeline as Perfetto's `Trace` message: a track for each group and lane, and track events for the slices.
package struct Perfetto {
    /// Field numbers, from `perfetto_trace.proto`.
    private enum Packet {
        static let timestamp: Int = 8
        static let sequence: Int = 10
        static let event: Int = 11
        static let interned: Int = 12
        static let flags: Int = 13
        static let track: Int = 60
    }

    /// Slices on a track must nest, so a lane whose slices cross takes more tracks. Past this many, they are cut short.
    private static let tracksPerLane: Int = 100

    private let write: ([UInt8]) throws -> Void
    private var trace = ProtobufMessage()
    private var tracks: Int = 0

    /// Hands out the bytes a piece at a time.
    package static func write(
        _ timeline: Timeline, printable: (String) -> String, to write: @escaping ([UInt8]) throws -> Void
    ) throws {
        var writer = Perfetto(write: write)
        var names = ProtobufMessage()
        for (number, name) in timeline.names.values.enumerated() {
            var entry = ProtobufMessage([1: number + 1])
            entry.add(2, bytes: printable(name).utf8)
            names.add(2, entry)
        }
        // The flag says that the sequence's interned names start here.
        try writer.add(Packet.interned, names, ProtobufMessage([Packet.flags: 1]))
        var groups: [String: Int] = [:]
        for lane in timeline.lanes {
            let group: Int = try groups[lane.group] ?? writer.addTrack(printable(lane.group), in: 0)
            groups[lane.group] = group
            try writer.add(lane.slices, named: printable(lane.name), in: group)
        }
        try write(writer.trace.bytes)
    }

    private init(write: @escaping ([UInt8]) throws -> Void) {
        self.write = write
    }

    private mutating func add(_ slices: [Timeline.Slice], named name: String, in group: Int) throws {
        var open: [(track: Int, ends: [Nanoseconds])] = []
        for slice in slices {
            var place: Int = 0
            while true {
                if place == open.count { open.append((try addTrack(name, in: group), [])) }
                while let end = open[place].ends.last, end <= slice.span.start {
                    try addEvent(at: open[place].ends.removeLast(), on: open[place].track, name: nil)
                }
                if open[place].ends.last ?? .max >= slice.span.end || place + 1 == Self.tracksPerLane { break }
                place += 1
            }
            try addEvent(at: slice.span.start, on: open[place].track, name: slice.name)
            open[place].ends.append(min(slice.span.end, open[place].ends.last ?? .max))
        }
        for (track, ends) in open {
            for end in ends.reversed() { try addEvent(at: end, on: track, name: nil) }
        }
    }

    private mutating func addTrack(_ name: String, in parent: Int) throws -> Int {
        tracks += 1
        var track = ProtobufMessage([1: tracks, 5: parent])
        track.add(2, bytes: name.utf8)
        try add(Packet.track, track, ProtobufMessage())
        return tracks
    }

    /// With a name it begins a slice, and with none it ends one.
    private mutating func addEvent(at time: Nanoseconds, on track: Int, name: Int32?) throws {
        let event = ProtobufMessage([
            9: name == nil ? 2 : 1, 10: name.map { Int($0) + 1 } ?? 0, 11: track,
        ])
        // The flag says that the packet needs the interned names.
        var packet = ProtobufMessage([Packet.flags: 2])
        packet.add(Packet.timestamp, evenIfZero: Int(time))
        try add(Packet.event, event, packet)
    }

    private mutating func add(_ field: Int, _ content: ProtobufMessage, _ start: ProtobufMessage) throws {
        var packet: ProtobufMessage = start
        packet.add(Packet.sequence, number: 1)
        packet.add(field, content)
        trace.add(1, packet)
        guard trace.bytes.count > 1 << 16 else { return }
        try write(trace.bytes)
        trace = ProtobufMessage()
    }
}
