#if canImport(AuthenticationServices)
/// Verifies the ID token of one Sign in with Apple.
struct AppleTokenCheck: Sendable {
    private struct Keys {
        let set: KeySet
        /// Apple's time when they arrived, and our monotonic time then.
        let serverTime: Date?
        let fetchedAt: Duration
    }

    private static let issuer = "https://appleid.apple.com"

    let nonce = Secret(Crypto.randomToken())
    private let connection: ProviderConnection
    private let keys: Keys

    /// A backend that is shown the preimage knows that the token was not merely overheard.
    var hashedNonce: String { Crypto.digest(.sha256, of: Array(nonce.value.utf8)).hexadecimal }

    init(clientID: String, transport: any HTTPTransport, clock: any TimeSource) async throws {
        var configuration = Authenticator.Configuration(provider: .openID(Self.issuer), clientID: clientID)
        (configuration.transport, configuration.clock) = (transport, clock)
        let client = try Client(provider: configuration.provider, id: clientID, redirectURI: configuration.redirectURI)
        connection = ProviderConnection(client: client, configuration: configuration, prover: Prover(clock: clock))
        keys = try await Self.fetchKeys(through: connection)
    }

    func user(idToken: Secret, code: Secret) async throws -> User {
        do {
            do {
                return try verify(idToken, code: code, keys: keys)
            } catch let error as FormatError where error.kind == .unknownKey {
                return try verify(idToken, code: code, keys: await Self.fetchKeys(through: connection))
            }
        } catch {
            throw LanyardError(wrapping: error, as: .invalidIDToken, "The ID token was refused")
        }
    }

    private func verify(_ idToken: Secret, code: Secret, keys: Keys) throws -> User {
        let clock = connection.configuration.clock
        let serverTime = keys.serverTime?.addingTimeInterval((clock.monotonic - keys.fetchedAt).inSeconds)
        let verifier = TokenVerifier(
            client: connection.client, issuer: Self.issuer, keys: keys.set, now: serverTime ?? clock.now,
            isProviderTime: serverTime != nil)
        var demand = IdentityDemand()
        demand.nonce = hashedNonce
        let claims = try verifier.idToken(idToken.value, accessToken: nil, demand: demand)
        // OpenID Connect Core §3.3.2.10.
        if let hash = claims["c_hash"]?.string {
            let digest = Crypto.digest(
                try SignedToken(idToken.value).algorithm.hashFunction, of: Array(code.value.utf8))
            guard Base64URL.decode(hash) == Array(digest.prefix(digest.count / 2)) else {
                throw FormatError(.malformed, "it belongs to another code (c_hash)")
            }
        }
        return User(claims: claims)
    }

    private static func fetchKeys(through connection: ProviderConnection) async throws -> Keys {
        let reply = try await connection.send(
            ProviderRequest(.keys, "GET", issuer + "/auth/keys", from: connection.client))
        do {
            return Keys(
                set: try KeySet(.object(reply.members())), serverTime: reply.response.serverTime,
                fetchedAt: connection.configuration.clock.monotonic)
        } catch {
            throw LanyardError(wrapping: error, as: .invalidReply, "Apple's key set cannot be used")
        }
    }
}
#endif
