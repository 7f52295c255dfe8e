/// Finds an API's metadata (RFC 9728), or reads what was found before.
///
/// The result is kept for good: the API's provider owns the accounts, so a change of it is not followed silently.
struct ResourceFinder {
    private let api: Address
    private let address: String
    private let services: Services
    private let key: RecordKey

    private var addresses: AddressPolicy { services.client.addresses }

    init(api: String, configuration: Authenticator.Configuration) throws {
        address = api.trimmed
        self.api = try AddressPolicy(allowsInsecureHTTP: configuration.dangerouslyAllowsInsecureHTTP).check(
            address, as: "The API's address")
        // Neither the provider nor the client is known yet, so the API stands in for both.
        var standIn = configuration
        (standIn.provider, standIn.clientID) = (.openID(self.api.origin), "unregistered")
        services = try Services(standIn)
        key = RecordKey("resource-" + opaqueName(ProtectedResource.metadataAddress(for: self.api)))
    }

    /// Returns the resource, and the function that keeps it once it has proved usable.
    func find() async throws -> (ProtectedResource, save: @Sendable () async throws -> Void) {
        let records = services.accounts.records
        if let kept = try await records.read(key).value?.object {
            return (try ProtectedResource(kept, describing: api, addresses: addresses), {})
        }
        let document = try await fetch()
        let save: @Sendable () async throws -> Void = { [key] in
            try await records.list(key)
            try await records.overwrite(key, with: .object(document))
        }
        return (try ProtectedResource(document, describing: api, addresses: addresses), save)
    }

    private func fetch() async throws -> JSONObject {
        let wellKnown = ProtectedResource.metadataAddress(for: api)
        let reply = try await get(wellKnown)
        do {
            // Some servers answer any path with some JSON.
            if case let document = try reply.members(), document["resource"] != nil { return document }
        } catch {
            guard !HTTP.Response.isTemporary(status: reply.response.status) else { throw error }
        }
        // §5.1: the API's own refusal may say where its metadata is.
        let challenges = try await get(address).response.tokenChallenges
        guard let named = challenges.compactMap({ $0.parameters["resource_metadata"] }).first else {
            throw LanyardError(
                .discoveryFailed,
                "The API has no metadata at \(Redaction.address(wellKnown)), and names no other place.",
                suggestion: "Check the API's address, or name its provider yourself.")
        }
        try addresses.forAddresses(namedBy: api).check(
            named, as: "The address of the API's metadata", code: .invalidReply)
        return try await get(named).members()
    }

    private func get(_ address: String) async throws -> ProviderReply {
        try await services.connection.send(ProviderRequest(.resourceMetadata, "GET", address, from: services.client))
    }
}
