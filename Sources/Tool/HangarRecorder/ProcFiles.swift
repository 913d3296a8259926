#if os(Linux)
    import Foundation

    /// Reads `/proc`, as proc(5) describes it. A process may end at any moment, so everything is optional.
    enum ProcFiles {
        /// The first fields of a `stat` file.
        struct Status {
            let name: String
            /// `R`, `S`, `D`, `T`, `t`, `Z` or `X`.
            let state: Character
            let parent: pid_t

            /// The name is in brackets, and may have brackets and spaces itself.
            init?(_ text: String) {
                guard let open = text.utf8.firstIndex(of: UInt8(ascii: "(")),
                    let close = text.utf8.lastIndex(of: UInt8(ascii: ")")), open < close,
                    case let fields = text[close...].split(separator: " ", maxSplits: 3), fields.count > 2,
                    let state = fields[1].first, let parent = pid_t(fields[2])
                else { return nil }
                name = String(decoding: text.utf8[open..<close].dropFirst(), as: UTF8.self)
                self.state = state
                self.parent = parent
            }

            var hasEnded: Bool { state == "Z" || state == "X" }
        }

        private static let deletedMark: String = " (deleted)"
        /// Kept open, since it is read at every look.
        private static let loadAverageFile: Int32 = open("/proc/loadavg", O_RDONLY | O_CLOEXEC)

        /// `String(contentsOfFile:)` makes several more system calls, and these files are read hundreds of times a second.
        static func text(_ path: String) -> String? {
            let file = open(path, O_RDONLY | O_CLOEXEC)
            guard file >= 0 else { return nil }
            defer { close(file) }
            return text(ofOpenFile: file)
        }

        /// The kernel writes the text anew for each read from its start.
        private static func text(ofOpenFile file: Int32) -> String? {
            var count = 0
            let text = String(unsafeUninitializedCapacity: 4096) { room in
                count = pread(file, room.baseAddress, room.count, 0)
                return max(count, 0)
            }
            return count < 0 ? nil : text
        }

        static func status(in folder: String) -> Status? { text("\(folder)/stat").flatMap(Status.init) }

        static func link(_ path: String) -> String? {
            let target = String(unsafeUninitializedCapacity: Int(PATH_MAX)) { room in
                room.withMemoryRebound(to: CChar.self) { letters in
                    letters.baseAddress.map { max(readlink(path, $0, letters.count), 0) } ?? 0
                }
            }
            return target.isEmpty ? nil : target
        }

        /// The kernel adds a mark to the path of a file that has been removed or replaced.
        static func withoutDeletedMark(_ path: String) -> String {
            path.hasSuffix(deletedMark) ? String(path.dropLast(deletedMark.count)) : path
        }

        /// The processes in `/proc`, or the threads in a `task` folder.
        static func ids(in folder: String) -> Set<pid_t> {
            Set(((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).compactMap { pid_t($0) })
        }

        /// The first number after a key in a process's `status` file.
        static func number(_ key: String, ofProcess id: pid_t) -> Int? {
            let line = text("/proc/\(id)/status")?.split(separator: "\n").first { $0.hasPrefix(key + ":") }
            return line?.split(whereSeparator: \.isWhitespace).dropFirst().first.flatMap { Int($0) }
        }

        /// The id that the kernel gave out last, to a process or a thread.
        static var newestID: Substring? { text(ofOpenFile: loadAverageFile)?.split(separator: " ").last }
    }
#endif
