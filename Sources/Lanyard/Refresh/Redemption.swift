/// Spends a refresh token and records what came of it. The caller holds the lock and has written the marker.
struct Redemption: Sendable {
    /// Failed saves before the callers are told. The saving goes on after that.
    private static let quietSaveFailures = 5

    let services: Services
    let slot: AccountSlot
    let asked: TokenTarget
    /// The record before the marker was written.
    let before: AccountRecord
    let metadata: Metadata
    let proofKey: ProofKey?
    let deviceSecret: Secret?

    /// The record as it was last written, marker included.
    private let latest = Locked<AccountStore.Stored?>(nil)

    init(services: Services, slot: AccountSlot, asked: TokenTarget, before: AccountRecord, metadata: Metadata)
        async throws
    {
        (self.services, self.slot, self.asked, self.before, self.metadata) = (services, slot, asked, before, metadata)
        proofKey = try slot.proofKey()
        deviceSecret = await services.deviceSession?.secret(of: before.identity)
    }

    /// `nil` for the client's own account, which presents its credentials instead.
    private var spent: Secret? { before.refreshToken }
    private var target: TokenTarget { before.normalized(asked) }

    func request() async throws -> ProviderRequest {
        let client = services.client
        let repeatsScopes =
            target.scopes.isEmpty && (spent == nil || client.provider.quirks.repeatsScopesInTokenRequests)
        let (scopes, resource) = (
            repeatsScopes ? before.scopes : target.scopes, target.resource ?? before.resources.first
        )
        var request =
            try spent.map { try client.refresh($0, scopes: scopes, resource: resource, metadata: metadata) }
            ?? client.clientCredentials(scopes: scopes, resource: resource, metadata: metadata)
        request.parameters["device_secret"] = deviceSecret?.value
        return try await services.connection.prepare(request)
    }

    /// Returns `true` once the new tokens are saved, and `false` if the record has moved on without them.
    func send(_ request: ProviderRequest, marked: AccountStore.Stored) async throws -> Bool {
        latest.withLock { $0 = marked }
        let reply: ProviderReply
        do {
            reply = try await services.connection.send(prepared: request, provingWith: proofKey)
        } catch {
            if error.code.meansNotSent { await note { $0.attemptedAt = before.attemptedAt } }
            throw error
        }

        let successor = spent == nil ? nil : reply.refreshToken
        let tokens = Result { () throws(LanyardError) in try TokenReply(reply, from: services.client.provider) }
        if let tokens = try? tokens.get(), let findings = try? await verify(tokens, keys: .cachedOnly) {
            return try await save(tokens, findings, successor: successor)
        }
        // The old token may be spent, so its successor is saved before anything else can go wrong or take time.
        if let successor, try await !save(successor, { _ in }) { return false }
        switch tokens {
        case .success(let tokens): return try await verifyThenSave(tokens, successor: successor)
        case .failure(let error): return try await record(failure: error, successor: successor)
        }
    }

    private func verify(_ tokens: TokenReply, keys: IdentityResolver.KeyPolicy) async throws
        -> IdentityResolver.Findings
    {
        try services.checkBinding(of: tokens, hasKey: proofKey != nil)
        var demand = IdentityDemand()
        demand.previous = before.identity.idToken
        demand.subject = before.identity.subject
        return try await services.identities.verify(
            tokens, demand: demand, metadata: metadata, keys: keys, known: before.idToken)
    }

    private func verifyThenSave(_ tokens: TokenReply, successor: Secret?) async throws -> Bool {
        do {
            let findings = try await verify(tokens, keys: .cached)
            return try await save(tokens, findings, successor: successor)
        } catch let error as LanyardError where error.code == .differentUser {
            // The grant now yields someone else's tokens, and a later reply might not say so.
            let refusal = Refusal(status: nil, body: ["error_description": "a refresh named another user"])
            await note(successor) { $0.ending = .init(refusal: refusal, followedInterruption: false) }
            throw error.recoded(as: .invalidIDToken)
        } catch let error as LanyardError where (error.cause as? FormatError)?.kind == .discontinuity {
            // If the provider has changed its tokens for good, only a new sign-in can accept them.
            if target.isPrimary { slot.report(error.recoded(as: .signInRequired)) }
            throw error
        }
    }

    private func save(_ tokens: TokenReply, _ findings: IdentityResolver.Findings, successor: Secret?) async throws
        -> Bool
    {
        guard try await save(successor, { accept(tokens, findings, into: &$0) }) else { return false }
        if let deviceSecret {
            await services.deviceSession?.keep(
                tokens, identity: Identity(idToken: findings.idToken?.claims), sent: deviceSecret)
        }
        return true
    }

    private func accept(_ tokens: TokenReply, _ findings: IdentityResolver.Findings, into record: inout AccountRecord) {
        record.keep(tokens, for: target)
        // Tokens for another API may carry fewer claims, and say nothing new about the user.
        guard target.isPrimary else { return }
        if let (idToken, claims) = findings.idToken {
            record.idToken = idToken
            record.identity.replaceIDToken(with: claims, roleClaims: services.roleClaims)
        }
        record.identity.accessToken = findings.accessToken
        record.profileProblem = findings.problem ?? (record.identity.userInfo == nil ? record.profileProblem : nil)
    }

    /// Only `invalid_grant`, for the stored token and the sign-in's own resource and scopes, ends a sign-in.
    private func record(failure error: LanyardError, successor: Secret?) async throws -> Bool {
        // After a server error or an unreadable reply the token may be spent, and the marker stays to say so.
        let isRefusal = error.refusal != nil && (!error.isRetryable || error.refusal?.status == 429)
        let ends = error.code == .invalidGrant && target.isPrimary && spent != nil
        let ending = AccountRecord.Ending(refusal: error.refusal, followedInterruption: before.attemptedAt != nil)
        let isCurrent = await note(successor) { record in
            if isRefusal, successor == nil { record.attemptedAt = before.attemptedAt }
            if ends { record.ending = ending }
            if error.isRetryable, let wait = error.retryAfter {
                record.embargo = .init(start: services.clock.now, seconds: wait.inSeconds)
            }
        }
        guard isCurrent else { return false }
        guard isRefusal, !error.isRetryable, spent != nil else { throw error }
        guard target.isPrimary else { throw refusal(forAnotherAPI: error) }
        // Signing in again cannot satisfy a policy that wants a broker, so that refusal keeps its own code.
        let problem = ends ? ending.error : error.code == .brokerRequired ? error : error.recoded(as: .signInRequired)
        slot.report(problem)
        throw problem
    }

    /// It affects that API alone, and says what a sign-in would have to ask for.
    private func refusal(forAnotherAPI error: LanyardError) -> LanyardError {
        var error = error.code == .invalidGrant ? error.recoded(as: .interactionRequired) : error
        var options = error.signInOptions ?? SignInOptions()
        options.scopes = target.scopes
        options.resources = [target.resource].compactMap { $0 }
        error.signInOptions = options
        error.accountName = slot.id.text
        return error
    }

    /// Whether the record is still the one whose token was sent. If not, a sign-out, a new sign-in or another
    /// holder's refresh has won.
    private func isOurs(_ record: AccountRecord, _ successor: Secret?) -> Bool {
        record.signInID == before.signInID
            && (record.refreshToken == spent || record.refreshToken == successor ?? spent)
    }

    /// Writes over what we last wrote, and reads again only on a conflict: a read may need the user's Face ID.
    private func update(_ change: (inout AccountRecord) -> Bool) async throws -> Bool {
        if let known = latest.value {
            var record = known.record
            guard change(&record) else { return false }
            if record != known.record {
                let saved = try await services.accounts.save(record, over: known, in: slot)
                latest.withLock { $0 = saved }
                if saved != nil { return true }
            }
        }
        return try await services.accounts.update(slot, withRefreshToken: true, change)
    }

    /// Writes something whose loss costs no token. Returns `false` only if the record is no longer ours.
    @discardableResult
    private func note(_ successor: Secret? = nil, _ change: (inout AccountRecord) -> Void) async -> Bool {
        let isCurrent = try? await update { record in
            guard isOurs(record, successor) else { return false }
            change(&record)
            return true
        }
        return isCurrent ?? true
    }

    /// Saves the reply, for as long as that takes: this process holds the only copy of the new refresh token.
    private func save(_ successor: Secret?, _ change: (inout AccountRecord) -> Void) async throws -> Bool {
        var failures = 0
        while true {
            do {
                return try await update { record in
                    guard isOurs(record, successor) else { return false }
                    record.refreshToken = successor ?? spent
                    // A holder that took over a stalled lease may have been refused the token that this one spent.
                    (record.attemptedAt, record.ending, record.embargo) = (nil, nil, nil)
                    change(&record)
                    return true
                }
            } catch {
                failures += 1
                if failures >= Self.quietSaveFailures {
                    let failure = LanyardError(
                        wrapping: error, as: .storeUnavailable, "The new tokens could not be saved")
                    slot.report(failure)
                    slot.refreshes.failWaiters(of: asked, with: failure)
                }
                try await services.clock.sleep(
                    for: services.runtime.backoff(afterFailures: failures, from: .milliseconds(200), upTo: .seconds(2)))
            }
        }
    }
}
