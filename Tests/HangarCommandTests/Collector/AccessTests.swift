import Foundation
import TestSupport
import Testing

@testable import HangarServer

extension CollectorTests {
    @Suite struct Access {
        private let reads = [
            "/", "/trend", "/report", "/events", "/events/0123456789abcdef", "/v1/status", "/v1/events", "/compare",
            "/symbols", "/causes/abcdef", "/metrics", "/v1/report", "/v1/compare", "/v1/causes/abcdef",
            "/v1/symbols/missing",
        ]

        @Test func theUploadTokenReadsNothingAndNoTokenIsLogged() throws {
            let server = try Served()
            #expect(try server.post(Payloads.hang()).status == 200)
            for (method, path) in reads.map({ ("GET", $0) }) + [("PUT", "/v1/symbols")] {
                for (token, status) in [(nil, 401), (String(Served.admin.dropLast()), 401), (Served.upload, 403)] {
                    let reply = try server.ask(method, path, token: token)
                    #expect(reply.status == status, "\(path)")
                    #expect(!reply.body.contains("com.example"), "\(path)")
                }
            }
            #expect(
                try server.ask("POST", "/v1/reports", token: "wrong", body: Array(Payloads.hang(seconds: 5).utf8))
                    .status == 401)
            #expect(try server.ask("GET", "/healthz", token: nil).status == 200)
            #expect(try server.stored() == 1)
            server.send(SIGTERM)
            try server.exitStatus()
            #expect(server.log == "Stopping.\n")
        }

        @Test func aSessionOnlyReads() throws {
            let server = try Served()
            let signIn = {
                try server.ask(
                    "POST", "/?os=18", token: nil, headers: ["X-Forwarded-Proto: https"],
                    body: Array("token=\($0 as String)".utf8))
            }
            #expect(try signIn(Served.upload)["Set-Cookie"] == nil)
            let reply = try signIn("admin+token%2Bfor%26tests")
            let cookie = try #require(reply["Set-Cookie"])
            #expect(reply["Location"] == "/?os=18")
            #expect(cookie.hasSuffix("HttpOnly; SameSite=Lax; Secure"))
            #expect(!cookie.contains("token"))
            let headers = ["Cookie: \(cookie.prefix { $0 != ";" })"]
            #expect(try server.ask("GET", "/v1/report", token: nil, headers: headers).status == 200)
            #expect(try server.ask("PUT", "/v1/symbols", token: nil, headers: headers).status == 401)
            #expect(try server.ask("POST", "/v1/reports", token: nil, headers: headers).status == 401)
        }

        @Test func aSessionEndsOnTimeAndWithItsToken() throws {
            let tokens = Tokens(upload: "u", admin: "a")
            let session = try #require(tokens.signed(.session, until: 100))
            #expect(tokens.isValid(session, as: .session, at: 99))
            #expect(!tokens.isValid(session, as: .session, at: 100))
            #expect(!tokens.isValid("9" + session, as: .session, at: 99))
            #expect(!Tokens(upload: "u", admin: "b").isValid(session, as: .session, at: 99))
        }

        @Test func aMissingTokenOpensNothing() throws {
            let server = try Served(tokens: [Served.upload, ""])
            for token in [nil, ""] { #expect(try server.ask("GET", "/v1/report", token: token).status == 401) }
            #expect(try server.ask("POST", "/", token: nil, body: Array("token=".utf8)).status == 401)
        }

        @Test func withNoTokensItMakesBothAndKeepsThem() throws {
            let server = try Served(tokens: ["", ""])
            let hang = Array(Payloads.hang().utf8)
            #expect(try server.ask("POST", "/v1/reports", token: nil, body: hang).status == 401)
            #expect(try server.ask("GET", "/v1/report", token: nil).status == 401)
            #expect(server.log.contains("store/tokens.env"))
            #expect(try server.scratch.shell("find store/tokens.env -perm 600") == "store/tokens.env\n")
            let tokens = try server.scratch.shell(". store/tokens.env; echo $HANGAR_UPLOAD_TOKEN $HANGAR_ADMIN_TOKEN")
                .split(whereSeparator: \.isWhitespace).map(String.init)
            #expect(!tokens.contains(where: server.log.contains))

            let again = try Served(in: server.scratch, tokens: ["", ""])
            #expect(try again.ask("POST", "/v1/reports", token: tokens[0], body: hang).status == 200)
            #expect(try again.ask("GET", "/v1/report", token: tokens[0]).status == 403)
            #expect(try again.ask("GET", "/v1/report", token: tokens[1]).status == 200)
        }

        @Test func thePrintedLinkSignsInToReadAndNothingElse() throws {
            let server = try Served(tokens: ["", ""])
            let link = try #require(server.log.firstMatch(of: /http:\/\/127.0.0.1:\d+(\S+=(\S+))/))
            let cookie = try #require(server.ask("GET", String(link.1), token: nil)["Set-Cookie"])
            let session = ["Cookie: \(cookie.prefix { $0 != ";" })"]
            #expect(try server.ask("GET", "/v1/report", token: nil, headers: session).status == 200)
            #expect(try server.ask("POST", "/v1/reports", token: nil, headers: session).status == 401)
            #expect(try server.ask("GET", "\(link.1)0", token: nil)["Set-Cookie"] == nil)
            #expect(try server.ask("GET", "/v1/report", token: String(link.2)).status == 401)
            #expect(try server.ask("GET", "/", token: nil, headers: ["Cookie: hangar-session=\(link.2)"]).status == 401)
        }

        @Test func runningOpenItAnswersOnlyItsOwnMachine() throws {
            let server = try Served(["--open"], tokens: ["", ""])
            #expect(try server.ask("POST", "/v1/reports", token: nil, body: Array(Payloads.hang().utf8)).status == 200)
            #expect(try server.ask("GET", "/", token: nil).status == 200)
            for header in ["Host: 127.example.com", "X-Forwarded-For: 192.0.2.1", "Origin: https://example.com"] {
                #expect(try server.ask("GET", "/v1/report", token: nil, headers: [header]).status == 403)
            }
        }

        /// Making a collector binds nothing.
        @Test func otherAddressesNeedTwoDifferentTokens() throws {
            for (upload, admin) in [("u", nil), (" ", "a"), ("same", "same\n")] as [(String?, String?)] {
                for address in ["0.0.0.0:0", "[::]:0"] {
                    #expect(throws: StartError.self) {
                        try Collector(listen: address, tokens: Tokens(upload: upload, admin: admin), isOpen: false)
                    }
                }
            }
            _ = try Collector(listen: "0.0.0.0:0", tokens: Tokens(upload: "u", admin: "a"), isOpen: false)
        }

        @Test(arguments: [("0.0.0.0:0", nil), ("[::]:0", nil), ("127.0.0.1:0", "a")] as [(String, String?)])
        func runningOpenIsForLoopbackWithNoTokens(address: String, admin: String?) {
            #expect(throws: StartError.self) {
                try Collector(listen: address, tokens: Tokens(upload: nil, admin: admin), isOpen: true)
            }
        }

        @Test func pathsInUploadsAreNeitherOpenedNorWritten() throws {
            let server = try Served()
            // Opening the pipe would never return.
            try server.scratch.shell(
                """
                mkfifo pipe; cp '\(repository)/Tests/Fixtures/TwoReleases/dSYMs/Shop-2.0.0.app.dSYM/Contents/Resources/DWARF/Shop' Shop
                tar cPf up.tar --transform 's,^Shop,../../escaped,' Shop; tar rPf up.tar --transform "s,^Shop,$PWD/escaped," Shop
                """)
            let crash = SystemReports.json([SystemReports.mainLoop]).replacing(
                SystemReports.path("Shop"), with: server.scratch["pipe"])
            #expect(crash.contains("pipe"))
            #expect(try server.post(crash).status == 200)
            #expect(
                try server.ask("PUT", "/v1/symbols", body: server.bytes(of: "up.tar")).json.symbols.items.count == 1)
            #expect(
                try server.ask("PUT", "/v1/symbols?name=../../escaped", body: server.bytes(of: "Shop")).status == 400)
            #expect(try server.ask("GET", "/").status == 200)
            try eventually { try server.scratch.shell("find . -name escaped; ls tmp").isEmpty }
        }
    }
}
