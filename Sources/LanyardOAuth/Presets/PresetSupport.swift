// Everything in this folder uses public API alone, so that an app could have written it.

/// What several presets need.
enum Preset {
    static func unpadded(_ text: String) -> String {
        func isPadding(_ character: Character) -> Bool { character.isWhitespace || character == "\u{FEFF}" }
        var text = text.drop(while: isPadding)
        while text.last.map(isPadding) == true { text.removeLast() }
        return String(text)
    }

    /// An issuer as people paste it. Consoles show a bare domain, which means HTTPS.
    static func address(_ pasted: String) -> String {
        var address = unpadded(pasted)
        for ending in ["/.well-known/openid-configuration", "/.well-known/oauth-authorization-server", ""] {
            while address.hasSuffix("/") { address.removeLast() }
            if address.hasSuffix(ending) { address.removeLast(ending.count) }
        }
        let hasScheme = address.drop { $0 != ":" }.hasPrefix("://")
        return hasScheme || address.isEmpty ? address : "https://" + address
    }

    /// An address's scheme, host and port.
    static func origin(of address: String) -> String {
        address.split(separator: "/", maxSplits: 3, omittingEmptySubsequences: false).prefix(3).joined(separator: "/")
    }

    static func json(in response: HTTP.Response) -> JSONValue? {
        try? JSONDecoder().decode(JSONValue.self, from: response.body)
    }
}

extension Provider {
    /// The same preset at a server that stands in for the real one. What that server publishes is used, and the
    /// preset's own endpoints only fill the gaps.
    func preferringDiscovery() -> Provider {
        let fallbacks = [
            "authorization_endpoint": endpoints.authorization, "token_endpoint": endpoints.token,
            "jwks_uri": endpoints.keys, "userinfo_endpoint": endpoints.userInfo,
            "revocation_endpoint": endpoints.revocation, "end_session_endpoint": endpoints.endSession,
            "device_authorization_endpoint": endpoints.deviceAuthorization,
        ].compactMapValues { $0.map(JSONValue.string) }
        var provider = self
        provider.usesDiscovery = true
        provider.endpoints = Endpoints()
        provider.quirks.adaptReply = { [adapt = quirks.adaptReply] members, reply in
            if reply.kind == .discovery { members.merge(fallbacks) { $0.string == nil ? $1 : $0 } }
            try adapt?(&members, reply)
        }
        return provider
    }
}

extension ProviderRequest {
    var scopes: [String] {
        get { parameters["scope"]?.split(separator: " ").map(String.init) ?? [] }
        set { parameters["scope"] = newValue.isEmpty ? nil : newValue.joined(separator: " ") }
    }

    /// For a revocation that is an ordinary API call, authorized by the token that it revokes.
    mutating func moveTokenToHeader() {
        headers["Authorization"] = parameters["token"].map { "Bearer " + $0 }
        parameters = [:]
    }
}

extension Provider.ClientDescription {
    /// Whether codes can be redeemed at a provider that wants a secret: by this client, or by a backend that the app
    /// has put in the place of the preset's token endpoint.
    func canRedeemCodes(presetTokenEndpoint: String? = nil) -> Bool {
        hasSecret || provider.endpoints.token.map { $0 != presetTokenEndpoint } == true
    }
}
