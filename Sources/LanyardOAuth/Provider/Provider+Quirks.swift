extension Provider {
    /// Where a provider departs from the RFCs. The defaults are the standard behaviour.
    public struct Quirks: Sendable {
        /// What joins scopes in a request.
        public var scopeSeparator = " "

        /// Whether a reply separates its scopes with commas.
        public var grantsCommaSeparatedScopes = false

        /// The `prompt` that makes the provider ask who is signing in, or `nil` if it has none.
        public var accountPrompt: String? = "login"

        /// The parameter that names an API, or `nil` if scopes alone do.
        public var resourceParameter: String? = "resource"

        /// Whether the code exchange and each refresh name the sign-in's scopes again.
        public var repeatsScopesInTokenRequests = false

        /// Where a client secret goes. If `nil`, the metadata decides, and HTTP Basic is preferred.
        public var secretPlacement: SecretPlacement?

        /// Whether the discovered userinfo endpoint is asked for the profile.
        public var usesUserInfo = true

        /// Whether roles are also read from the access token, which is then verified like an ID token.
        public var readsRolesFromAccessToken = false

        /// Whether revocation withdraws the app's access on every device. Signing out then revokes nothing.
        public var revokesWholeGrant = false

        /// Whether revocation takes a valid access token instead of the refresh token.
        public var revokesWithAccessToken = false

        /// Whether posting the refresh token to the end-session endpoint ends the session with no browser.
        public var endsSessionWithRefreshToken = false

        /// Throws at set-up if this client cannot work with the provider.
        public var validateClient: (@Sendable (ClientDescription) throws -> Void)?

        /// Accepts an issuer in metadata that differs from the configured one.
        public var acceptsDiscoveredIssuer: (@Sendable (_ discovered: String) -> Bool)?

        /// Other ways in which signed tokens spell the issuer. They are read as the issuer, so a user stays one user.
        public var issuerAliases: [String] = []

        /// Replaces the exact comparison of a signed token's `iss` with the provider's issuer.
        public var acceptsTokenIssuer: (@Sendable (_ claims: [String: JSONValue], _ issuer: String) -> Bool)?

        /// Changes a request just before it is sent.
        public var adaptRequest: (@Sendable (inout ProviderRequest) async throws -> Void)?

        /// Brings a successful reply into the standard shape, or throws to refuse it.
        public var adaptReply: (@Sendable (inout [String: JSONValue], ReplyDescription) throws -> Void)?

        /// Gives a refusal its meaning, or returns `nil` for the standard one.
        public var classifyRefusal: (@Sendable (LanyardError.Refusal) -> LanyardError.Code?)?

        /// Says whether an API's reply means that the access token has expired, or returns `nil` for the standard
        /// rule.
        public var meansTokenExpired: (@Sendable (HTTP.Response) -> Bool?)?

        /// The standard behaviour.
        public init() {}
    }

    /// Where a client secret goes (RFC 6749 §2.3.1).
    public struct SecretPlacement: Hashable, Sendable {
        package let method: String

        /// In the `Authorization` header.
        public static let basic = SecretPlacement(method: "client_secret_basic")
        /// In the form.
        public static let form = SecretPlacement(method: "client_secret_post")
    }

    /// What a preset is told about a reply.
    public struct ReplyDescription: Sendable {
        /// What the request was for.
        public let kind: ProviderRequest.Kind
        /// The reply as it arrived.
        public let response: HTTP.Response
    }

    /// What a preset is told about the client that will use it.
    public struct ClientDescription: Sendable {
        /// The provider, with any changes that the app has made to the preset.
        public let provider: Provider
        /// The client ID.
        public let id: String
        /// Whether the client has a secret.
        public let hasSecret: Bool
        /// The redirect URI.
        public let redirectURI: String
    }
}
