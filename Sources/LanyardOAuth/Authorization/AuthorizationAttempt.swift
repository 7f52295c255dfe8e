/// One run of the authorization code flow (RFC 6749 §4.1) with PKCE (RFC 7636), and the secrets that bind its steps.
package struct AuthorizationAttempt: Sendable {
    package let state = Crypto.randomToken()
    private let nonce = Crypto.randomToken()
    private let verifier = Secret(Crypto.randomToken())
    private let client: Client
    private let metadata: Metadata
    private let options: SignInOptions
    private let extras: HTTP.Parameters

    /// - Parameters:
    ///   - client: Who is asking.
    ///   - metadata: The provider's.
    ///   - options: With all the scopes and resources to ask for.
    ///   - asksWho: Whether to make the provider ask who is signing in, unless `options` has a prompt.
    package init(client: Client, metadata: Metadata, options: SignInOptions, asksWho: Bool = false) throws(LanyardError)
    {
        var extras = client.provider.authorizationParameters
        if asksWho, let prompt = metadata.accountPrompt, extras["prompt"] != "none" {
            extras["prompt"] = [prompt, extras["prompt"] ?? prompt].withoutRepeats.joined(separator: " ")
        }
        _ = try metadata.require(.authorization)
        self.client = client
        self.metadata = metadata
        self.options = options
        self.extras = try options.extraParameters(over: extras)
    }

    /// RFC 7636 §4.2.
    package static func challenge(for verifier: String) -> String { Crypto.fingerprint(verifier) }

    private var asksForIdentity: Bool { options.scopes.contains("openid") }

    package func request(redirectURI: String) throws(LanyardError) -> ProviderRequest {
        var parameters: HTTP.Parameters = [
            "response_type": "code", "client_id": client.id, "redirect_uri": redirectURI, "state": state,
            "code_challenge": Self.challenge(for: verifier.value), "code_challenge_method": "S256",
        ]
        parameters["nonce"] = asksForIdentity ? nonce : nil
        parameters.overlay(client.parameters(scopes: options.scopes, resources: options.resources))
        parameters.overlay(extras)
        return ProviderRequest(.authorization, "GET", try metadata.require(.authorization), parameters, from: client)
    }

    /// Checks the callback and returns the request that redeems its code.
    package func codeExchange(callback: String, redirectURI: String) throws(LanyardError) -> ProviderRequest {
        let answer = try Callback(callback, redirectURI: redirectURI, state: state).parameters
        // RFC 9207 §2.4. An error that lacks `iss` is still reported: it yields no token, so no mix-up can follow.
        if let named = answer["iss"], let issuer = metadata.issuer, !issuer.matchesExactly(named) {
            throw LanyardError(
                .issuerMismatch, "The callback comes from \(named.printable()), not from \(issuer.printable()).")
        }
        if Refusal.isReported(in: answer.asJSON) {
            var details = answer.asJSON
            details["code"] = nil
            throw client.provider.error(for: Refusal(status: nil, body: details), of: .authorization)
        }
        guard answer["iss"] != nil || !metadata.sendsIssuerInCallback else {
            throw LanyardError(.issuerMismatch, "The callback has no \"iss\", though the provider promises one.")
        }
        guard let code = answer["code"]?.nonEmpty else {
            throw LanyardError(.invalidCallback, "The callback has neither a code nor an error.")
        }
        var parameters: HTTP.Parameters = [
            "grant_type": "authorization_code", "code": code, "redirect_uri": redirectURI,
            "code_verifier": verifier.value,
        ]
        let scopes = client.provider.quirks.repeatsScopesInTokenRequests ? options.scopes : []
        parameters.overlay(client.parameters(scopes: scopes, resources: Array(options.resources.prefix(1))))
        return try client.post(.codeExchange, to: .token, parameters, metadata: metadata)
    }

    /// What the ID token must show for a sign-in that took `elapsed` from start to finish.
    package func demand(after elapsed: Duration) -> IdentityDemand {
        var demand = IdentityDemand()
        demand.isRequired = asksForIdentity && metadata.speaksOpenID
        demand.nonce = asksForIdentity ? nonce : nil
        // `max_age` is as of the request, and the user may then linger over the consent page.
        demand.maximumAge = extras["max_age"].flatMap { Double($0) }.map { $0 + elapsed.inSeconds }
        demand.acrValues = options.acrValues
        return demand
    }
}

extension Duration {
    package var inSeconds: Double { Double(components.seconds) + Double(components.attoseconds) / 1e18 }
}
