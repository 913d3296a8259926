import Foundation
import Testing

@testable import HangarUpload

struct PolicyTests {
    let start = Date(timeIntervalSince1970: 784_111_777)

    @Test(arguments: ["", "<html>", "{}", #"["inputs"]"#, #"{"inputs":null}"#, #"{"inputs":{"#])
    func onlyAReceiptAcknowledges(body: String) {
        #expect(ReplyOutcome(.answer(.init(status: 200, body: Data(body.utf8)))) == .unavailable)
    }

    @Test func statusDecides() {
        let verdicts: [ReplyOutcome: [Int]] = [
            .stored: [200], .refused: [400, 413], .unauthorized: [401, 403], .failed: [408, 500, 502, 504],
            .declined: [404, 415, 422], .unavailable: [202, 204, 302, 429, 503],
        ]
        for (verdict, statuses) in verdicts {
            for status in statuses {
                #expect(ReplyOutcome(.answer(.init(status: status, body: Data(#"{"inputs":{}}"#.utf8)))) == verdict)
            }
        }
    }

    @Test(
        arguments: [
            ("120", 120), ("0", 0), ("99999999999999999999999", 86_400), ("-5", nil), ("nan", nil), ("", nil),
            ("Sun, 06 Nov 1994 08:50:37 GMT", 60), ("Sunday, 06-Nov-94 08:50:37 GMT", 60),
            ("Sun Nov  6 08:50:37 1994", 60), ("Sun, 06 Nov 1994 08:00:00 GMT", 0),
            ("Mon, 06 Nov 1995 08:00:00 GMT", 86_400),
        ] as [(String, Double?)])
    func readsRetryAfter(text: String, seconds: Double?) {
        #expect(RetryAfter.seconds(in: .answer(.init(status: 503, retryAfter: text)), at: start) == seconds)
    }

    @Test func retryDateIsByTheServersClock() {
        let answer = Reply.Answer(
            status: 503, retryAfter: "Sun, 06 Nov 1994 08:50:37 GMT", date: "Sun, 06 Nov 1994 08:50:27 GMT")
        #expect(RetryAfter.seconds(in: .answer(answer), at: .distantFuture) == 10)
    }

    @Test(arguments: [(0.0, 0.5), (1.0, 1.0)]) func backoffDoublesToItsLimitAndResets(jitter: Double, share: Double) {
        var schedule = Schedule()
        for wait in [30.0, 60, 120, 240, 480, 960, 1_920] + Array(repeating: 3_600, count: 1_100) {
            _ = schedule.record(.unavailable, for: "a", retryAfter: nil, at: start, jitter: jitter)
            #expect(schedule.wait(at: start, isUrgent: false) == wait * share)
        }
        #expect(schedule.wait(at: start, isUrgent: true) == nil)
        _ = schedule.record(.stored, for: "a", retryAfter: nil, at: start, jitter: jitter)
        #expect(schedule == Schedule())
    }

    @Test func retryAfterBindsUrgentPassesButNotAClockSetBack() {
        var schedule = Schedule()
        _ = schedule.record(.unavailable, for: "a", retryAfter: 600, at: start, jitter: 1)
        #expect(schedule.wait(at: start, isUrgent: true) == 600)
        #expect(schedule.wait(at: start, isUrgent: false) == 615)
        #expect(schedule.wait(at: start - 1e6, isUrgent: false) == nil)
    }

    @Test func failedReportWaitsAloneAndIsForgottenWithItsFile() {
        var schedule = Schedule()
        let reports = [Outbox.Report(name: "old", date: start), Outbox.Report(name: "new", date: start + 1)]
        let goesOn = schedule.record(.failed, for: "old", retryAfter: nil, at: start, jitter: 1)
        #expect(goesOn)
        #expect(schedule.beginPass(over: reports, at: start + 29, isUrgent: false) == ["new"])
        #expect(schedule.beginPass(over: reports, at: start + 30, isUrgent: false) == ["new", "old"])
        _ = schedule.beginPass(over: [], at: start, isUrgent: false)
        #expect(schedule == Schedule())
    }

    @Test func requestKeepsAPathPrefixAndBadSettingsAreNamed() throws {
        let address = try #require(URL(string: "http://127.0.0.1/hangar/"))
        let request = CollectorEndpoint(address: address, token: "abc\n").request(body: Data(), installID: nil)
        #expect(request.url?.path == "/hangar/v1/reports")
        #expect(request.value(forHTTPHeaderField: "Authorization") == "Bearer abc")
        #expect(CollectorEndpoint(address: address, token: "a\nb").fault == "the token is not printable ASCII")
        #expect(CollectorEndpoint(address: URL(fileURLWithPath: "reports"), token: "abc").fault != nil)
    }
}
