/// One diagnostic as an `MXDiagnosticPayload`. Recent systems deliver each by itself, as it happens.
package struct DiagnosticPayload {
    private static let unslidAppAddress: Int = 0x1_0000_0000

    private let diagnostic: Diagnostic
    private let build: Build

    package init(_ diagnostic: Diagnostic, build: Build) {
        self.diagnostic = diagnostic
        self.build = build
    }

    package func write(to json: inout JSONWriter) {
        let time = diagnostic.day.timestamp(minute: diagnostic.minute)
        json.document { (json: inout JSONWriter) in
            json.field("timeStampBegin", time)
            json.field("timeStampEnd", time)
            json.array(listKey) { $0.element(writeDiagnostic) }
        }
    }

    private var listKey: StaticString {
        switch diagnostic.incident.kind {
        case .hang: "hangDiagnostics"
        case .launch: "appLaunchDiagnostics"
        case .cpu: "cpuExceptionDiagnostics"
        case .diskWrite: "diskWriteExceptionDiagnostics"
        case .crash, .watchdog: "crashDiagnostics"
        }
    }

    private func writeDiagnostic(to json: inout JSONWriter) {
        json.field("version", "1.0.0")
        json.object("callStackTree", writeTree)
        json.object("diagnosticMetaData") {
            $0.field("appVersion", build.version)
            $0.metaData(build: build, device: diagnostic.device, processID: diagnostic.processID)
            writeIncident(to: &$0)
        }
    }

    private func writeTree(to json: inout JSONWriter) {
        let isPerThread = diagnostic.incident.kind != .cpu && diagnostic.incident.kind != .diskWrite
        json.array("callStacks") { (json: inout JSONWriter) in
            for (index, tree) in diagnostic.threads.enumerated() {
                json.element {
                    if isPerThread { $0.field("threadAttributed", index == 0) }
                    $0.array("callStackRootFrames") { writeNodes(tree.roots, of: tree, to: &$0) }
                }
            }
        }
        json.field("callStackPerThread", isPerThread)
    }

    // Recursion is safe here: a generated stack has well under a hundred frames.
    private func writeNodes(_ indexes: [Int], of tree: FrameTree, to json: inout JSONWriter) {
        for index in indexes {
            let node = tree.nodes[index]
            json.element {
                $0.field("binaryUUID", node.frame.library?.uuid(on: diagnostic.device.system) ?? build.uuid)
                $0.field("offsetIntoBinaryTextSegment", node.frame.offset)
                $0.field("sampleCount", node.sampleCount)
                if !node.children.isEmpty { $0.array("subFrames") { writeNodes(node.children, of: tree, to: &$0) } }
                $0.field("binaryName", node.frame.library?.name ?? Build.binaryName)
                $0.field("address", address(of: node.frame))
            }
        }
    }

    private func address(of frame: Frame) -> Int {
        let systemAddress = frame.library.map { $0.unslidAddress + diagnostic.device.sharedCacheSlide }
        // An odd offset has had 1 taken off it. Apple takes none off the address.
        return (systemAddress ?? Self.unslidAppAddress + diagnostic.appSlide) + frame.offset + frame.offset % 2
    }

    private func writeIncident(to json: inout JSONWriter) {
        switch diagnostic.incident {
        case .hang(let seconds):
            json.field("hangDuration", seconds, "sec")
        case .launch(let milliseconds):
            json.field("launchDuration", milliseconds, "ms")
        case .cpu(let seconds, let sampledSeconds):
            json.field("totalCPUTime", seconds, "sec")
            json.field("totalSampledTime", sampledSeconds, "sec")
        case .diskWrite(let bytes):
            json.field("writesCaused", bytes, "byte")
        case .crash:
            // EXC_BREAKPOINT and SIGTRAP: how a Swift trap ends on arm64.
            json.field("exceptionType", 6)
            json.field("exceptionCode", 1)
            json.field("signal", 5)
        case .watchdog:
            // EXC_CRASH and SIGKILL.
            json.field("exceptionType", 10)
            json.field("exceptionCode", 0)
            json.field("signal", 9)
            json.field("terminationReason", watchdogReason)
        }
    }

    private var watchdogReason: String {
        let instance = SystemLibrary.makeUUID(seed: UInt64(diagnostic.processID))
        return """
            <RBSTerminateContext| domain:10 code:0x8BADF00D explanation:scene-update watchdog transgression: \
            app<\(Build.bundleIdentifier)(\(instance))>:\(diagnostic.processID) \
            exhausted real (wall clock) time allowance of 10.00 seconds
            ProcessVisibility: Foreground
            ProcessState: Running
            WatchdogEvent: scene-update
            WatchdogVisibility: Foreground
            WatchdogCPUStatistics: (
            "Elapsed total CPU time (seconds): 9.480 (user 6.110, system 3.370), 16% CPU",
            "Elapsed application CPU time (seconds): 1.204, 2% CPU"
            ) reportType:CrashLog maxTerminationResistance:Interactive>
            """
    }
}
