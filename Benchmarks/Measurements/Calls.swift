import FoundationNetworking
import LanyardTesting

enum Calls {
    private actor Empty {
        @inline(never) func call() {}
    }

    static func cachedToken() async throws -> JSONValue {
        let (auth, empty) = (try Authenticator.signedIn(), Empty())
        return [
            "actor": await cost(runs: 1_000_000) { await empty.call() },
            "lanyard": try await cost(runs: 1_000_000) { _ = try await auth.accessToken() },
        ]
    }

    /// The provider is another process, so its work is not counted.
    static func authorizedGet(issuer: String) async throws -> JSONValue {
        let transport = CurlTransport()
        let auth = try Authenticator(provider: .openID(issuer), clientID: "test-app") {
            ($0.store, $0.browser) = (.memory(), ScriptedBrowser(transport))
        }
        let token = try await auth.signIn().accessToken().value
        let (api, url) = (try auth.client(for: issuer + "/api"), try URL(address: issuer + "/api/me"))
        let bare = HTTP.Request("GET", url, headers: ["Authorization": "Bearer " + token])
        var options = TransportOptions()
        options.isReplayable = true
        let session = URLSession(configuration: .ephemeral)
        var request = URLRequest(url: url)
        request.setValue("Bearer " + token, forHTTPHeaderField: "Authorization")

        // In short turns, because the cost of waking a thread drifts with the machine's load.
        var totals = ["transport": 0.0, "lanyard": 0.0, "urlsession": 0.0]
        let turns = 10
        for _ in 0..<turns {
            let turn = [
                "transport": try await cost(runs: 200) { try await transport.send(bare, options: options).checked() },
                "lanyard": try await cost(runs: 200) { try await api.get("/me").checked() },
                "urlsession": try await cost(runs: 50) { _ = try await session.data(for: request) },
            ]
            totals.merge(turn.mapValues { ($0.number ?? 0) / Double(turns) }, uniquingKeysWith: +)
        }
        return .object(totals.mapValues(JSONValue.double))
    }
}
