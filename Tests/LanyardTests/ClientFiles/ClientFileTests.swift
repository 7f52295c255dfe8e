import LanyardTesting
import Testing

@Suite struct ClientFileTests {
    private typealias Sample = ClientFileSample
    private static let samples = [Sample.keycloak, Sample.googleDesktop, Sample.googleIOS, Sample.auth0, Sample.okta]

    private func summary(_ bytes: some Sequence<UInt8>) throws -> [String?] {
        let loaded = try Sample.load(bytes)
        _ = try Authenticator(loaded)
        return [loaded.provider.issuer, loaded.clientID, loaded.redirectURI, loaded.clientSecret?.value]
    }

    @Test(
        arguments: zip(
            samples,
            [
                [
                    "https://id.example.com/auth/realms/test", "staff-app", "http://127.0.0.1/callback",
                    "hunter2-secret",
                ],
                [
                    "https://accounts.google.com", "12-ab.apps.googleusercontent.com", "http://127.0.0.1/callback",
                    "hunter2-secret",
                ],
                [
                    "https://accounts.google.com", "12-AB.apps.googleusercontent.com",
                    "com.googleusercontent.apps.12-ab:/oauth2callback", nil,
                ],
                ["https://example.eu.auth0.com", "abc123", "http://127.0.0.1/callback", nil],
                ["https://example.okta.com/oauth2/default", "0oa1", "com.okta.example:/callback", nil],
            ] as [[String?]]))
    func readsEachFormat(text: String, expected: [String?]) throws {
        #expect(try summary(text.utf8) == expected)
    }

    @Test(arguments: samples)
    func theWayThatItWasSavedChangesNothing(text: String) throws {
        func bytes<Unit: FixedWidthInteger>(_ units: [Unit]) -> [UInt8] { units.withUnsafeBytes { Array($0) } }
        let expected = try summary(text.utf8)
        let padded = text.replacingAll("<string>", with: "<string> ").replacingAll("</key>", with: " </key>")
            .replacingAll("\",", with: "\u{A0}\" ,")
        for variant in [text, "\u{FEFF}" + text, " \n" + padded + "\n\n", text.replacingAll("\n", with: "\r\n")] {
            let (utf16, utf32) = (Array(variant.utf16), variant.unicodeScalars.map(\.value))
            let encodings = [
                Array(variant.utf8), bytes(utf16), bytes(utf16.map(\.byteSwapped)), bytes(utf32),
                bytes(utf32.map(\.byteSwapped)),
            ]
            for encoded in encodings { #expect(try summary(encoded) == expected) }
        }
    }

    @Test func readsABinaryPropertyListAndSurvivesDamageToIt() throws {
        let binary = Array(try #require(Data(base64Encoded: Sample.auth0Binary.filter { !$0.isNewline })))
        #expect(try summary(binary) == summary(Sample.auth0.utf8))
        for length in binary.indices {
            #expect(throws: LanyardError.self) { try Sample.load(binary[..<length]) }
        }
        // The dictionary at the top claims to have `Int64.max` entries.
        let huge: [UInt8] = [0xDF, 0x13, 0x7F] + repeatElement(0xFF, count: 7)
        let overlong = Array(binary[..<8]) + huge + Array(binary[18...])
        #expect(throws: LanyardError.self) { try Sample.load(overlong) }
    }

    @Test func whatEditingLeavesInJSONIsIgnored() throws {
        let text = #"""
            ```json
            // "realm": "old",
            { "realm": "test", /* "resource": "old", */ "resource": "a\",}//b",
              "auth-server-url": "https://id.example.com", // The test server.
            }
            ```
            """#
        #expect(try summary(text.utf8).prefix(2) == ["https://id.example.com/realms/test", #"a",}//b"#])
    }

    @Test func aKeyInACommentDoesNotCount() throws {
        let old = "<!-- <key>Domain</key><string>old.auth0.com</string> -->"
        #expect(
            try summary((old + Sample.auth0.replacingAll("</dict>", with: old + "</dict>")).utf8)
                == summary(Sample.auth0.utf8))
    }

    @Test(arguments: [
        " https://id.example.com/ ", "id.example.com",
        "https://id.example.com/realms/my%20realm/.well-known/openid-configuration",
    ])
    func aPastedServerAddressWorks(server: String) throws {
        let text = #"{"realm":"my realm","url":"\#(server)","clientId":"app","public-client":"true"}"#
        #expect(try Sample.load(text.utf8).provider.issuer == "https://id.example.com/realms/my%20realm")
    }

    @Test func aFileCannotSwitchOffHTTPS() throws {
        let text = #"{"realm":"r","auth-server-url":"http://id.example.com","resource":"app","ssl-required":"none"}"#
        let configuration = try Sample.load(text.utf8)
        #expect(throws: LanyardError.self) { try Authenticator(configuration) }
    }

    @Test func oktasOtherFieldsAreUsedIfTheyAreKnown() throws {
        let loaded = try Sample.load(Sample.okta.utf8)
        #expect(loaded.provider.scopes == ["openid", "groups"])
        #expect(loaded.postLogoutRedirectURI == "com.okta.example:/")
        #expect(loaded.provider.authorizationParameters.encoded == "idp=a%26b")
    }

    @Test func aWebClientsRedirectIsChosenOnlyIfThatIsClear() throws {
        func web(_ list: String) -> [UInt8] {
            Array(#"{"web":{"client_id":"a","client_secret":"b","redirect_uris":[\#(list)]}}"#.utf8)
        }
        let (first, second) = (#""https://a.example/cb""#, #""https://b.example/cb""#)
        #expect(try Sample.load(web(first)).redirectURI == "https://a.example/cb")
        #expect(try Sample.load(web(first + #","http://localhost:8080/""#)).redirectURI == "http://localhost:8080/")
        #expect(throws: LanyardError.self) { try Sample.load(web(first + "," + second)) }
        let chosen = "https://b.example/cb"
        #expect(try Sample.load(web(first + "," + second), redirectURI: chosen).redirectURI == chosen)
    }

    @Test(arguments: [
        #"{"realm":"test","auth-server-url":"https://id.lanyard.test/","resource":"service","credentials":{"secret":"service-secret"}}"#,
        #"{"installed":{"client_id":"service","client_secret":"service-secret","auth_uri":"https://id.lanyard.test/authorize"}}"#,
    ])
    func signsInAtTheAddressInTheFile(text: String) async throws {
        let loaded = try Sample.load(text.utf8)
        let bench = try PresetBench(
            issuer: "https://id.lanyard.test" + (text.hasPrefix(#"{"realm"#) ? "/realms/test" : ""))
        let client = TestClient(id: loaded.clientID, secret: loaded.clientSecret)
        let auth = try bench.authenticator(loaded.provider, client: client, redirectURI: loaded.redirectURI)
        #expect(try await auth.signIn().user.username == "jd")
    }
}
