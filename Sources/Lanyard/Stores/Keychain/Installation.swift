#if canImport(Security)
import Darwin

/// Notices a reinstall by a marker file, which goes with the app, and a Keychain item, which stays and says that the
/// file was once written. Without the item, a missing file only means that the policy is new.
final class Installation: Sendable {
    enum Folder {
        case own(URL)
        case appGroup(String)
    }

    private let items: KeychainItems
    private let folder: Folder
    private let isSettled = Locked(false)

    init(items: KeychainItems, folder: Folder) {
        self.items = items
        self.folder = folder
    }

    /// One for each marker file, or a new folder would look like a reinstall. The path itself changes with each update.
    private var witness: String {
        switch folder {
        case .own: "@installed-" + opaqueName("app", Platform.appIdentifier)
        case .appGroup(let group): "@installed-" + opaqueName("group", group)
        }
    }

    func eraseIfReinstalled() throws {
        try isSettled.withLock { isSettled in
            guard !isSettled else { return }
            let folder = try folderPath()
            let marker = "\(folder)/installed-\(opaqueName(items.service, items.accessGroup))"
            // Read in the reverse of the order they are written in, so that an extension that is doing the same
            // cannot be taken for a reinstall. This throws while the Keychain is locked.
            let wasInstalled = try items.read(witness) != nil
            do throws(SystemError) {
                _ = try File.reading(marker)
            } catch {
                // A file that cannot be opened just now may well exist.
                guard error.number == ENOENT else { return }
                if wasInstalled { try items.deleteAll() }
                try create(marker, in: folder)
            }
            _ = try items.add(witness, StoredRecord(value: Data([0]), revision: witness))
            isSettled = true
        }
    }

    /// A reset takes the item with it.
    func wasErased() { isSettled.withLock { $0 = false } }

    private func create(_ marker: String, in folder: String) throws {
        do throws(SystemError) {
            try File.createPrivateFolder(folder)
            try File.forLocking(marker).synchronize()
        } catch {
            throw LanyardError(.storeUnavailable, "Cannot write \(marker.printable()): \(error).", cause: error)
        }
    }

    private func folderPath() throws -> String {
        switch folder {
        case .own(let url):
            guard items.accessGroup == nil else {
                throw LanyardError(
                    .invalidConfiguration, "A shared store would be erased by each app that is newly installed.",
                    suggestion: "With an access group, use the reinstall policy .erase(appGroup:).")
            }
            return url.path
        case .appGroup(let group):
            guard let url = FileManager.default.containerURL(forSecurityApplicationGroupIdentifier: group) else {
                throw LanyardError(
                    .invalidConfiguration, "This program has no entitlement for the App Group \(group.printable()).",
                    suggestion: "Add it to the App Groups capability.")
            }
            return url.appending(path: "Library/Application Support/lanyard").path
        }
    }
}
#endif
