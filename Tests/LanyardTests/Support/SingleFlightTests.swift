import TestSupport
import Testing

@testable import Lanyard

struct SingleFlightTests {
    @Test func aCallerWhoComesAfterACancellationDoesNotShareIt() async throws {
        let (runtime, cleanUp) = (Runtime(), Gate())
        let flights = SingleFlight<Int, String>(runtime: runtime, whenAbandoned: .cancel)
        let first = Task {
            try await flights.run(0) {
                try await runtime.uninterrupted { try await cleanUp.pass() }
                throw LanyardError.taskCancelled
            }
        }
        try await cleanUp.reached()
        first.cancel()
        async let second = flights.run(0) { "its own" }
        for _ in 0..<100 { await Task.yield() }
        cleanUp.open()
        #expect(await failure { try await first.value }?.isCancellation == true)
        #expect(try await second == "its own")
    }
}
