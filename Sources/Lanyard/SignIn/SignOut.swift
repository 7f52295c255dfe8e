/// What a sign-out does at the provider, after the account is forgotten.
public struct SignOutOptions: Sendable {
    /// Whether this sign-in's tokens are revoked. It needs no browser.
    public var revokesTokens: Bool

    /// Whether the provider's own browser session is ended too, which signs the user out of other apps that rely on
    /// it. With most providers this opens the browser.
    public var endsBrowserSession: Bool

    /// Makes options.
    public init(revokesTokens: Bool = true, endsBrowserSession: Bool = false) {
        self.revokesTokens = revokesTokens
        self.endsBrowserSession = endsBrowserSession
    }

    /// Only forgets the account; the provider is not told.
    public static let local = SignOutOptions(revokesTokens: false)

    /// Also ends the provider's browser session.
    public static let everywhere = SignOutOptions(endsBrowserSession: true)
}

/// Ends one account's sign-in.
struct SignOut: Sendable {
    let services: Services
    let slot: AccountSlot

    private var quirks: Provider.Quirks { services.client.provider.quirks }

    /// What was in the store, and the steps of erasing it that failed without keeping the account signed in.
    private struct Forgotten {
        var record: AccountRecord
        var deviceSecret: Secret?
        var failures: [LanyardError?]
    }

    /// Returns what could not be done.
    func run(_ options: SignOutOptions) async throws -> [LanyardError] {
        guard let forgotten = try await forget(for: options) else { return [] }
        let record = forgotten.record
        var failures = forgotten.failures
        // The session goes first, because some providers refuse the ID token of a grant that is revoked.
        if options.endsBrowserSession, !record.isClient {
            failures.append(await failure { try await revoke(deviceSecret: forgotten.deviceSecret) })
            failures.append(await failure { try await endSession(of: record) })
        }
        if options.revokesTokens, !quirks.revokesWholeGrant {
            failures.append(await failure { try await services.runtime.uninterrupted { try await revoke(record) } })
        }
        return failures.compactMap { $0 }
    }

    func revokeAccess() async throws {
        if quirks.revokesWithAccessToken { try await services.tokens(of: slot).ensurePrimary(isNew: false) }
        guard let record = try await services.accounts.load(slot, withRefreshToken: true)?.record else {
            throw LanyardError.signedOut
        }
        try await revoke(record)
        guard let last = try await forget(for: .everywhere) else { return }
        _ = await failure { try await revoke(deviceSecret: last.deviceSecret) }
        // Another process may have rotated the token meanwhile.
        if last.record.refreshToken != record.refreshToken { _ = await failure { try await revoke(last.record) } }
    }

    /// Runs to its end even if the caller is cancelled, as a view's task is when the state changes.
    private func forget(for options: SignOutOptions) async throws -> Forgotten? {
        try await services.runtime.uninterrupted {
            let accounts = services.accounts
            // First, or else an app that answers the new state with a sign-in would be signed straight in again.
            var deviceSecret: Secret?
            var failures: [LanyardError?] = []
            if let session = services.deviceSession, let identity = try await accounts.load(slot)?.record.identity {
                failures.append(await failure { deviceSecret = try await session.forget(identity) })
            }
            let record: AccountRecord?
            do {
                record = try await accounts.forget(slot)
            } catch {
                // The next try would not find the secret.
                if options.endsBrowserSession { _ = await failure { try await revoke(deviceSecret: deviceSecret) } }
                throw error
            }
            _ = await failure { try await accounts.unchoose(slot.id) }
            guard var record else { return nil }
            if record.keepsRefreshTokenApart, options.revokesTokens || options.endsBrowserSession {
                // A refused prompt must not stop a sign-out; the token is then erased unrevoked.
                record.refreshToken = try? await accounts.refreshToken(keptApartFrom: record, id: slot.id)
            }
            failures.append(await failure { try await accounts.eraseRefreshToken(of: record, id: slot.id) })
            return Forgotten(record: record, deviceSecret: deviceSecret, failures: failures)
        }
    }

    private func revoke(_ record: AccountRecord) async throws {
        let metadata = try await services.directory.metadata(having: .revocation)
        _ = try metadata.require(.revocation)
        let refreshToken = quirks.revokesWithAccessToken ? nil : record.refreshToken
        let token = if let refreshToken { refreshToken } else { try await accessToken(of: record, metadata: metadata) }
        guard let token else { return }
        let request = try services.client.revocation(
            of: token, hint: refreshToken == nil ? "access_token" : "refresh_token", metadata: metadata)
        try await services.connection.send(request).checkRevoked()
    }

    /// The account is already forgotten, so a token that has expired is renewed in memory alone.
    private func accessToken(of record: AccountRecord, metadata: Metadata) async throws -> Secret? {
        let stored = record.tokens[.primary]
        guard let refreshToken = record.refreshToken,
            stored?.expiry ?? .distantFuture <= services.clock.now || stored == nil
        else {
            return stored?.value
        }
        let request = try services.client.refresh(
            refreshToken, scopes: [], resource: record.resources.first, metadata: metadata)
        let reply = try await services.connection.send(
            request, provingWith: record.proofKey.map(ProofKey.init(restoring:)))
        return try TokenReply(reply, from: services.client.provider).accessToken
    }

    /// Revoking the device secret signs out the vendor's other apps too.
    private func revoke(deviceSecret secret: Secret?) async throws {
        guard let secret else { return }
        let metadata = try await services.directory.metadata(having: .revocation)
        try await services.connection.send(
            services.client.revocation(of: secret, hint: "device_secret", metadata: metadata)
        ).checkRevoked()
    }

    private func endSession(of record: AccountRecord) async throws {
        let metadata = try await services.directory.metadata(having: .endSession)
        if quirks.endsSessionWithRefreshToken, let token = record.refreshToken {
            let request = try services.client.post(
                .endSession, to: .endSession, ["refresh_token": token.value], metadata: metadata)
            return try await services.connection.send(
                request, provingWith: record.proofKey.map(ProofKey.init(restoring:))
            ).checkSuccess()
        }
        _ = try metadata.require(.endSession)
        let state = Crypto.randomToken()
        let visit = BrowserRequest(redirectURI: services.postLogoutRedirectURI, state: state, isSignOut: true) {
            redirectURI in
            try await services.connection.url(
                for: services.client.endSession(
                    idToken: record.idToken, redirectURI: redirectURI, state: state, metadata: metadata))
        }
        let callback = try await services.browser.visit(visit)
        let answer = try Callback(callback, redirectURI: visit.actualRedirectURI, state: state).parameters.asJSON
        if Refusal.isReported(in: answer) {
            throw services.client.provider.error(for: Refusal(status: nil, body: answer), of: .endSession)
        }
    }

    private func failure(_ work: () async throws -> Void) async -> LanyardError? {
        do {
            try await work()
            return nil
        } catch {
            let failure = LanyardError(wrapping: error, as: .requestRefused, "A step of the sign-out failed")
            services.log.warning(failure.message)
            return failure
        }
    }
}
