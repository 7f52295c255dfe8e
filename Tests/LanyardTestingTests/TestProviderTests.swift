import LanyardTesting
import TestSupport
import Testing

/// A lenient provider would let a broken client pass, so each of its checks is shown to refuse.
struct TestProviderTests {
    private let rig: Rig

    init() throws { rig = try Rig() }

    @Test func oneLineGivesASignedInUser() async throws {
        let auth = try Authenticator.signedIn(name: "Ada Lovelace", roles: ["Manager"])
        #expect(auth.state.account?.user.hasRole("Manager") == true && auth.state.account?.user.givenName == "Ada")
        try await auth.currentAccount().refreshAccessToken()
        try await auth.signOut()
        #expect(try await auth.signIn().user.roles == ["Manager"])
    }

    private static let cheats: [(ProviderRequest.Kind, String, String?, LanyardError.Code)] = [
        (.authorization, "code_challenge", nil, .requestRefused),
        (.authorization, "code_challenge_method", "plain", .requestRefused),
        (.authorization, "redirect_uri", "https://evil.example/callback", .browserUnavailable),
        (.authorization, "client_id", "x", .browserUnavailable),
        (.authorization, "response_type", "token", .unsupported),
        (.codeExchange, "code_verifier", String(repeating: "a", count: 43), .invalidGrant),
        (.codeExchange, "code_verifier", nil, .invalidGrant),
        (.codeExchange, "redirect_uri", "com.example.app:/callback", .invalidGrant),
        (.codeExchange, "client_id", "second-app", .invalidGrant),
        (.codeExchange, "client_id", "service", .clientRejected),
        (.codeExchange, "resource", "urn:ungranted", .invalidTarget),
        (.authorization, "dpop_jkt", "another", .invalidProof),
    ]

    @Test(arguments: cheats)
    func refusesAClientThatCheats(kind: ProviderRequest.Kind, name: String, value: String?, code: LanyardError.Code)
        async throws
    {
        let auth = try rig.app { $0.customizeRequest = { if $0.kind == kind { $0.parameters[name] = value } } }
        #expect(await failure { try await auth.signIn() }?.code == code)
    }

    private func replay(_ endpoint: TestProvider.Endpoint) async throws -> String {
        let seen = try #require(rig.provider.requests(to: endpoint).last)
        return try await rig.provider.send(
            HTTP.Request(seen.method, seen.url, headers: seen.headers, body: .data(seen.body)),
            options: TransportOptions()
        ).text
    }

    @Test(arguments: [(TestProvider.Endpoint.codeExchange, true, 0), (.refresh, true, 0), (.refresh, false, 1)])
    func aCodeOrRefreshTokenWorksOnce(endpoint: TestProvider.Endpoint, revokesOnReuse: Bool, survivors: Int)
        async throws
    {
        rig.provider.configuration.revokesOnReuse = revokesOnReuse
        try await rig.signedIn().account.refreshAccessToken()
        #expect(try await replay(endpoint).contains("invalid_grant") && rig.provider.activeGrantCount == survivors)
    }

    @Test func aProofAndAPushedRequestWorkOnce() async throws {
        _ = try await rig.signedIn { ($0.keyBinding, $0.pushesAuthorizationRequests) = (.required, true) }
        #expect(try await replay(.userInfo).contains("used before"))
        #expect(try await replay(.authorization).contains("used or expired"))
    }

    @Test func aWrongPasswordAndAMissingRoleAreRefused() async throws {
        rig.browser.action = .signIn(as: "jd", password: "wrong")
        #expect(await failure { try await rig.signedIn() }?.message.contains("password is wrong") == true)
        let api = try rig.provider.authenticator(signedInAs: "jd").client(for: rig.provider.apiAddress)
        #expect(try await [api.get("/tasks").status, api.get("/reports").status] == [200, 403])
    }

    @Test func aDeviceThatPollsTooFastIsSlowedDown() async throws {
        let hasty = try rig.app { $0.clock = ManualClock() }
        _ = await failure { try await hasty.signInOnAnotherDevice { _ in } }
        #expect(try await replay(.devicePoll).contains("slow_down"))
    }
}
