/// Tokens that an app already holds, from another library or from its own backend.
public struct ExistingTokens: Sendable {
    /// The refresh token.
    public var refreshToken: Secret?
    /// The access token.
    public var accessToken: Secret?
    /// When the access token expires, by this device's clock.
    public var expiresAt: Date?
    /// The ID token. It may have expired.
    public var idToken: Secret?
    /// The scopes that they were issued for, if not the provider's.
    public var scopes: [String]?

    /// Describes the tokens. A refresh token or an access token is needed.
    public init(
        refreshToken: Secret? = nil, accessToken: Secret? = nil, expiresAt: Date? = nil, idToken: Secret? = nil,
        scopes: [String]? = nil
    ) {
        self.refreshToken = refreshToken
        self.accessToken = accessToken
        self.expiresAt = expiresAt
        self.idToken = idToken
        self.scopes = scopes
    }
}

/// Brings in accounts that were signed in elsewhere. A working account that is here already is kept, since its
/// refresh token may be the newer one.
struct AccountTransfer {
    let services: Services

    /// Nothing here spends the refresh token, so after a failure the app still has what it had.
    func adopt(_ tokens: ExistingTokens) async throws -> AccountSlot {
        func present(_ secret: Secret?) -> Secret? { secret?.value.trimmed.nonEmpty.map { Secret($0) } }
        let (refreshToken, accessToken) = (present(tokens.refreshToken), present(tokens.accessToken))
        guard let seed = refreshToken ?? accessToken else {
            throw LanyardError(.invalidConfiguration, "An account needs a refresh token or an access token.")
        }
        _ = try await services.accounts.listingForNewAccount()
        let scopes = try Scopes.checked(tokens.scopes ?? services.client.provider.scopes)
        var record = AccountRecord(scopes: scopes, resources: services.resources, refreshToken: refreshToken)
        if let accessToken {
            try TokenReply.checkFitsHeader(accessToken)
            let now = services.clock.now
            let lifetime = tokens.expiresAt.map { min(max(0, $0.timeIntervalSince(now)), 1e10) }
            record.tokens[.primary] = StoredToken(
                value: accessToken, grantedScopes: scopes, receivedAt: now, lifetime: lifetime)
        }
        try await services.identities.identify(imported: &record, idToken: present(tokens.idToken))

        let unnamed = Account.ID(scope: services.accounts.scope, seed: seed.value)
        let slot = services.slot(try await services.accountID(for: record.identity) ?? unnamed)
        _ = try await services.accounts.create(record, in: slot) { $0 == nil || $0?.ending != nil }
        _ = try await services.accounts.load(slot)
        try await services.accounts.choose(slot.id, isNew: true)
        await services.directory.save()
        return slot
    }

    /// Each account is written here before it is erased there, so an interrupted move can be run again.
    func move(from source: AccountStore) async throws {
        let listing = try await source.listing()
        let hadCurrent = try await services.currentSlot() != nil
        var current: Account.ID?
        for id in listing.candidates where current == nil { current = try await source.read(id).map { _ in id } }
        var hasChosen = false
        for id in listing.all {
            guard try await source.read(id) != nil else { continue }
            // Or else whichever account arrives first would become current.
            if !hadCurrent, !hasChosen {
                try await services.accounts.choose(nil)
                hasChosen = true
            }
            try await services.lock(id, in: source.records).holding {
                guard let stored = try await source.read(id, withRefreshToken: true) else { return }
                let slot = services.slot(id)
                _ = try await services.accounts.create(stored.record, in: slot) { present in
                    // After an interrupted move, the source may have gone on to a newer token.
                    present.map {
                        $0.ending != nil
                            || ($0.signInID == stored.record.signInID && $0.refreshedAt < stored.record.refreshedAt)
                    } ?? true
                }
                try await checkIsCopy(of: stored, id: id, in: source)
                if !hadCurrent, id == current { try await services.accounts.choose(id, isNew: true) }
                if let moved = try await source.forget(services.detachedSlot(id)) {
                    try await source.eraseRefreshToken(of: moved, id: id)
                }
                try await source.unchoose(id)
            }
        }
    }

    /// Two store values may name the same place, and erasing the source would then erase the only copy.
    private func checkIsCopy(of original: AccountStore.Stored, id: Account.ID, in source: AccountStore) async throws {
        let slot = services.slot(id)
        guard let copy = try await services.accounts.load(slot),
            try await services.accounts.save(copy.record, over: copy, in: slot) != nil,
            try await source.read(id)?.revision == original.revision
        else {
            throw LanyardError(.invalidConfiguration, "The two stores are the same, or one changed during the move.")
        }
    }
}
