#if !canImport(Darwin)
/// A thread that drives transfers, which share its connections.
///
/// `@unchecked Sendable` because only that thread touches the handles, `running` and `idle`. Other threads go through
/// `commands` and `curl_multi_wakeup`, which is thread-safe.
final class CurlLoop: @unchecked Sendable {
    typealias Continuation = CheckedContinuation<HTTP.Response, any Error>

    private enum Command {
        case start(CurlTransfer, Continuation)
        case cancel(CurlTransfer)
    }

    static let shared = Result { () throws(LanyardError) in try CurlLoop() }
    /// For transfers that call the app's code. If that blocks, a refresh must still get its reply in time.
    static let forAppCode = Result { () throws(LanyardError) in try CurlLoop() }

    private static let library = Result { () throws(DynamicLibrary.Missing) in try LibCurl() }

    private let curl: LibCurl
    private let multi: LibCurl.Handle
    private let commands = Locked<[Command]>([])
    private var running: [LibCurl.Handle: (transfer: CurlTransfer, continuation: Continuation)] = [:]
    /// Handles kept for reuse, which is cheaper than making new ones.
    private var idle: [LibCurl.Handle] = []

    private init() throws(LanyardError) {
        do {
            curl = try Self.library.get()
        } catch {
            throw LanyardError(
                .invalidConfiguration, "libcurl cannot be loaded: \(error).",
                suggestion: "Install libcurl 7.68 or later (libcurl4 on Debian and Ubuntu).")
        }
        guard let multi = curl.multiInit() else { throw Self.exhausted }
        self.multi = multi
        startThread { self.run() }
    }

    func start(_ transfer: CurlTransfer, resuming continuation: Continuation) { submit(.start(transfer, continuation)) }
    func cancel(_ transfer: CurlTransfer) { submit(.cancel(transfer)) }

    private func submit(_ command: Command) {
        commands.withLock { $0.append(command) }
        _ = curl.multiWakeup(multi)
    }

    private func run() {
        while true {
            let batch = commands.withLock { pending in
                defer { pending = [] }
                return pending
            }
            batch.forEach(perform)
            var active: Int32 = 0
            _ = curl.multiPerform(multi, &active)
            while let (handle, result) = curl.nextFinished(in: multi) {
                finish(handle) { $0.outcome(result: result, curl: curl, handle: handle) }
            }
            _ = curl.multiPoll(multi, nil, 0, running.isEmpty ? .max : 1000, nil)
        }
    }

    private func perform(_ command: Command) {
        switch command {
        case .cancel(let transfer):
            transfer.isCancelled = true
            if let handle = transfer.handle { finish(handle) { _ in .failure(LanyardError.taskCancelled) } }
        case .start(let transfer, let continuation):
            guard !transfer.isCancelled else { return continuation.resume(throwing: LanyardError.taskCancelled) }
            guard let handle = idle.popLast() ?? curl.easyInit() else {
                return continuation.resume(throwing: Self.exhausted)
            }
            running[handle] = (transfer, continuation)
            transfer.attach(to: handle, curl: curl)
            if curl.multiAdd(multi, handle) != 0 { finish(handle) { _ in .failure(Self.exhausted) } }
        }
    }

    private func finish(_ handle: LibCurl.Handle, outcome: (CurlTransfer) -> Result<HTTP.Response, any Error>) {
        guard let (transfer, continuation) = running.removeValue(forKey: handle) else { return }
        let result = outcome(transfer)
        _ = curl.multiRemove(multi, handle)
        if idle.count < 16 {
            curl.easyReset(handle)
            idle.append(handle)
        } else {
            curl.easyCleanup(handle)
        }
        transfer.detach(curl: curl)
        continuation.resume(with: result)
    }

    private static let exhausted = LanyardError(.networkUnavailable, "libcurl is out of memory or descriptors.")
}
#endif
