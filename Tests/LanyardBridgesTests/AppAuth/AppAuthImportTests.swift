import Foundation
import LanyardTesting
import TestSupport
import Testing

@testable import LanyardBridges

@Suite struct AppAuthImportTests {
    let clock = ManualClock()
    let provider: TestProvider
    let auth: Authenticator
    let tokens: JSONObject
    var archive = AppAuthArchive()

    /// Gets real tokens from the provider, as AppAuth would have.
    init() async throws {
        provider = try TestProvider { [clock] in $0.clock = clock }
        let issued = Locked<JSONObject>([:])
        provider.script(.codeExchange, .editReply { reply in issued.withLock { $0 = reply } })
        try await provider.authenticator().signIn()
        (auth, tokens) = (try provider.authenticator(), issued.value)

        archive.configuration = ["issuer": provider.issuer]
        archive.root = ["refreshToken": tokens["refresh_token"]?.string ?? "", "scope": "openid profile"]
        archive.tokenResponse = [
            "access_token": NSMutableString(string: tokens["access_token"]?.string ?? ""),
            "id_token": tokens["id_token"]?.string ?? "", "expires_in": NSDate(timeIntervalSince1970: 1_800_000_300),
            "additionalParameters": ["note": "Zoë 😀", "count": 3] as NSDictionary,
        ]
    }

    func failure(_ data: Data) async throws -> LanyardError? {
        do {
            try await auth.importAppAuthState(data)
            return nil
        } catch let error as LanyardError {
            #expect(try await auth.accounts().isEmpty)
            return error
        }
    }

    @Test func theUserStaysSignedIn() async throws {
        let account = try #require(try await auth.importAppAuthState(archive.data))
        #expect(account.user.name == "John Doe" && account.scopes == ["openid", "profile"])
        #expect(try await auth.accessToken().value == tokens["access_token"]?.string)
        #expect(try await auth.accessToken().expiresAt == Date(timeIntervalSince1970: 1_800_000_300))
        #expect(provider.requests(to: .refresh).isEmpty)

        clock.advance(by: .seconds(300))
        #expect(try await account.client(for: provider.apiAddress).get("/me").status == 200)
        #expect(provider.requests(to: .refresh).count == 1)
    }

    @Test func importingAgainDoesNotBringBackASpentToken() async throws {
        try await auth.importAppAuthState(archive.data)?.refreshAccessToken()
        try await auth.importAppAuthState(archive.data)?.refreshAccessToken()
        #expect(provider.requests(to: .refresh).count == 2 && provider.activeGrantCount == 1)
    }

    @Test mutating func honoursNeedsTokenRefresh() async throws {
        archive.needsTokenRefresh = true
        try await auth.importAppAuthState(archive.data)
        #expect(try await auth.accessToken().value != tokens["access_token"]?.string)
    }

    @Test mutating func fallsBackOnTheAuthorizationResponse() async throws {
        (archive.authorizationResponse, archive.tokenResponse, archive.root) = (archive.tokenResponse ?? [:], nil, [:])
        #expect(try await auth.importAppAuthState(archive.data)?.accessToken().value == tokens["access_token"]?.string)
    }

    @Test mutating func anErrorOrNoTokenMeansSignedOut() async throws {
        // Linux cannot archive a real `NSError`.
        archive.root["authorizationError"] = Archivable(["NSDomain": "org.openid.appauth.oauth_token"])
        #expect(try await auth.importAppAuthState(archive.data) == nil)
        (archive.tokenResponse, archive.root) = (nil, [:])
        #expect(try await auth.importAppAuthState(archive.data) == nil)
        #expect(try await auth.accounts().isEmpty)
    }

    @Test mutating func withoutAnIssuerTheEndpointsMustMatch() async throws {
        archive.configuration = ["tokenEndpoint": "https://other.test/token"]
        #expect(try await failure(archive.data)?.message.contains("provider https://other.test/token") == true)
        archive.configuration = ["tokenEndpoint": try await auth.providerMetadata().require(.token)]
        #expect(try await failure(archive.data) == nil)
    }

    @Test mutating func refusesAnotherClientsOrProvidersArchive() async throws {
        archive.configuration = ["issuer": "https://other.test"]
        #expect(try await failure(archive.data)?.code == .invalidConfiguration)
        archive.clientID = "Zoë’s app"
        #expect(
            try await failure(archive.data)?.message == "The AppAuth archive is for the client Zoë’s app, not test-app."
        )
    }

    @Test mutating func saysWhatIsWrongWithOtherData() async throws {
        let whole = archive.data
        archive.root["refreshToken"] = NSDate()
        let cases = [
            (Data(), "not a binary property list"), (whole.prefix(200), "cut short"),
            (archive.data, "refreshToken is of the wrong type"),
            (
                try PropertyListSerialization.data(fromPropertyList: ["a": "b"], format: .binary, options: 0),
                "not a keyed archive"
            ),
            (
                try NSKeyedArchiver.archivedData(withRootObject: NSDate(), requiringSecureCoding: false),
                "other than an OIDAuthState"
            ),
        ]
        for (data, reason) in cases {
            let error = try await failure(data)
            #expect(error?.code == .storeDamaged && error?.message.contains(reason) == true, "\(reason)")
        }
        #expect(try await failure(whole + Data(count: 1 << 20))?.code == .limitExceeded)
    }

    @Test func noDamageTraps() async {
        let bytes = Array(archive.data)
        var refused = 0
        forEachSeed(count: 1500) { _, random in
            if (try? AppAuthState(archive: Data(random.mutated(bytes)))) == nil { refused += 1 }
        }
        #expect(refused > 500)
    }
}
