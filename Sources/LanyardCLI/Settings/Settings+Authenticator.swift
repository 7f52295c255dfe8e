import Lanyard

extension Settings {
    enum Purpose {
        case signIn, diagnose, useAccount
    }

    private static let clientName = "Lanyard command"

    func authenticator(for profile: Profile, purpose: Purpose, browser: (any Browser)? = nil) async throws
        -> Authenticator
    {
        let authenticator = try await makeAuthenticator(for: profile, purpose: purpose, browser: browser)
        await Shutdown.shared.watch(authenticator)
        return authenticator
    }

    private func makeAuthenticator(for profile: Profile, purpose: Purpose, browser: (any Browser)?) async throws
        -> Authenticator
    {
        let store = try profile.store()
        func configure(_ configuration: inout Authenticator.Configuration) {
            (configuration.store, configuration.browser, configuration.log) = (store, browser, profile.log)
            configuration.appIdentifier = "lanyard"
            apply(to: &configuration)
            // An account keeps the APIs of its own sign-in, whatever a later one on this profile asked for.
            if purpose != .useAccount { configuration.resources += all(.resource) }
            guardRequests(of: &configuration, purpose: purpose)
        }
        if let api = self[.api] {
            return try await .discovering(
                api: api, issuer: self[.issuer], clientName: Self.clientName, configure: configure)
        }
        if has(.register) {
            return try await .registering(with: provider(), clientName: Self.clientName, configure: configure)
        }

        var configuration: Authenticator.Configuration
        if let path = self[.config] {
            configuration = try .init(clientFile: profile.clientFile(path), redirectURI: self[.redirectURI])
        } else if let clientID = self[.clientID] {
            configuration = .init(provider: try provider(), clientID: clientID)
        } else {
            throw Failure(
                .usage, "--client-id is missing.", try: "Give the ID that the provider issued, or add --register.")
        }
        configure(&configuration)
        return try Authenticator(configuration)
    }

    private func provider() throws -> Provider {
        if let name = self[.preset] { return try .preset(named: name, issuer: self[.issuer]) }
        if let issuer = self[.issuer] { return .openID(issuer) }
        guard let token = self[.tokenEndpoint], has(.authorizationEndpoint) || has(.device) || has(.clientCredentials)
        else {
            throw Failure(
                .usage, "A server with no discovery needs both --authorization-endpoint and --token-endpoint.")
        }
        return .oauth(tokenEndpoint: token)
    }

    private func apply(to configuration: inout Authenticator.Configuration) {
        func set(_ value: inout String?, _ option: Option) { value = self[option] ?? value }
        set(&configuration.provider.endpoints.authorization, .authorizationEndpoint)
        set(&configuration.provider.endpoints.token, .tokenEndpoint)
        set(&configuration.provider.endpoints.userInfo, .userInfoEndpoint)
        set(&configuration.provider.endpoints.revocation, .revocationEndpoint)
        set(&configuration.provider.endpoints.deviceAuthorization, .deviceEndpoint)
        if has(.scope) { configuration.provider.scopes = all(.scope) }
        if has(.rolesClaim) { configuration.provider.roleClaims = all(.rolesClaim) }
        if let method = self[.clientAuthentication] {
            configuration.provider.quirks.secretPlacement = method == "basic" ? .basic : .form
        }
        configuration.clientID = self[.clientID] ?? configuration.clientID
        configuration.redirectURI = self[.redirectURI] ?? configuration.redirectURI
        configuration.keyBinding = has(.dpop) ? .required : .off
        configuration.pushesAuthorizationRequests = has(.pushed)
        configuration.clientSecret =
            Terminal.variable("LANYARD_CLIENT_SECRET").map { Secret($0) } ?? configuration.clientSecret
    }

    /// Protects a refresh from signals, and stops two kinds of request whose result would mislead.
    private func guardRequests(of configuration: inout Authenticator.Configuration, purpose: Purpose) {
        let lacksSecret = needsSecret && configuration.clientSecret == nil
        configuration.customizeRequest = { request in
            if request.kind == .refresh { await Shutdown.shared.deferSignals() }
            if request.kind == .registration, purpose != .signIn {
                throw LanyardError(.notSignedIn, "This profile has no registered client yet.")
            }
            // The provider's refusal would read as "sign in again".
            if lacksSecret, request.method == "POST" || request.kind == .authorization {
                throw LanyardError(
                    .invalidConfiguration, "This profile's client has a secret.",
                    suggestion: "Set LANYARD_CLIENT_SECRET.")
            }
        }
    }
}
