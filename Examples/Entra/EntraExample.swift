import ExampleSupport
import Lanyard

/// Two apps share one sign-in, and each calls another API.
///
/// They have one client ID and one store. Here both are in one process; shipped apart, they need only be given the
/// same store, which on Apple platforms means a Keychain access group.
@main struct EntraExample {
    static func main() async {
        await runExample(usage: "EntraExample TENANT CLIENT_ID API_ADDRESS API_SCOPE") {
            try await run(tenant: $0[0], clientID: $0[1], api: $0[2], scope: $0[3])
        }
    }

    static func run(
        tenant: String, clientID: String, api: String, scope: String,
        configure: (inout Authenticator.Configuration) -> Void = { _ in }
    ) async throws -> [String] {
        func app(named name: String) throws -> Authenticator {
            var provider = Provider.entra(tenant: tenant)
            // The user consents to both APIs at once. Each still gets a token of its own.
            provider.scopes += ["User.Read", scope]
            return try Authenticator(provider: provider, clientID: clientID, redirectURI: "http://localhost/callback") {
                $0.appIdentifier = name
                configure(&$0)
            }
        }

        struct Me: Decodable { let displayName: String }
        let first = try await app(named: "Directory").signInIfNeeded()
        let me: Me = try await first.client(for: "https://graph.microsoft.com/v1.0").get("/me").decoded()

        // The second app finds the account in the store, and opens no browser.
        let second = try await app(named: "Orders").currentAccount()
        let orders = try second.client(for: api) { $0.token.scopes = [scope] }
        let answer = try await orders.get("").checked().text

        return ["Directory: Microsoft Graph knows you as \(me.displayName).", "Orders: your API says \(answer)"]
    }
}
