import CMalloc
import LanyardTesting

/// How time and memory grow with the input. Memory is what the heap holds while the result is alive.
enum Growth {
    static func restore(among count: Int) async throws -> JSONValue {
        let folder = URL.temporaryDirectory.appending(path: "lanyard-bench-\(Crypto.randomToken(bytes: 8))")
        defer { try? FileManager.default.removeItem(at: folder) }
        let store = EncryptedStore.files(in: folder, key: .random())
        let provider = try TestProvider {
            $0.users = (0..<count).map { TestUser(username: "u\($0)", name: "User \($0)") }
        }
        for user in provider.configuration.users {
            try await provider.authenticator {
                ($0.store, $0.browser) = (store, ScriptedBrowser(provider, .signIn(as: user.username)))
            }.addAccount()
        }
        func restore() async throws -> Account {
            try await provider.authenticator { $0.store = store }.currentAccount()
        }
        let seconds = try await cost(runs: 300) { _ = try await restore() }
        let before = heapBytes()
        var kept: [Account] = []
        for _ in 0..<100 { kept.append(try await restore()) }
        return ["seconds": seconds, "bytes": .double((heapBytes() - before) / Double(kept.count))]
    }

    static func parse(kilobytes: Int) throws -> JSONValue {
        let entry = #"{"id":12345,"name":"An entry with some text","tags":["a","b"]},"#
        let entries = String(repeating: entry, count: kilobytes * 1000 / entry.utf8.count)
        let response = HTTP.Response(status: 200, body: Data(#"{"groups":[\#(entries)0]}"#.utf8))
        func parse() throws -> JSONObject {
            try ProviderReply(response, to: .userInfo, from: .openID("https://id.example.com"), receivedAt: Date())
                .members()
        }
        let before = heapBytes()
        let bytes = try withExtendedLifetime(parse()) { heapBytes() - before }
        return ["seconds": try cost(runs: 30000 / kilobytes) { _ = try parse() }, "bytes": .double(bytes)]
    }

    private static func heapBytes() -> Double {
        let heap = mallinfo2()
        return Double(heap.uordblks + heap.hblkhd)
    }
}
