//! Tool names that every provider accepts: `[a-zA-Z0-9_-]`, at most 64 characters.

use std::collections::HashMap;

const MAX_NAME: usize = 64;

/// Leaves a tool at least 17 characters.
const MAX_SERVER: usize = 40;

/// What the names of a server's tools and prompts start with: `mcp__name__`.
pub fn tool_prefix(server: &str) -> String {
    let name = plain(server);
    format!("mcp__{}__", if name.len() > MAX_SERVER { hashed(&name, server, MAX_SERVER) } else { name })
}

/// The full names for a server's own, which must be distinct. They do not depend on the order.
pub(crate) fn full_names<'a>(server: &str, own: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let prefix = tool_prefix(server);
    let room = MAX_NAME - prefix.len();
    let mut uses = HashMap::<String, usize>::new();
    own.clone().for_each(|name| *uses.entry(plain(name)).or_default() += 1);
    let full = |name: &str| {
        let short = plain(name);
        let fits = short.len() <= room && (short == name || uses[&short] == 1);
        format!("{prefix}{}", if fits { short } else { hashed(&short, name, room) })
    };
    own.map(full).collect()
}

fn plain(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

/// As much of `plain` as fits, then a hash that keeps it apart from names that look the same.
fn hashed(plain: &str, original: &str, room: usize) -> String {
    format!("{plain:.*}_{:08x}", room - 9, crc32fast::hash(original.as_bytes()))
}
