extension Authenticator {
    /// An authenticator for an API of which only the address is known, as an MCP client needs.
    ///
    /// It finds the API's provider (RFC 9728), registers a client there (RFC 7591), and asks for the API as its
    /// resource. Both results are kept in the store, so later calls make no request.
    ///
    /// - Parameters:
    ///   - api: The API's address, which its metadata must name.
    ///   - issuer: The provider that the API must name. A client with a secret needs it, or the API would choose who
    ///     receives the secret.
    ///   - clientName: What the provider shows the user. It also finds the registration and its accounts in the store,
    ///     so do not translate or change it.
    ///   - redirectURI: Where the provider sends the user back.
    ///   - configure: Changes any other setting. With a `clientID`, nothing is registered. Without
    ///     `provider.scopes`, those that the API lists are asked for, except the ones about the user.
    public static func discovering(
        api: String, issuer: String? = nil, clientName: String, redirectURI: String = "http://127.0.0.1/callback",
        configure: (inout Configuration) throws -> Void = { _ in }
    ) async throws -> Authenticator {
        var configuration = Configuration(provider: .openID(api), clientID: "", redirectURI: redirectURI)
        configuration.provider.scopes = []
        try configure(&configuration)
        guard issuer != nil || configuration.clientSecret == nil || configuration.clientID.isEmpty else {
            throw LanyardError(
                .invalidConfiguration, "A client with a secret must name its issuer, and not leave that to the API.")
        }
        configuration.store = configuration.store ?? Platform.store(clientName: opaqueName(api.trimmed, clientName))

        let finder = try ResourceFinder(api: api, configuration: configuration)
        let (resource, save) = try await finder.find()
        configuration.provider.issuer = try resource.issuer(expecting: issuer)
        // Each API has accounts of its own, so that none is ever sent another's token.
        configuration.profile = opaqueName(resource.identifier, configuration.profile)
        configuration.resources.insert(resource.identifier, at: 0)
        if configuration.provider.scopes.isEmpty {
            configuration.provider.scopes = resource.scopes.filter {
                $0 == "offline_access" || !Scopes.aboutUser.contains($0)
            }
        }
        if resource.requiresDPoP { configuration.keyBinding = .required }
        let authenticator =
            try await configuration.clientID.isEmpty
            ? registered(configuration, name: clientName) : Authenticator(configuration)
        try await save()
        return authenticator
    }

    /// An authenticator with a client that is registered at the provider on first use (RFC 7591), and kept in the store.
    ///
    /// - Parameters:
    ///   - provider: A provider with a registration endpoint.
    ///   - clientName: What the provider shows the user. It also finds the registration and its accounts in the store,
    ///     so do not translate or change it.
    ///   - redirectURI: Where the provider sends the user back.
    ///   - configure: Changes any other setting. An initial access token goes in through `customizeRequest`.
    public static func registering(
        with provider: Provider, clientName: String, redirectURI: String = "http://127.0.0.1/callback",
        configure: (inout Configuration) throws -> Void = { _ in }
    ) async throws -> Authenticator {
        var configuration = Configuration(provider: provider, clientID: "", redirectURI: redirectURI)
        try configure(&configuration)
        return try await registered(configuration, name: clientName)
    }

    private static func registered(_ configuration: Configuration, name: String) async throws -> Authenticator {
        var configuration = configuration
        // A client of that name stands in until the provider has issued an ID.
        configuration.clientID = name
        let services = try Services(configuration)
        let (client, records) = (services.client, services.accounts.records)
        let key = RecordKey("client-" + opaqueName(client.authority, name, client.redirectURI, configuration.profile))
        let stored = try await records.read(key)
        var registration = try stored.value?.object.map(Registration.init)
        var isStale = registration?.hasExpired(at: services.clock.now) ?? true
        if let doubted = registration, !isStale, stored.value?[rejectedMark] != nil {
            isStale = try await isForgotten(Services(configuration.using(doubted)))
            if !isStale { try await setRejected(false, key, in: records) }
        }
        if isStale {
            let request = try await Registration.request(
                name: name, client: client, metadata: services.directory.metadata(having: .registration))
            let reply = try await services.connection.send(request).members()
            _ = try Registration(reply)
            try await records.list(key)
            // If another process has registered meanwhile, its client is the one whose accounts are in the store.
            let kept = try await records.update(key) {
                $0?["client_id"] == stored.value?["client_id"] ? .object(reply) : nil
            }
            registration = try Registration(kept?.object ?? reply)
            await services.directory.save()
        }
        configuration.store = records.store
        configuration.clientWasRejected = { try? await setRejected(true, key, in: records) }
        return try Authenticator(registration.map(configuration.using) ?? configuration)
    }

    /// One `invalid_client` may be a passing fault, and a new client would leave the accounts behind. So it only marks
    /// the registration, and the provider is asked again before that is replaced.
    private static let rejectedMark = "lanyard_rejected"

    private static func setRejected(_ isRejected: Bool, _ key: RecordKey, in records: Records) async throws {
        try await records.update(key) { value in
            guard var members = value?.object else { return nil }
            members[rejectedMark] = isRejected ? .bool(true) : nil
            return .object(members)
        }
    }

    /// An outage is no answer, and the registration then stays.
    private static func isForgotten(_ services: Services) async -> Bool {
        let reply = try? await ClientProbe(services: services, metadata: services.directory.metadata())
            .offerMadeUpCode()
        return reply?.rejectsClient ?? false
    }
}

extension Authenticator.Configuration {
    fileprivate func using(_ registration: Registration) -> Self {
        var configuration = self
        configuration.clientID = registration.clientID
        configuration.clientSecret = registration.secret
        configuration.provider.quirks.secretPlacement = registration.secretPlacement
        return configuration
    }
}
