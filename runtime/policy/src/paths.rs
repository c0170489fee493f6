//! The paths that a rule such as `edit(src/**)` covers.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder, escape};
use snaffle_core::resolve_path;

/// Compiles a pattern in the style of .gitignore: `//x` is absolute, `~/x` is in the home folder, a bare name matches
/// at any depth, and anything else is relative to the root. A folder stands for all that is in it.
///
/// A rule that `restricts` also matches wherever its author may have meant: in any letter case, behind a link, a bare
/// name outside the root too, and `/x` as an absolute path too.
pub(crate) fn compile(pattern: &str, root: &Path, home: Option<&Path>, restricts: bool) -> Result<GlobSet, String> {
    if pattern.starts_with('!') {
        return Err("a path cannot be negated; use a deny rule for the exception".into());
    }
    if pattern.matches('{').count() > 32 {
        return Err("it has more than 32 groups".into());
    }
    let top = Path::new("/");
    let in_home = pattern.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let name = pattern.trim_end_matches('/');
    let mut globs = Vec::new();
    if let Some(rest) = pattern.strip_prefix("//") {
        globs.push(behind_links(top, rest));
    } else if let Some(rest) = in_home {
        globs.push(behind_links(home.ok_or("there is no home folder; set HOME, or write //path")?, rest));
    } else {
        if pattern.split('/').any(|part| part == "." || part == "..") || restricts {
            globs.push(behind_links(root, pattern));
        }
        let any_depth = !pattern.starts_with('/') && !name.contains('/') || name.starts_with("**/");
        let base = if any_depth && restricts { top } else { root };
        globs.push(format!("{}{}/{}", literal(base), if any_depth { "/**" } else { "" }, name.trim_start_matches('/')));
        if restricts && name.starts_with('/') {
            globs.push(behind_links(top, name));
        }
    }

    let mut set = GlobSetBuilder::new();
    for glob in &globs {
        let place = glob.trim_end_matches('/').trim_end_matches("/**");
        for glob in [place.to_owned(), format!("{place}/**")] {
            let glob = GlobBuilder::new(&glob).literal_separator(true).case_insensitive(restricts).build();
            set.add(glob.map_err(|error| error.kind().to_string())?);
        }
    }
    set.build().map_err(|error| error.to_string())
}

/// The pattern as an absolute glob, with its leading plain names resolved as the paths of calls are.
fn behind_links(base: &Path, pattern: &str) -> String {
    let pattern = pattern.trim_start_matches('/');
    let wild = pattern.find(['*', '?', '[', '{', '\\']);
    let (plain, rest) =
        pattern.split_at(wild.map_or(pattern.len(), |at| pattern[..at].rfind('/').map_or(0, |at| at + 1)));
    let plain = base.join(plain);
    format!("{}/{rest}", literal(&resolve_path(Path::new("/"), &plain).unwrap_or(plain)))
}

fn literal(path: &Path) -> String {
    escape(path.to_string_lossy().trim_end_matches('/')).replace('\\', "\\\\")
}
