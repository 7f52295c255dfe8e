import Dispatch
import Lanyard

#if canImport(Darwin)
import Darwin
#else
import Glibc
#endif

/// Ends the process, but not between spending a refresh token and saving its successor.
actor Shutdown {
    static let shared = Shutdown()

    private static let signals = [SIGINT, SIGTERM, SIGHUP]
    private static let patience = Duration.seconds(120)

    private var work: Task<ExitStatus, any Error>?
    private var authenticators: [Authenticator] = []
    private var sources: [any DispatchSourceSignal] = []
    private var isDeferring = false
    private var caught: Int32?

    func run(_ command: @escaping @Sendable () async throws -> ExitStatus) async -> Never {
        let task = MainThread.task(command)
        work = task
        let result = await task.result
        await finishRefreshes()
        if let caught {
            // Dispatch's threads block signals, so the status is there to fall back on.
            signal(caught, SIG_DFL)
            kill(getpid(), caught)
            _exit(128 + caught)
        }
        // Output is unbuffered, and libraries' exit handlers would only race with threads that are still running.
        do { _exit(try result.get().rawValue) } catch { _exit(Failure(error).report().rawValue) }
    }

    func watch(_ authenticator: Authenticator) { authenticators.append(authenticator) }

    /// From now on a first signal cancels the command, so that it can clean up, and only a second one kills it.
    /// Commands that need no request never pay for this.
    func deferSignals() {
        guard !isDeferring else { return }
        isDeferring = true
        // A signal that was ignored from the start, as under nohup, stays ignored.
        sources = Self.signals.filter { !Self.isIgnored(signal($0, SIG_IGN)) }.map { number in
            let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
            source.setEventHandler { @Sendable in Task { await self.interrupt(by: number) } }
            source.resume()
            return source
        }
    }

    func finishRefreshes() async {
        // A refresh defers signals before it sends anything.
        guard isDeferring else { return }
        let waiting = Task { [authenticators] in
            for authenticator in authenticators { await authenticator.finishRefreshes() }
        }
        let timer = Task {
            try await SystemClock().sleep(for: .seconds(1))
            Terminal.note("Waiting for a refresh to be saved. Stopping now may lose the sign-in.")
            try await SystemClock().sleep(for: Self.patience)
            waiting.cancel()
        }
        await waiting.value
        timer.cancel()
    }

    private static func isIgnored(_ handler: sig_t?) -> Bool {
        unsafeBitCast(handler, to: Int.self) == unsafeBitCast(SIG_IGN as sig_t?, to: Int.self)
    }

    private func interrupt(by number: Int32) {
        guard caught == nil else { _exit(128 + number) }
        caught = number
        work?.cancel()
    }
}
