import HangarModel

/// Reads KSCrash's JSON reports, and the raw reports of Sentry's SDK, which grew out of them.
final class KSCrashReader: FormatReader {
    private static let frame: Sieve = .members(
        ["instruction_addr", "object_addr", "object_uuid", "symbol_name", "symbol_addr"], words: ["object_name"])
    private static let backtrace: Sieve = .members([], ["contents": frame])

    private static let error: Sieve = .members(
        ["type", "address", "is_fatal"], words: ["reason"],
        [
            "mach": .members(["exception", "exception_name", "code"]), "signal": .members(["signal", "name"]),
            "nsexception": .members(["name"], words: ["reason"]), "cpp_exception": .members(["name"]),
            "hang": .members(["hang_start_nanos", "hang_end_nanos", "hang_start_role"]),
            "exit_reason": .members(["code"]), "memory_termination": .members(["memory_level", "memory_pressure"]),
            "profile": .members(["duration"], words: ["name"], ["frames": frame, "samples": .members(["frames"])]),
        ])

    private static let sieve: Sieve = .members(
        [],
        [
            "report": .members(["id", "timestamp", "process_name"]),
            "system": .members(
                [
                    "CFBundleIdentifier", "CFBundleShortVersionString", "CFBundleVersion", "machine", "system_name",
                    "system_version", "build_type", "process_name",
                ], ["app_memory": .members(["memory_footprint"])]),
            "binary_images": .members(
                ["uuid", "image_addr", "image_size"], words: ["name", "crash_info_message", "crash_info_message2"]),
            "crash": .members(
                [],
                [
                    "error": error, "last_exception_backtrace": backtrace,
                    "threads": .members(
                        ["index", "crashed", "state"], words: ["name", "dispatch_queue"],
                        ["backtrace": backtrace, "stack": .members(["overflow"])]),
                ]), "sentry_sdk_scope": .members([]),
        ])

    private let parser = JSONParser()

    func read(object: JSONValue) -> ObjectFindings? {
        guard let crash = object["crash"], crash["error"] ?? crash["threads"] != nil, object["report"] != nil else {
            return nil
        }
        // Where the reporter crashed as it wrote, there are two reports. Versions differ in which holds the other, and
        // the minimal one is about the reporter.
        let inner = object["recrash_report"].flatMap { $0["crash"]?["error"] == nil ? nil : $0 }
        let file = inner?["report"]?["type"]?.string == "minimal" ? object : inner ?? object
        let finding = ReadResult { warnings throws(ReadError) in
            let text = Self.sieve.text(of: file)
            var report = try KSCrashReport(parser.parse(copying: text)).report()
            report.text = text
            let scope = file["sentry_sdk_scope"]
            var envelope = SentryScope.envelope(of: scope)
            envelope.install = envelope.install ?? Install(deviceHash: file["system"]?["device_app_hash"])
            if let warning = report.wrap(in: envelope) { warnings.append(warning) }
            return report
        }
        return ObjectFindings(findings: [finding])
    }
}

extension Install {
    /// From the hash that KSCrash and Sentry make of the device and the app. In the Simulator it can be all zeros.
    init?(deviceHash: JSONValue?) {
        guard let text = deviceHash?.string, text.contains(where: { $0 != "0" }) else { return nil }
        self.init(id: text)
    }
}
