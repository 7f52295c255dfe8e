extension Authenticator {
    /// Signs in as the client itself, with no user (RFC 6749 §4.4), and makes that account current.
    ///
    /// Its tokens are cached, shared and renewed like a user's, so call this at every start: it asks the provider only
    /// if the store has no such account. Each set of scopes and resources is an account of its own. It needs
    /// ``Configuration/clientSecret``.
    ///
    /// - Parameter scopes: Scopes on top of the provider's. Those that are about a user, such as `openid`, are left out.
    @discardableResult
    public func signInAsClient(scopes: [String] = []) async throws -> Account {
        guard services.client.secret != nil else {
            throw LanyardError(.invalidConfiguration, "Client credentials need the client's secret.")
        }
        let wanted = try Scopes.checked(services.client.provider.scopes + scopes).filter {
            !Scopes.aboutUser.contains($0)
        }
        // Jobs that share a store and differ in any of these must not be handed each other's tokens.
        let isBound = services.configuration.keyBinding != .off
        let seed: JSONValue = ["client", .list(wanted.sorted()), .list(services.resources), .bool(isBound)]
        let slot = services.slot(Account.ID(scope: services.accounts.scope, seed: seed.description))
        try await clientSignIns.run(slot.id.text) { [services] in
            func isStored() async throws -> Bool {
                guard try await services.accounts.listingForNewAccount().all.contains(slot.id) else { return false }
                return try await services.accounts.load(slot) != nil
            }
            if try await !isStored() {
                try await services.lock(slot.id).holding {
                    if try await !isStored() {
                        try await Self.createClientAccount(in: slot, scopes: wanted, services: services)
                    }
                }
            }
            try await services.accounts.choose(slot.id)
            services.board.makeCurrent(slot)
        }
        return try account(in: slot)
    }

    private static func createClientAccount(in slot: AccountSlot, scopes: [String], services: Services) async throws {
        let key = try services.newProofKey()
        let request = try await services.client.clientCredentials(
            scopes: scopes, resource: services.resources.first, metadata: services.directory.metadata())
        let reply = try TokenReply(
            await services.connection.send(request, provingWith: key), from: services.client.provider)
        try services.checkBinding(of: reply, hasKey: key != nil)
        var record = AccountRecord(scopes: scopes, resources: services.resources)
        record.isClient = true
        record.proofKey = key?.json
        record.keep(reply, for: .primary)
        _ = try await services.accounts.create(record, in: slot) { _ in true }
        await services.directory.save()
    }
}
