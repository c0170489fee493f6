//! What a session's commands share: the current folder, the sandbox and the background tasks.

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use snaffle_core::{ToolContext, ToolError, Workspace};
use snaffle_process::sandbox::{Sandbox, SandboxTier, support};

use super::job::Job;
use crate::Settings;

/// The most background tasks that a session runs at once.
const MAX_TASKS: usize = 32;
/// The most files that the sandbox hides for deny rules. Each adds to the time that a command takes to start.
const MAX_DENIED: usize = 256;

/// Lives in the session's scratch. Dropping it kills the tasks.
#[derive(Default)]
pub(super) struct Shell {
    cwd: Mutex<Option<PathBuf>>,
    tasks: Mutex<Vec<Arc<Job>>>,
    sandbox: tokio::sync::Mutex<Option<Fitted>>,
}

/// A sandbox, and what it was made for.
struct Fitted {
    sandbox: Arc<Sandbox>,
    settings: Arc<Settings>,
    denied: Vec<PathBuf>,
}

/// The files that deny rules keep from the model. Folders stay, or git would take their files for deleted.
fn denied_files(settings: &Settings) -> Vec<PathBuf> {
    let Some(hidden) = &settings.hidden else { return Vec::new() };
    let entries = Workspace::survey(settings.workspace.roots());
    let files = entries.into_iter().filter(|(path, kind)| kind.is_file() && hidden(path));
    files.map(|(path, _)| path).take(MAX_DENIED).collect()
}

/// Whether a sandbox that passed its self-test holds the commands.
pub(super) fn is_sandboxed(settings: &Settings) -> bool {
    settings.sandbox.is_some() && support(&settings.env).tier != SandboxTier::None
}

impl Drop for Shell {
    /// The process may exit before the tasks have let go of their sandboxes, which would leave the folders behind.
    fn drop(&mut self) {
        let of_tasks = self.tasks.get_mut().drain(..).filter_map(|task| task.sandbox.upgrade());
        for sandbox in of_tasks.chain(self.sandbox.get_mut().take().map(|fitted| fitted.sandbox)) {
            sandbox.close();
        }
    }
}

impl Shell {
    /// Where the next command starts. The folder may have gone, or become a link, since the last one ended there.
    pub fn cwd(&self, workspace: &Workspace) -> PathBuf {
        let last = self.cwd.lock().clone().and_then(|folder| folder.canonicalize().ok());
        last.filter(|folder| folder.is_dir() && (workspace.unbounded || workspace.contains(folder)))
            .unwrap_or_else(|| workspace.root.clone())
    }

    /// Moves to where the job's shell ended. Gives a note for the model if the next command cannot start there.
    pub fn follow_cd(&self, job: &Job, workspace: &Workspace) -> Option<String> {
        let folder = job.last_folder()?;
        *self.cwd.lock() = Some(folder.clone());
        let next = self.cwd(workspace);
        (next != folder).then(|| format!("The next command starts in {}.", next.display()))
    }

    pub async fn start(
        &self,
        text: &str,
        settings: &Arc<Settings>,
        context: &ToolContext,
    ) -> Result<Arc<Job>, ToolError> {
        let sandbox = self.sandbox(settings).await?;
        let job = Job::start(text, self.cwd(&settings.workspace), &settings.env, sandbox, context).await;
        job.map(Arc::new).map_err(|error| ToolError::tell(format!("The command did not run: {error}")))
    }

    /// The sandbox for these settings, which a call's options may have changed since the last command.
    async fn sandbox(&self, settings: &Arc<Settings>) -> Result<Option<Arc<Sandbox>>, ToolError> {
        let Some(options) = &settings.sandbox else { return Ok(None) };
        let mut slot = self.sandbox.lock().await;
        // Each run has settings of its own.
        if !slot.as_ref().is_some_and(|old| Arc::ptr_eq(&old.settings, settings)) {
            let same = |old: &Settings| {
                (&old.workspace, &old.env, &old.sandbox) == (&settings.workspace, &settings.env, &settings.sandbox)
            };
            let old =
                slot.as_ref().filter(|old| same(&old.settings)).map(|old| (old.sandbox.clone(), old.denied.clone()));
            let (settings, options) = (settings.clone(), options.clone());
            *slot = crate::blocking(move || {
                let denied = denied_files(&settings);
                if let Some((sandbox, _)) = old.filter(|(_, before)| *before == denied) {
                    return Ok(Some(Fitted { sandbox, settings, denied }));
                }
                let made = Sandbox::new(settings.workspace.clone(), &options, &settings.env).map_err(|error| {
                    ToolError::tell(format!("The command did not run: cannot make its sandbox: {error}"))
                })?;
                Ok(made.map(|mut sandbox| {
                    sandbox.hide(&denied);
                    Fitted { sandbox: Arc::new(sandbox), settings, denied }
                }))
            })
            .await?;
        }
        Ok(slot.as_ref().map(|fitted| fitted.sandbox.clone()))
    }

    pub fn check_room(&self) -> Result<(), ToolError> {
        if self.tasks.lock().iter().filter(|task| task.is_running()).count() >= MAX_TASKS {
            return Err(ToolError::tell(format!("{MAX_TASKS} background tasks are running. Stop one first.")));
        }
        Ok(())
    }

    /// Makes the job a background task, and gives its id.
    pub fn keep<'a>(&self, job: &'a Arc<Job>) -> Result<&'a str, ToolError> {
        self.check_room()?;
        job.move_to_background();
        let mut tasks = self.tasks.lock();
        // Ended tasks stay readable, but not without bound.
        if tasks.len() >= 2 * MAX_TASKS
            && let Some(oldest) = tasks.iter().position(|task| !task.is_running())
        {
            tasks.remove(oldest);
        }
        tasks.push(job.clone());
        Ok(&job.id)
    }

    pub fn task(&self, id: &str) -> Result<Arc<Job>, ToolError> {
        let tasks = self.tasks.lock();
        tasks.iter().find(|task| task.id == id).cloned().ok_or_else(|| {
            let running: Vec<_> = tasks.iter().filter(|task| task.is_running()).map(|task| task.id.as_str()).collect();
            let running = if running.is_empty() { "none".into() } else { running.join(", ") };
            ToolError::tell(format!("There is no such task. Tasks end when the session is closed. Running: {running}."))
        })
    }
}
