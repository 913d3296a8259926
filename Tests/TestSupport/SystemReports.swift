/// The system's reports, written for the tests. Shop is loaded at 0x100000000, and each library 0x10000000 further on.
package enum SystemReports {
    package struct Frame {
        let binary: String
        let offset: UInt64
        let name: String?
        let distance: UInt64

        package init(_ binary: String, _ offset: UInt64, _ name: String? = nil, plus distance: UInt64 = 8) {
            self.binary = binary
            self.offset = offset
            self.name = name
            self.distance = distance
        }

        var base: UInt64 { 0x1_0000_0000 + UInt64(binaries.firstIndex(of: binary)!) << 28 }
        var address: String { "0x" + String(base + offset, radix: 16) }
    }

    package static let binaries = [
        "Shop", "dyld", "UIKitCore", "libsystem_kernel.dylib", "libc++abi.dylib", "libsystem_platform.dylib",
        "CoreFoundation",
    ]
    package static var mainLoop: [Frame] {
        [Frame("UIKitCore", 900, "UIApplicationMain"), Frame("Shop", 40), Frame("dyld", 60, "start")]
    }

    package static func header(type: String = "309", incident: Int = 1) -> String {
        #"{"app_name":"Shop","bundleID":"com.example.shop","app_version":"1.0","build_version":"7","#
            + #""bug_type":"\#(type)","os_version":"iPhone OS 18.5 (22F76)","incident_id":"A-\#(incident)","#
            + #""timestamp":"2026-10-05 12:00:02.00 +0200"}"# + "\n"
    }

    package static func path(_ binary: String) -> String {
        binary == "Shop" ? "/private/var/containers/My Apps/Shop.app/Shop" : "/usr/lib/\(binary)"
    }

    /// `facts` are further members of the body.
    package static func json(
        _ threads: [[Frame]], crashed: Int = 0, exception: String = #""type":"EXC_CRASH","signal":"SIGABRT""#,
        facts: String = "", incident: Int = 1, shopID: String = Payloads.shopID
    ) -> String {
        let images = binaries.map {
            #"{"base":\#(Frame($0, 0).base),"size":268435456,"name":"\#($0)","path":"\#(path($0))","#
                + #""uuid":"\#($0 == "Shop" ? shopID : Payloads.id(of: $0))"}"#
        }
        let listed = threads.enumerated().map { #"{"queue":"queue \#($0)","frames":\#(frames($1))}"# }
        return header(incident: incident) + """
            {
              "pid" : \(41 + incident),
              "procName" : "Shop",
              "modelCode" : "iPhone15,2",
              "captureTime" : "2026-10-05 12:00:00.5 +0200",
              "exception" : {\(exception)},\(facts.isEmpty ? "" : facts + ",")
              "faultingThread" : \(crashed),
              "threads" : [
                \(listed.joined(separator: ",\n    "))
              ],
              "usedImages" : [
                \(images.joined(separator: ",\n    "))
              ]
            }

            """
    }

    package static func frames(_ frames: [Frame]) -> String {
        let items = frames.map { frame in
            #"{"imageIndex":\#(binaries.firstIndex(of: frame.binary)!),"imageOffset":\#(frame.offset)"#
                + (frame.name.map { #","symbol":"\#($0)","symbolLocation":\#(frame.distance)}"# } ?? "}")
        }
        return "[\(items.joined(separator: ","))]"
    }

    package static func lines(_ frames: [Frame]) -> String {
        frames.enumerated().map { index, frame in
            "\(index)   \(frame.binary)    \t\(frame.address) "
                + (frame.name.map { "\($0) + \(frame.distance)" }
                    ?? "\(Frame(frame.binary, 0).address) + \(frame.offset)")
        }.joined(separator: "\n")
    }

    /// `threads` is the text between the fields and the images.
    package static func text(
        _ threads: String, facts: String = "Exception Type:  EXC_CRASH (SIGABRT)", version: String = "1.0 (7)",
        os: String = "iPhone OS 18.5 (22F76)", incident: Int = 1
    ) -> String {
        """
        Incident Identifier: A-\(incident)
        Hardware Model:      iPhone15,2
        Process:             Shop [\(41 + incident)]
        Identifier:          com.example.shop
        Version:             \(version)

        Date/Time:           2026-10-05 12:00:00.5000 +0200
        OS Version:          \(os)

        \(facts)

        \(threads)

        \(images)
        EOF

        """
    }

    package static func text(crashed frames: [Frame], facts: String = "Exception Type:  EXC_CRASH (SIGABRT)") -> String
    {
        text("Thread 0 name:  Dispatch queue: queue 0\nThread 0 Crashed:\n" + lines(frames), facts: facts)
    }

    package static var images: String {
        "Binary Images:\n"
            + binaries.map {
                "  \(Frame($0, 0).address) -   \(Frame($0, 0xfff_ffff).address) \($0) arm64  <\(Payloads.id(of: $0))> \(path($0))\n"
            }.joined()
    }

    /// A tree as spindump indents it.
    package static func tree(_ nodes: [(depth: Int, count: Int, frame: Frame)]) -> String {
        nodes.map { depth, count, frame in
            String(repeating: "  ", count: depth + 1) + "\(count)  "
                + (frame.name.map { "\($0) + \(frame.distance)" } ?? "???")
                + " (\(frame.binary) + \(frame.offset)) [\(frame.address)]"
        }.joined(separator: "\n")
    }

    /// A resource report, a hang report or a spindump, as `facts` and `body` make it.
    package static func sampled(facts: String, body: String) -> String {
        """
        Date/Time:        2026-10-05 12:00:00.500 +0200
        OS Version:       iPhone OS 18.5 (Build 22F76)

        Command:          Shop
        Identifier:       com.example.shop
        Version:          1.0 (7)
        PID:              42

        \(facts)
        Steps:            10

        \(body)

        \(images)
        """
    }

    package static func cpu(action: String = "none") -> String {
        let path: [(Int, Int, Frame)] = [
            (0, 10, Frame("dyld", 60, "start")), (1, 10, Frame("Shop", 100, "Feed.load()")),
            (2, 7, Frame("Shop", 200, "Feed.parse()")),
        ]
        return header(type: "202")
            + sampled(
                facts: """
                    Event:            cpu usage
                    Action taken:     \(action)
                    CPU:              48 seconds cpu time over 50 seconds (96% cpu average), exceeding limit of 80% cpu over 60 seconds
                    CPU limit:        48s
                    Limit duration:   60s
                    """,
                body: """
                    Heaviest stack for the target process:
                    \(tree(path.map { (0, $0.1, $0.2) }))

                    Powerstats for:   Shop [42]
                    Num samples:      10 (100%)
                    \(tree(path + [(2, 3, Frame("Shop", 300, "Feed.sort()"))]))
                            3  <Kernel mode>
                    """)
    }

    package static func jetsam(_ victims: [(name: String, reason: String)]) -> String {
        let processes = victims.map { #"{"name":"\#($0)","reason":"\#($1)","rpages":1000,"states":["suspended"]}"# }
        return #"{"bug_type":"298","timestamp":"2026-10-05 12:00:00.00 +0200","os_version":"iPhone OS 18.5 (22F76)"}"#
            + "\n{\n" + #""largestProcess":"Giant","memoryStatus":{"pageSize":4096},"processes":["#
            + (processes + [#"{"name":"Giant","rpages":90000,"states":[]}"#]).joined(separator: ",\n") + "]\n}\n"
    }
}
