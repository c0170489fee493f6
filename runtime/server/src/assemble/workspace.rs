//! A session's boundaries on disk, from its options.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use snaffle_agent::Session;
use snaffle_core::{Env, Error, Options, PermissionMode, Result, Workspace, resolve_path};

use crate::options::Defaults;

pub(crate) fn build(
    options: &Options,
    defaults: &Defaults,
    env: &Env,
    session: &Arc<Session>,
    store_folder: &Path,
) -> Result<Workspace> {
    let cwd = options
        .cwd
        .clone()
        .or(session.info().cwd)
        .ok_or_else(|| Error::config("this session has no workspace. Pass cwd"))?;
    let resolved = |path: PathBuf| resolve_path(Path::new("/"), &path).unwrap_or(path);
    let process = Env::default();
    // The caller's own folders stay private when `env` moves HOME.
    let mut private: Vec<_> =
        [env, &process].into_iter().flat_map(|env| [env.config_dir(), env.state_dir()]).flatten().collect();
    private.extend(options.credentials.iter().map(PathBuf::from));
    private.extend(defaults.files.iter().filter(|file| file.has_secret).map(|file| file.path.clone()));
    private.push(store_folder.to_owned());
    private.sort();
    private.dedup();
    let root = root(cwd.into())?;
    // These decide what runs unconfined at the next start, so the agent must not be able to change them.
    let extensions = options.extensions.iter().flatten().filter_map(|extension| extension.path.as_ref());
    // A link is kept as it is, so that it is protected along with its target.
    let in_real_folder = |path: PathBuf| Some(resolved(path.parent()?.to_owned()).join(path.file_name()?));
    let protected = defaults.files.iter().map(|file| file.path.clone()).chain(extensions.map(PathBuf::from));
    Ok(Workspace {
        more_roots: options
            .add_dirs
            .iter()
            .flatten()
            .map(|dir| folder("add_dirs", dir.into()))
            .collect::<Result<_>>()?,
        readable: vec![resolved(session.output_dir())],
        // A folder that holds the workspace cannot be closed to it.
        private: private.into_iter().map(resolved).filter(|path| !root.starts_with(path)).collect(),
        protected: protected.filter_map(in_real_folder).collect(),
        root,
        unbounded: options.permission_mode == Some(PermissionMode::Yolo),
    })
}

/// The `cwd` option, with symbolic links resolved.
pub(crate) fn root(path: PathBuf) -> Result<PathBuf> {
    folder("cwd", path)
}

fn folder(option: &str, path: PathBuf) -> Result<PathBuf> {
    let fault = match path.canonicalize() {
        Ok(real) if real.is_dir() => return Ok(real),
        Ok(_) => "it is a file".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Error::config(format!("{option} must be a folder that exists, and {} is not: {fault}", path.display())))
}
