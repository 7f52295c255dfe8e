import Lanyard

/// The error that some work throws, or `nil` if it succeeds or throws another kind.
func failure<Value: Sendable>(isolation: isolated (any Actor)? = #isolation, of work: () async throws -> Value) async
    -> LanyardError?
{
    do {
        _ = try await work()
        return nil
    } catch {
        return error as? LanyardError
    }
}
