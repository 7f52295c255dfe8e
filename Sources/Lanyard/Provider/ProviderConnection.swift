/// Sends protocol requests: through the app's and the preset's hooks, within the limits, and never to an unsafe address.
struct ProviderConnection: Sendable {
    private static let redirectLimit = 3
    /// One to learn the server's clock, one its nonce, and one that has both.
    private static let proofLimit = 3

    let client: Client
    let configuration: Authenticator.Configuration
    let prover: Prover

    func send(_ request: ProviderRequest, provingWith key: ProofKey? = nil) async throws(LanyardError) -> ProviderReply
    {
        try await send(prepared: prepare(request), provingWith: key)
    }

    /// The address to open in a browser.
    func url(for request: ProviderRequest) async throws(LanyardError) -> URL {
        try await prepare(request).encoded().url
    }

    /// Applies the hooks. Whatever this throws, nothing has been sent.
    func prepare(_ request: ProviderRequest) async throws(LanyardError) -> ProviderRequest {
        var prepared = request
        do {
            if request.kind != .resourceMetadata { try await configuration.customizeRequest?(&prepared) }
            try await client.provider.quirks.adaptRequest?(&prepared)
        } catch {
            throw LanyardError(
                wrapping: error, as: .invalidConfiguration, "The \(request.kind) request could not be prepared")
        }
        try client.addresses.check(prepared.address, as: "The address of the \(request.kind) request")
        prepared.hiddenValues = request.secrets + [client.secret?.value].compactMap { $0 }
        return prepared
    }

    func send(prepared request: ProviderRequest, provingWith key: ProofKey?) async throws(LanyardError) -> ProviderReply
    {
        var options = TransportOptions()
        options.timeout = configuration.requestTimeout
        options.maximumBodySize = Limits.replyBytes
        options.isReplayable = request.method == "GET" && request.parameters["grant_type"] == nil
        let log = Log(handler: configuration.log)
        let deadline = configuration.clock.monotonic + configuration.requestTimeout
        var encoded = try request.encoded()
        var response: HTTP.Response
        var proofs = 0
        // A refused proof spends neither a code nor a refresh token, so the request is safe to repeat with a new one.
        repeat {
            if let key { try prover.prove(&encoded, with: key) }
            response = try await configuration.transport.exchange(
                encoded, options: options, log: log, shown: request.parameters)
            proofs += 1
        } while prover.learn(from: response, to: encoded) && proofs < Self.proofLimit

        // Only public documents are followed to another address. Any other request carries a credential.
        for _ in 0..<Self.redirectLimit where [.discovery, .keys, .resourceMetadata].contains(request.kind) {
            guard let next = response.redirectLocation.flatMap(encoded.url.following),
                let source = Address(encoded.url.absoluteString)
            else { break }
            let target = try client.addresses.forAddresses(namedBy: source)
                .check(
                    next.absoluteString, as: "The address that the \(request.kind) request leads to",
                    code: .invalidReply)
            encoded = HTTP.Request(
                "GET", next, headers: target.origin == source.origin ? encoded.headers : ["Accept": "application/json"])
            options.timeout = deadline - configuration.clock.monotonic
            response = try await configuration.transport.exchange(encoded, options: options, log: log)
        }
        let reply = ProviderReply(
            response, to: request.kind, from: client.provider, hiding: request.secrets,
            receivedAt: configuration.clock.now)
        if let notify = configuration.clientWasRejected, reply.rejectsClient { await notify() }
        return reply
    }
}
