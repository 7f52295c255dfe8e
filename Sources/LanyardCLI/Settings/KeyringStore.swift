import Lanyard

#if canImport(Darwin)
/// Where the platform keeps a program's state, under the user's home.
let usualStateFolder = "Library/Application Support"

/// The store that `LANYARD_STORE=keyring` means on this platform. A tool has no entitlement to any other keychain.
func keyringStore(service: String) -> any CredentialStore { .fileBasedKeychain(service: service) }
#else
/// Where the platform keeps a program's state, under the user's home.
let usualStateFolder = ".local/state"

/// The store that `LANYARD_STORE=keyring` means on this platform.
func keyringStore(service: String) -> any CredentialStore { .secretService(service: service) }
#endif
