#if canImport(Darwin)
import Darwin
#else
import Glibc
#endif

/// A value behind a mutex. `Synchronization.Mutex` would need iOS 18.
///
/// `@unchecked Sendable` because the value is reachable only while the mutex is held.
@usableFromInline
package final class Locked<Value: Sendable>: @unchecked Sendable {
    @usableFromInline let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    /// Behind a pointer, which spares each access a run-time exclusivity check that the mutex makes needless.
    @usableFromInline let guarded = UnsafeMutablePointer<Value>.allocate(capacity: 1)

    package init(_ value: Value) {
        guarded.initialize(to: value)
        pthread_mutex_init(mutex, nil)
    }

    deinit {
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
        guarded.deinitialize(count: 1).deallocate()
    }

    @inlinable package var value: Value { withLock { $0 } }

    @inlinable package func withLock<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return try body(&guarded.pointee)
    }
}
