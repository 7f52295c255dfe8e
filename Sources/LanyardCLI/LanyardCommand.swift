import Lanyard

@main
enum LanyardCommand {
    static let version = "1.0.0"

    static let commands: [Command] = [
        .demo, .login, .token, .whoami, .hasRole, .request, .accounts, .use, .logout, .revoke, .reset, .doctor,
        .provider, .completions, .manual,
    ]

    static func main() {
        _ = MainThread.task { await Shutdown.shared.run { try await run(Array(Terminal.arguments.dropFirst())) } }
        MainThread.serve()
    }

    private static func run(_ arguments: [String]) async throws -> ExitStatus {
        switch try ArgumentParser(commands: commands).parse(arguments) {
        case .version: try Terminal.output("lanyard \(version)")
        case .help(let command): try Terminal.output(command.map(Help.page) ?? Help.overview(of: commands))
        case .run(let invocation): return try await invocation.command.run(invocation)
        }
        return .done
    }
}
