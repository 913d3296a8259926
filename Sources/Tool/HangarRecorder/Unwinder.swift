#if os(Linux)
    import CRecorder
    import Foundation
    import HangarModel

    /// Finds the stacks of one program's threads, and enters them in the recording.
    final class Unwinder {
        struct Walk {
            /// Innermost first.
            let addresses: [UInt64]
            /// False if knowing all the registers might have given more.
            let isWhole: Bool
        }

        private struct Image {
            let addresses: Range<UInt64>
            let number: Int
            /// The C library is usually stripped of all but the names that it exports, and a file with no id cannot be matched later.
            let needsOwnNames: Bool
        }

        /// A deeper stack loses its outer frames.
        private static let depthLimit: Int = 1024

        private let process: pid_t
        private let handle: OpaquePointer
        private let writer: RecordingWriter
        private var room = [UInt64](repeating: 0, count: Unwinder.depthLimit)
        /// By their starts. A library that is unloaded may leave its place to another.
        private var images: [UInt64: Image] = [:]

        init?(of process: pid_t, writer: RecordingWriter) {
            guard let handle = hangar_unwinder_open(process) else { return nil }
            self.process = process
            self.handle = handle
            self.writer = writer
        }

        deinit { hangar_unwinder_close(handle) }

        /// This is all that needs the thread to stand still.
        func walk(_ thread: pid_t, from registers: HangarRegisters) -> Walk {
            var registers = registers
            var isWhole = false
            let depth = hangar_unwinder_stack(handle, thread, &registers, &room, Self.depthLimit, &isWhole)
            return Walk(addresses: Array(room.prefix(depth)), isWhole: isWhole)
        }

        /// The stack's number in the recording, or -1 if no address is in an image.
        func stack(of addresses: [UInt64]) -> Int {
            addresses.reversed().reduce(-1) { caller, address in
                guard let image = image(at: address) else { return caller }
                let place = RecordingWriter.Place(binary: image.number, offset: address - image.addresses.lowerBound)
                return writer.stack(calling: place, from: caller) {
                    image.needsOwnNames ? hangar_unwinder_name(handle, address).map { String(cString: $0) } : nil
                }
            }
        }

        private func image(at address: UInt64) -> Image? {
            var loaded = HangarLoadedImage()
            guard hangar_unwinder_image(handle, address, &loaded), let name = loaded.path else { return nil }
            if let known = images[loaded.start], known.addresses.upperBound == loaded.end { return known }
            let written = ProcFiles.withoutDeletedMark(String(cString: name))
            // libdw names the vDSO after its process.
            let path = written.hasPrefix("[vdso") ? "linux-vdso.so.1" : written
            let id =
                loaded.idSize > 0
                ? BuildID(bytes: UnsafeBufferPointer(start: loaded.id, count: Int(loaded.idSize))) : nil
            var binary = Binary(linuxPath: path, id: id)
            if !binary.isInSystemPlace { binary.place = .app }
            let image = Image(
                addresses: loaded.start..<loaded.end, number: writer.binary(binary, at: path, in: process),
                needsOwnNames: id == nil || binary.name?.hasPrefix("libc.so") == true)
            images[loaded.start] = image
            return image
        }
    }
#endif
