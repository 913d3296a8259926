import Testing

@testable import HangarMonitor

@Suite struct BinaryListTests {
    @Test(
        arguments: [
            ("/srv/app", "app"), ("/srv/app (deleted)", "app"), ("/srv/old (deleted)/app", "app"), ("", nil),
        ] as [(String, String?)])
    func aProgramThatWasReplacedOnDiskKeepsItsName(path: String, name: String?) {
        #expect(BinaryList.name(ofFileAt: path) == name)
    }
}
