/// Gets one account's access tokens: from the cache, or from a refresh that all callers share.
struct TokenSupply: Sendable {
    /// What a caller needs of a token.
    struct Need: Sendable {
        var minimumValidity: Duration
        /// A token that will not do, whatever its expiry.
        var rejected: String?

        func isMet(by cached: AccountSlot.CachedToken, at now: Duration) -> Bool {
            cached.token.value != rejected && cached.isFresh(at: now, for: minimumValidity)
        }
    }

    private static let patience = Duration.seconds(3)

    let services: Services
    let slot: AccountSlot

    func token(_ options: TokenOptions) async throws -> AccessToken {
        try await supply(slot.target(of: options), Need(minimumValidity: options.minimumValidity))
    }

    /// Replaces the rejected token or, without one, the stored token.
    func replace(_ rejected: String?, _ options: TokenOptions) async throws -> AccessToken {
        let target = try slot.target(of: options)
        if rejected == nil { _ = try await services.accounts.load(slot) }
        let rejected = rejected ?? slot.cached(target)?.token.value
        return try await supply(target, Need(minimumValidity: options.minimumValidity, rejected: rejected))
    }

    /// Makes sure of the sign-in's own token, whichever API this app is configured for.
    func ensurePrimary(isNew: Bool) async throws {
        _ = try await supply(
            .primary, Need(minimumValidity: .zero, rejected: isNew ? slot.cached(.primary)?.token.value : nil))
    }

    private func supply(_ asked: TokenTarget, _ need: Need) async throws -> AccessToken {
        let target = slot.record?.normalized(asked) ?? asked
        while true {
            let now = services.clock.monotonic
            if let cached = slot.cached(target), need.isMet(by: cached, at: now) { return cached.token }
            if slot.backoff.value.until.map({ now < $0 }) == true, let token = stillValid(target, need) { return token }
            do {
                guard let outcome = try await refresh(target, need) else {
                    if let token = stillValid(target, need) { return token }
                    continue
                }
                // A refresh can still be joined while it unlocks, when a sign-out may have come and gone.
                guard outcome.signInID == slot.signInID else { continue }
                // A token that the store already had may meet the first caller's need and not this one's.
                if outcome.isNew || need.isMet(by: outcome.cached, at: outcome.judgedAt) { return outcome.cached.token }
            } catch let error as LanyardError where !error.isCancellation {
                // Until a token expires it goes on being served, unless the provider has ended the sign-in or has
                // sent something that cannot be trusted.
                let keepsToken = error.isRetryable || error.requiresSignIn || error.code == .brokerRequired
                if keepsToken, let token = stillValid(target, need) { return token }
                if target.isPrimary, error.code == .signInRequired,
                    need.rejected != nil || need.minimumValidity <= .zero
                {
                    slot.report(error)
                }
                throw error
            }
        }
    }

    /// Returns `nil` if the refresh is slow and there is a token to serve meanwhile. The refresh goes on.
    private func refresh(_ target: TokenTarget, _ need: Need) async throws -> Refresh.Outcome? {
        let refresh = Refresh(services: services, slot: slot, asked: target, need: need)
        guard stillValid(target, need) != nil else {
            return try await slot.refreshes.run(target) { try await refresh.run() }
        }
        return try await withThrowingTaskGroup(of: Refresh.Outcome?.self) { group in
            defer { group.cancelAll() }
            group.addTask { try await slot.refreshes.run(target) { try await refresh.run() } }
            group.addTask {
                do { try await services.runtime.wait(Self.patience) } catch { throw LanyardError.taskCancelled }
                return nil
            }
            return try await group.next() ?? nil
        }
    }

    private func stillValid(_ target: TokenTarget, _ need: Need) -> AccessToken? {
        guard let cached = slot.cached(target), cached.token.value != need.rejected,
            cached.isValid(at: services.clock.monotonic, for: need.minimumValidity)
        else { return nil }
        return cached.token
    }
}
