//! Tells the model when a failure looks like the sandbox's doing. The kernel gives only an error number, so this
//! goes by what programs print.

use std::path::Path;

use super::{Sandbox, SandboxTier, view::Reach};

const NETWORK_ERRORS: &[&str] = &[
    "network is unreachable",
    "connection refused",
    "could not resolve",
    "couldn't connect",
    "could not connect",
    "failed to connect",
    "name resolution",
    "name or service not known",
    "address family not supported",
    "eai_again",
    "eafnosupport",
    "econnrefused",
    "enetunreach",
    "enotfound",
];

const FILE_ERRORS: &[&str] =
    &["read-only file system", "permission denied", "operation not permitted", "resource busy", "eacces", "erofs"];

pub(super) fn explain(sandbox: &Sandbox, output: &str) -> Option<String> {
    let lower = output.to_lowercase();
    let mentions = |errors: &[&str]| errors.iter().any(|error| lower.contains(error));
    let mut reasons = Vec::new();
    if !sandbox.network && mentions(NETWORK_ERRORS) {
        let limit = match sandbox.tier {
            SandboxTier::Full => "Commands reach only servers that this session's commands started on localhost.",
            _ => "Commands have no network, not even localhost.",
        };
        reasons.push(format!("{limit} The user can allow it with the `sandbox.network` option."));
    }
    if mentions(FILE_ERRORS) || output.lines().any(|line| misses_hidden_file(sandbox, line)) {
        reasons.push(
            "Commands can write only in the workspace and $TMPDIR, and read only those, the system and toolchains; ~ \
             is not the user's home. The user can add paths with `sandbox.read` and `sandbox.write`. Git hooks, git \
             config and agent settings cannot be changed, and files that a deny rule covers cannot be read."
                .into(),
        );
        let private = sandbox.view.hidden_in_writable().next().filter(|_| sandbox.tier == SandboxTier::Reduced);
        reasons.extend(private.map(|path| {
            format!(
                "To keep {} private, commands cannot add or remove entries of the folders above it. The user can move \
                 it out of the workspace.",
                path.display()
            )
        }));
    }
    let is_unseen = |top: &&Path| top.join(".git").exists() && sandbox.view.reach(top) == Reach::Hidden;
    if lower.contains("not a git repository")
        && let Some(top) = sandbox.workspace.root.ancestors().skip(1).find(is_unseen)
    {
        reasons.push(format!(
            "The repository's top folder, {}, is outside the workspace. The user can put it in `add_dirs`.",
            top.display()
        ));
    }
    (!reasons.is_empty()).then(|| format!("The sandbox may have blocked this. {}", reasons.join(" ")))
}

/// What is hidden seems not to exist.
fn misses_hidden_file(sandbox: &Sandbox, line: &str) -> bool {
    let leads_out =
        |path: &Path| sandbox.workspace.resolve(path).is_ok_and(|to| sandbox.view.reach(&to) == Reach::Hidden);
    let is_hidden = |word: &str| {
        let path = Path::new(word);
        word.starts_with("../")
            || path.starts_with(sandbox.home.path())
            || path.is_absolute()
                && sandbox.view.reach(path) == Reach::Hidden
                && !sandbox.view.links.keys().any(|link| path.starts_with(link))
            || path.is_relative() && leads_out(path)
    };
    line.to_lowercase().contains("no such file") && line.split([' ', ':', '\'', '"', '‘', '’']).any(is_hidden)
}
