import HangarAnalysis
import HangarModel
import Testing

@Suite struct LinuxTests {
    private let start = ["Shop!_start", "libc.so.6", "main"]

    @Test func mainIsNotBlamedForWhatItsRunLoopServes() {
        let served = start + ["libFoundation.so", "libFoundation.so", "libdispatch.so", "libswift_Concurrency.so"]
        #expect(Stacks().cause(served) == nil)
        #expect(Stacks().cause(served + ["load()", "libFoundation.so", "libdispatch.so"])?.label.title == "load()")
        #expect(Stacks().cause(start + ["libFoundation.so", "libc.so.6"])?.label.title == "main")
        #expect(Stacks().cause(start + ["libswiftDispatch.so", "libdispatch.so"])?.label.title == "main")
    }

    @Test func aCauseNamesTheHolderOfTheLockThatItWaitedFor() {
        let stacks = Stacks()
        let holder = stacks.event([(["libc.so.6", "sync()", "save()", "libc.so.6"], 1)]).tree
        var hang = stacks.event([(["draw()", "libc.so.6"], 3), (["layout()"], 1)])
        hang.threads[0].nodes[1].state = .blockedOnLock
        hang.threads[0].nodes[2].state = .running
        hang.measurements = Measurements()
        hang.measurements?.lockHolder = holder
        #expect(stacks.fold([hang]).summary.causes.map { $0.lockHolders.map(\.item.title) } == [["save()"], []])
    }

    @Test func aBuildIDIsKeptWhole() {
        let id = "00112233445566778899aabbccddeeff0a1b2c3d"
        #expect(BuildID(hex: id.uppercased().utf8)?.description == id)
        #expect(BuildID(hex: id.utf8) != BuildID(hex: id.utf8.prefix(32)))
    }
}
