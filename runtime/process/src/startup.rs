//! What happens before anything else in the process: becoming a supervisor, or getting ready to start some.

use std::{io, path::PathBuf, sync::OnceLock};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Set in the environment of a process that is to be a supervisor.
pub(crate) const SUPERVISOR_VARIABLE: &str = "SNAFFLE_INTERNAL_SUPERVISOR";

/// The most descriptors that this process asks for. macOS refuses more than `OPEN_MAX`.
const WANTED_FILES: u64 = if cfg!(target_os = "macos") { 10_240 } else { 1 << 20 };

/// The soft limit on descriptors that the process started with.
static FIRST_FILE_LIMIT: OnceLock<Option<u64>> = OnceLock::new();

/// Call this first in `main`, before any thread exists.
///
/// In a process that was started as a supervisor it never returns. In any other it raises the soft limit on open
/// files, which children get back as it was, and takes secrets out of what `ps` and `/proc` show of the environment.
pub fn init() {
    if std::env::var_os(SUPERVISOR_VARIABLE).is_some() {
        crate::supervisor::main();
    }
    FIRST_FILE_LIMIT.get_or_init(|| {
        crate::environment::conceal_secrets();
        let limit = getrlimit(Resource::Nofile);
        let wanted = limit.maximum.map_or(WANTED_FILES, |most| most.min(WANTED_FILES));
        if limit.current.is_some_and(|current| current < wanted) {
            set_file_limit(Some(wanted));
        }
        limit.current
    });
}

/// Runs [`init`] before `main`, for executables whose `main` is not yours, such as test binaries.
#[macro_export]
macro_rules! init_before_main {
    () => {
        const _: () = {
            #[used]
            #[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
            static INIT: extern "C" fn() = {
                extern "C" fn init() {
                    $crate::init();
                }
                init
            };
        };
    };
}

/// The limit that children get. Programs that use `select` break under a raised one.
pub(crate) fn first_file_limit() -> io::Result<Option<u64>> {
    FIRST_FILE_LIMIT.get().copied().ok_or_else(|| {
        io::Error::other(
            "this executable cannot supervise programs. Call `snaffle_process::init()` first in `main`, or put \
             `snaffle_process::init_before_main!();` in a test binary",
        )
    })
}

/// Sets the soft limit on descriptors. A refusal leaves the old one, which is still usable.
pub(crate) fn set_file_limit(current: Option<u64>) {
    let _ = setrlimit(Resource::Nofile, Rlimit { current, ..getrlimit(Resource::Nofile) });
}

/// This executable. On Linux the path still works after an upgrade has replaced the file.
pub(crate) fn executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
