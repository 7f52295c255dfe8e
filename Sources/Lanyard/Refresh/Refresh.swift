/// One refresh, coordinated with every task, process and host that shares the store:
/// lock, read again, refresh only if still needed, write, unlock.
///
/// It runs in a task of its own, so that no caller's cancellation can come between spending a token and saving its
/// successor.
struct Refresh: Sendable {
    struct Outcome: Sendable {
        let cached: AccountSlot.CachedToken
        /// Whether the provider has just issued it. It is then handed out however short its life.
        let isNew: Bool
        let judgedAt: Duration
        let signInID: String
    }

    private struct LeaseRanOut: Error {}

    private static let tries = 3
    /// No new try begins after this long.
    private static let patience = Duration.seconds(5)
    /// A longer `Retry-After` is the caller's to wait out.
    private static let longestPause = Duration.seconds(2)
    private static let unusableReplies: [LanyardError.Code] = [
        .invalidReply, .invalidIDToken, .bindingIgnored, .limitExceeded,
    ]

    let services: Services
    let slot: AccountSlot
    let asked: TokenTarget
    let need: TokenSupply.Need

    private var clock: any TimeSource { services.clock }

    func run() async throws -> Outcome {
        let endBackgroundTime = services.runtime.backgroundTime?.begin(reason: "Refreshing a sign-in")
        defer { endBackgroundTime?() }
        do {
            if let until = slot.backoff.value.until, until > clock.monotonic {
                try await clock.sleep(for: min(until - clock.monotonic, Self.longestPause))
            }
            let outcome = try await coordinate()
            slot.backoff.withLock { $0 = AccountSlot.Backoff() }
            slot.report(nil) { $0?.isAboutStore == true || asked.isPrimary }
            return outcome
        } catch {
            let failure = LanyardError(wrapping: error, as: .storeUnavailable, "The refresh failed")
            if failure.isAboutStore { slot.report(failure) }
            let wasAnswered = failure.refusal != nil || Self.unusableReplies.contains(failure.code)
            if failure.isRetryable || (wasAnswered && asked.isPrimary && slot.record?.ending == nil) { backOff() }
            services.log.debug("The refresh failed: \(failure.message)")
            throw failure
        }
    }

    private func coordinate() async throws -> Outcome {
        // Another process has often refreshed already, and seeing that needs no lock.
        if let outcome = try withoutRefresh(try await services.accounts.load(slot)) { return outcome }
        for _ in 0..<Self.tries {
            let lock = try await services.lock(slot.id)
            do {
                let outcome = try await lock.holding { try await refreshWithRetries(under: lock) }
                await services.directory.save()
                return outcome
            } catch is LeaseRanOut {
                services.log.debug("The lease ran out before the refresh was sent, and is being taken again.")
            }
        }
        throw LanyardError(.storeUnavailable, "The store is too slow for its lock to be held during a refresh.")
    }

    private func refreshWithRetries(under lock: StoreLock) async throws -> Outcome {
        let start = clock.monotonic
        var failures = 0
        return try await Records.untilWritten(slot.id.key) {
            do {
                return try await refreshIfStillNeeded(
                    under: lock, afterFailure: failures > 0 || slot.backoff.value.failures > 0)
            } catch let error as LanyardError where error.isRetryable && !error.isAboutStore {
                failures += 1
                let pause =
                    error.retryAfter
                    ?? services.runtime.backoff(
                        afterFailures: failures, from: .milliseconds(400), upTo: Self.longestPause)
                // With a token that still works, the caller is better served at once.
                let hasFallback = slot.cached(asked).map {
                    $0.token.value != need.rejected && $0.isValid(at: clock.monotonic, for: need.minimumValidity)
                }
                guard failures < Self.tries, pause <= Self.longestPause, clock.monotonic - start < Self.patience,
                    hasFallback != true
                else { throw error }
                try await clock.sleep(for: pause)
                return nil
            }
        }
    }

    /// Returns `nil` if the record changed underneath, and must be read again.
    private func refreshIfStillNeeded(under lock: StoreLock, afterFailure: Bool) async throws -> Outcome? {
        let current = try await services.accounts.load(slot, withRefreshToken: true)
        if let outcome = try withoutRefresh(current) { return outcome }
        guard let stored = current, stored.record.refreshToken != nil || stored.record.isClient else {
            throw LanyardError.cannotRefresh
        }
        try checkEmbargo(stored.record)

        let metadata =
            try await afterFailure ? services.directory.metadataAfterFailure() : services.directory.metadata()
        let redemption = try await Redemption(
            services: services, slot: slot, asked: asked, before: stored.record, metadata: metadata)
        let request = try await redemption.request()

        guard lock.isHeld() else { throw LeaseRanOut() }
        // The marker goes first: if the store cannot be written, the token's successor could not be saved either.
        var record = stored.record
        record.attemptedAt = clock.now
        guard let marked = try await services.accounts.save(record, over: stored, in: slot) else { return nil }
        // After a stall another holder may be sending this very token.
        guard lock.isHeld() else { throw LeaseRanOut() }
        if stored.record.attemptedAt != nil, !stored.record.isClient {
            services.log.warning("An earlier refresh did not finish. Its refresh token is being tried again.")
        }
        guard try await redemption.send(request, marked: marked), let cached = slot.cached(asked) else { return nil }
        return Outcome(cached: cached, isNew: true, judgedAt: clock.monotonic, signInID: record.signInID)
    }

    /// The stored token, if it will do. Throws if a refresh cannot help.
    private func withoutRefresh(_ stored: AccountStore.Stored?) throws -> Outcome? {
        guard let record = stored?.record else { throw LanyardError.signedOut }
        if let ending = record.ending { throw ending.error }
        let now = clock.monotonic
        if let cached = slot.cached(asked), need.isMet(by: cached, at: now) {
            return Outcome(cached: cached, isNew: false, judgedAt: now, signInID: record.signInID)
        }
        guard record.canRefresh else { throw LanyardError.cannotRefresh }
        return nil
    }

    private func checkEmbargo(_ record: AccountRecord) throws {
        guard let embargo = record.embargo else { return }
        let waited = clock.now.timeIntervalSince(embargo.start)
        // If the clock was set back, how long we have waited is unknown, and the provider can say so again.
        guard waited > -1, embargo.seconds - waited > 0.01 else { return }
        let remaining = embargo.seconds - waited
        var error = LanyardError(
            .serverUnavailable, "The provider has asked for no refresh in the next \(Int(remaining.rounded(.up))) s.")
        error.retryAfter = .seconds(remaining)
        throw error
    }

    private func backOff() {
        let failures = slot.backoff.value.failures + 1
        let pause = services.runtime.backoff(afterFailures: failures, from: .seconds(1), upTo: .seconds(30))
        slot.backoff.withLock { $0 = AccountSlot.Backoff(failures: failures, until: clock.monotonic + pause) }
    }
}
