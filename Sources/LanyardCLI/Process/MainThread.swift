import Dispatch

#if canImport(Darwin)
/// Where the command's own tasks run.
enum MainThread {
    static func task<Value>(_ work: @escaping @Sendable () async throws -> Value) -> Task<Value, any Error> {
        Task(operation: work)
    }

    static func serve() -> Never { dispatchMain() }
}
#else
import Synchronization

/// Where the command's own tasks run: on the thread that the process starts with. Swift would park that thread and
/// start others, which costs `lanyard token` a tenth of its time.
final class MainThread: TaskExecutor {
    private static let executor = MainThread()

    private let jobs = Mutex<[UnownedJob]>([])
    private let pending = DispatchSemaphore(value: 0)

    static func task<Value>(_ work: @escaping @Sendable () async throws -> Value) -> Task<Value, any Error> {
        Task(executorPreference: executor, operation: work)
    }

    static func serve() -> Never {
        while true {
            executor.pending.wait()
            executor.jobs.withLock { $0.removeFirst() }.runSynchronously(on: executor.asUnownedTaskExecutor())
        }
    }

    func enqueue(_ job: consuming ExecutorJob) {
        let job = UnownedJob(job)
        jobs.withLock { $0.append(job) }
        pending.signal()
    }
}
#endif
