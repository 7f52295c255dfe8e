#if canImport(Darwin)
/// The default transport on Apple's platforms: `URLSession`, with no cache, cookies, stored credentials or redirects.
public struct URLSessionTransport: HTTPTransport {
    /// Answers a TLS challenge, as a `URLSessionDelegate` would.
    public typealias ChallengeHandler =
        @Sendable (URLAuthenticationChallenge) -> (URLSession.AuthChallengeDisposition, URLCredential?)

    private let answerChallenge: ChallengeHandler?
    private let reused = Locked<URLSessionConnections?>(nil)
    var clock: any TimeSource = SystemClock()

    /// Makes the transport.
    ///
    /// - Parameter answerChallenge: Pins a server's key, or presents a client certificate. It is asked about those two
    ///   things only. Cancelling a challenge fails the request with `untrustedCertificate`.
    public init(answerChallenge: ChallengeHandler? = nil) { self.answerChallenge = answerChallenge }

    public func send(_ request: HTTP.Request, options: TransportOptions) async throws -> HTTP.Response {
        try request.validate()
        guard Address(request.url.absoluteString)?.isWeb == true else {
            throw LanyardError(.invalidConfiguration, "\(request) is not a request to a web address.")
        }
        if Task.isCancelled { throw LanyardError.taskCancelled }
        let transfer = URLSessionTransfer(request, options: options)
        let connections = connections(isShared: options.isReplayable && !options.callsAppCode)
        let task = try connections.start(transfer)
        // URLSession's own limit for a whole request is a setting of the session.
        let deadline = options.timeout.map { timeout in
            Task {
                try await clock.sleep(for: timeout)
                transfer.finish(
                    .failure(LanyardError(.timedOut, "\(request) took longer than the limit of \(timeout).")))
            }
        }
        defer { withExtendedLifetime(connections) { deadline?.cancel() } }
        do {
            return try await transfer.outcome.value
        } catch {
            transfer.finish(.failure(error))
            task.cancel()
            throw error
        }
    }

    /// URLSession may send a request again when a reused connection dies, so one that must not be gets its own. That
    /// also spares a code exchange the dead connection that an app finds on its return from the background. So does
    /// one that calls the app's code, which could block the queue that a session's transfers share.
    private func connections(isShared: Bool) -> URLSessionConnections {
        guard isShared else { return URLSessionConnections(answerChallenge: answerChallenge) }
        return reused.withLock { reused in
            let connections = reused ?? URLSessionConnections(answerChallenge: answerChallenge)
            reused = connections
            return connections
        }
    }
}

extension URLSessionTransport: CustomReflectable {
    public var customMirror: Mirror { Mirror(self, children: []) }
}
#endif
