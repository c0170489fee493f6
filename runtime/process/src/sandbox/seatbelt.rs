//! The jail as a profile for macOS's Seatbelt. Of several rules that match, the last one wins.

use std::path::Path;

use super::{Jail, view::Reach};

pub(super) const PROGRAM: &str = "/usr/bin/sandbox-exec";

const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata pseudo-tty ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
"#;

/// Seatbelt cannot tell a command's own server from the host's, so loopback comes only with the network.
const NETWORK: &str = r#"(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

pub(super) fn profile(jail: &Jail) -> String {
    let mut profile = String::from(BASE);
    if jail.network {
        profile += NETWORK;
    }
    let mut rule = |action: &str, filter: &str, path: &Path| {
        let path = path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        profile += &format!("({action} ({filter} \"{path}\"))\n");
    };
    // A folder sorts before what is in it, so the deepest place wins.
    for (path, reach) in &jail.view.places {
        let action = match reach {
            Reach::Hidden => "deny file-read* file-write*",
            Reach::Read => "allow file-read* file-map-executable",
            Reach::Write => "allow file-read* file-map-executable file-write*",
        };
        rule(action, "subpath", path);
    }
    for path in &jail.frozen {
        rule("deny file-write*", "subpath", path);
    }
    for folder in jail.pinned() {
        rule("deny file-write-unlink", "literal", folder);
    }
    profile
}
