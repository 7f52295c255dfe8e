/// A client of a provider, with its settings checked. It builds the protocol's requests and sends none.
package struct Client: Sendable {
    package let provider: Provider
    package let id: String
    package let secret: Secret?
    package let redirectURI: String
    package let addresses: AddressPolicy

    /// What accounts belong to: the configured issuer, or the token endpoint if there is none.
    package let authority: String

    package init(
        provider: Provider, id: String, secret: Secret? = nil, redirectURI: String,
        addresses: AddressPolicy = AddressPolicy()
    ) throws(LanyardError) {
        var provider = provider
        if let issuer = provider.issuer {
            provider.issuer = provider.usesDiscovery ? Discovery.issuer(pasted: issuer) : issuer.trimmed
        }
        provider.scopes = try Scopes.checked(provider.scopes)
        self.provider = provider
        self.id = id.trimmed
        self.secret = secret?.value.isEmpty == true ? nil : secret
        self.redirectURI = redirectURI.trimmed
        self.addresses = addresses
        authority = try Self.authority(of: provider, addresses: addresses)

        guard !self.id.isEmpty, self.id == self.id.printable(limit: .max) else {
            throw LanyardError(.invalidConfiguration, "The client ID is empty or holds a control character.")
        }
        try Self.checkRedirectURI(self.redirectURI, addresses: addresses)
        do {
            try provider.quirks.validateClient?(forPresets)
        } catch {
            throw LanyardError(
                wrapping: error, as: .invalidConfiguration, "The provider cannot be used with this client")
        }
    }

    var forPresets: Provider.ClientDescription {
        .init(provider: provider, id: id, hasSecret: secret != nil, redirectURI: redirectURI)
    }

    /// A POST that identifies the client, and authenticates it if it has a secret (RFC 6749 §2.3.1).
    package func post(
        _ kind: ProviderRequest.Kind, to endpoint: Endpoint, _ parameters: HTTP.Parameters, metadata: Metadata
    )
        throws(LanyardError) -> ProviderRequest
    {
        var request = ProviderRequest(kind, "POST", try metadata.require(endpoint), parameters, from: self)
        if let secret, provider.quirks.secretPlacement ?? metadata.secretPlacement == .basic {
            let pair = HTTP.Parameters.escape(id) + ":" + HTTP.Parameters.escape(secret.value)
            request.headers["Authorization"] = "Basic " + Data(pair.utf8).base64EncodedString()
        } else {
            request.parameters["client_id"] = id
            request.parameters["client_secret"] = secret?.value
        }
        return request
    }

    /// The parameters that say what a token is for (RFC 6749 §3.3, RFC 8707 §2).
    package func parameters(scopes: [String], resources: [String]) -> HTTP.Parameters {
        var parameters: HTTP.Parameters = [:]
        parameters["scope"] = scopes.joined(separator: provider.quirks.scopeSeparator).nonEmpty
        if let name = provider.quirks.resourceParameter {
            for resource in resources { parameters.append(name: name, value: resource) }
        }
        return parameters
    }

    private static func authority(of provider: Provider, addresses: AddressPolicy) throws(LanyardError) -> String {
        for endpoint in Endpoint.allCases {
            if let url = provider.endpoints[endpoint] { try addresses.check(url, as: "The \(endpoint.rawValue)") }
        }
        if provider.usesDiscovery {
            let issuer = try addresses.check(provider.issuer ?? "", as: "The issuer")
            // RFC 8414 §2.
            guard issuer.query == nil, issuer.fragment == nil else {
                throw LanyardError(.invalidConfiguration, "An issuer's address has no query or fragment.")
            }
            return issuer.origin + issuer.path
        }
        guard let token = provider.endpoints[.token] else {
            throw LanyardError(.invalidConfiguration, "A provider without discovery needs a token endpoint.")
        }
        return provider.issuer?.removingSuffix("/") ?? token
    }

    /// RFC 6749 §3.1.2 and RFC 8252 §7.
    @discardableResult
    package static func checkRedirectURI(_ text: String, addresses: AddressPolicy) throws(LanyardError) -> Address {
        guard let address = Address(text), address.fragment == nil,
            !(address.host + address.path).isEmpty || text.hasSuffix("//"),
            !["javascript", "data", "file", "localhost"].contains(address.scheme)
        else {
            throw LanyardError(
                .invalidConfiguration, "The redirect URI, \"\(text.printable())\", is not valid.",
                suggestion: "Use a form like com.example.app:/callback or http://127.0.0.1/callback, with no fragment.")
        }
        if address.isWeb { try addresses.check(text, as: "The redirect URI") }
        return address
    }
}

package enum Scopes {
    /// The scopes of OpenID Connect Core §5.4 and §11, which mean nothing without a user.
    package static let aboutUser: Set = ["openid", "profile", "email", "address", "phone", "offline_access"]

    /// Splits entries such as `"openid profile"`, drops repeats, and refuses what RFC 6749 §3.3 does not allow.
    package static func checked(_ scopes: [String]) throws(LanyardError) -> [String] {
        let scopes = scopes.flatMap { $0.split(whereSeparator: \.isWhitespace) }.map(String.init).withoutRepeats
        for scope in scopes where !scope.utf8.allSatisfy({ (0x21...0x7E).contains($0) && $0 != 0x22 && $0 != 0x5C }) {
            throw LanyardError(.invalidConfiguration, "The scope \"\(scope.printable())\" holds an illegal character.")
        }
        return scopes
    }
}

extension Array where Element: Hashable {
    @inlinable package var withoutRepeats: [Element] {
        guard count > 1 else { return self }
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
