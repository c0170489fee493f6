//! Reading a session's tree, and moving about in it. Nothing is ever rewritten.

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use snaffle_core::{
    Entry, EntryBody, Error, ErrorCode, Event, FileChange, FilesEntry, ForkedEntry, Message, Options, Result,
    RollbackEntry, SessionInfo, SessionUsage, SettingsEntry, SettingsSource, Snapshots, TreeNode, Usage,
};

use crate::{Session, files::unrecorded, history::History, session::Writer};

impl Session {
    /// The messages on the active path, oldest first.
    pub async fn messages(&self) -> Result<Vec<Message>> {
        self.refresh().await?;
        let history = &self.state().history;
        let path = history.path(history.len()).into_iter();
        Ok(path.filter_map(|seq| history.node(seq).message()).map(|message| Message::clone(message)).collect())
    }

    /// Every message, on all branches.
    pub async fn tree(&self) -> Result<Vec<TreeNode>> {
        self.refresh().await?;
        let history = &self.state().history;
        let active: HashSet<_> = history.path(history.len()).into_iter().collect();
        // By `seq`, the id of the last message at or above each entry.
        let (mut above, mut nodes) = (vec![None::<&String>], Vec::new());
        for (seq, node) in history.all() {
            let parent_id = above[node.parent as usize];
            above.push(node.message().map(|message| &message.id).or(parent_id));
            nodes.extend(node.message().map(|message| TreeNode {
                id: message.id.clone(),
                parent_id: parent_id.cloned(),
                seq,
                active: active.contains(&seq),
                message: Message::clone(message),
            }));
        }
        Ok(nodes)
    }

    /// The whole log.
    pub async fn entries(&self) -> Result<Vec<Entry>> {
        self.refresh().await?;
        let history = &self.state().history;
        Ok(history.all().map(|(seq, _)| history.entry(seq)).collect())
    }

    /// The stored events after that `seq`, and the last stored `seq`.
    pub async fn events_after(&self, seq: u64) -> Result<(Vec<Event>, u64)> {
        self.refresh().await?;
        let history = &self.state().history;
        let events = (seq.saturating_add(1)..=history.len()).filter_map(|seq| history.event(seq));
        Ok((events.map(|event| self.stamp(event)).collect(), history.len()))
    }

    /// What the session has used, on all branches.
    pub async fn usage(&self) -> Result<SessionUsage> {
        self.refresh().await?;
        let history = &self.state().history;
        let Usage { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd } =
            history.tally.total();
        let (by_model, context_tokens) = (history.tally.0.clone(), history.conversation.tokens());
        Ok(SessionUsage {
            input_tokens,
            output_tokens,
            cache_read_tokens,
            cache_write_tokens,
            cost_usd,
            by_model,
            context_tokens,
        })
    }

    /// The options that the session remembers from its last agent.
    pub async fn stored_options(&self) -> Result<Arc<Options>> {
        self.refresh().await?;
        Ok(self.state().history.settings.given.clone())
    }

    /// Copies the conversation, up to the message `at` or just `before` it, into a new session.
    pub async fn fork(&self, at: Option<&str>, before: bool, new_id: Option<String>) -> Result<Arc<Session>> {
        self.refresh().await?;
        let leaf = match at {
            Some(id) => self.locate(id, before)?,
            None => self.state().history.len(),
        };
        self.copy(leaf, new_id).await
    }

    pub(crate) async fn copy(&self, leaf: u64, id: Option<String>) -> Result<Arc<Session>> {
        let mut bodies = copies(&self.state().history, leaf);
        bodies.push(ForkedEntry { session_id: self.id.clone() }.into());
        let SessionInfo { cwd, metadata, title, .. } = self.info();
        let taken =
            format!("a session with the id {} exists already. Choose another", id.as_deref().unwrap_or_default());
        let fork = self.sessions.create(id, cwd, metadata).await?.ok_or_else(|| Error::config(taken))?;
        fork.append(bodies, true).await?;
        if title.is_some() {
            self.sessions.update(&fork.id, title, None).await?;
        }
        Ok(fork)
    }

    /// Makes the message `to`, or the point just `before` it, the active leaf. With `files`, it also undoes what
    /// tools have done to the workspace since then, and gives the files that this changed.
    pub async fn rollback(
        self: &Arc<Self>,
        to: &str,
        before: bool,
        files: bool,
        snapshots: Option<&dyn Snapshots>,
    ) -> Result<Vec<PathBuf>> {
        let mut writer = self.write_idle("roll back").await?;
        let target = self.locate(to, before)?;
        let crashed = self.state().history.run.as_ref().is_some_and(|run| !run.parked);
        if crashed {
            writer.abandon_open_run(snapshots).await?;
        }
        let changes = if files { changes_since(&self.state().history, target)? } else { Vec::new() };
        let (mut restored, mut bodies) = (Vec::new(), vec![RollbackEntry {}.into()]);
        if !changes.is_empty() {
            let snapshots =
                snapshots.ok_or_else(|| Error::new(ErrorCode::RollbackRefused, "there are no snapshots"))?;
            let (paths, FileChange { before, after }) = snapshots.undo(&changes).await?;
            bodies.push(FilesEntry { before: Some(before), after: Some(after), unrecorded: None }.into());
            restored = paths;
        }
        writer.append_at(target, bodies, true).await?;
        writer.release().await;
        Ok(restored)
    }

    fn locate(&self, id: &str, before: bool) -> Result<u64> {
        let history = &self.state().history;
        let seq = *history.message_seqs.get(id).ok_or_else(|| {
            Error::invalid(format!("session {} has no message {id:?}. messages() and tree() give the ids", self.id))
        })?;
        Ok(if before { history.node(seq).parent } else { seq })
    }

    /// Becomes the writer of a session in which nothing is running.
    pub(crate) async fn write_idle(self: &Arc<Self>, to_do: &str) -> Result<Writer> {
        let writer = self.write().await?;
        if self.is_running() { Err(self.busy(to_do)) } else { Ok(writer) }
    }

    pub(crate) fn busy(&self, to_do: &str) -> Error {
        let message =
            format!("cannot {to_do} while session {} has an unfinished run. Call wait() or interrupt() first", self.id);
        Error::new(ErrorCode::SessionBusy, message)
    }
}

/// The entries that give a fork the same settings and the same requests.
fn copies(history: &History, leaf: u64) -> Vec<EntryBody> {
    let settings = &history.settings;
    let entry =
        |source, options: &Options, requires| SettingsEntry { source, options: options.clone(), requires }.into();
    let mut bodies = vec![
        entry(SettingsSource::Agent, &settings.given, Some(settings.requires.clone())),
        entry(SettingsSource::Set, &settings.set, None),
    ];
    bodies.extend(history.path(leaf).into_iter().filter_map(|seq| match history.node(seq).body() {
        None | Some(EntryBody::Compaction(_)) => Some(history.entry(seq).body),
        Some(EntryBody::Files(_)) => {
            Some(unrecorded("they were changed in the session that this one was forked from").into())
        }
        Some(_) => None,
    }));
    bodies
}

/// Every change to files since an entry was written, on any branch: files have one history, in time.
fn changes_since(history: &History, seq: u64) -> Result<Vec<FileChange>> {
    let entries = history.nodes(seq + 1..=history.len()).filter_map(|(_, node)| match node.body()? {
        EntryBody::Files(files) => Some(files.clone()),
        _ => None,
    });
    let change = |FilesEntry { before, after, unrecorded }| match before.zip(after) {
        Some((before, after)) => Ok(FileChange { before, after }),
        None => {
            let why = unrecorded.unwrap_or_default();
            let message = format!("the files cannot be restored to that point: {why}. Roll back without files instead");
            Err(Error::new(ErrorCode::RollbackRefused, message))
        }
    };
    entries.map(change).collect()
}
