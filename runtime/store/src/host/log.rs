//! One session in a user's store. A lease keeps writers apart, and a counted append stops one whose lease ran out.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use snaffle_core::{Entry, Error, Result, SessionLog, new_id};
use tokio::{
    sync::{Mutex, oneshot},
    task::JoinHandle,
    time::{Instant, timeout},
};

use super::Host;
use crate::{catalog, parts};

pub(super) struct HostLog {
    host: Arc<Host>,
    id: String,
    writer: Mutex<Option<Writer>>,
}

struct Writer {
    lease: Arc<Lease>,
    /// Dropping this ends the keeper, which gives the lease up.
    stop: oneshot::Sender<()>,
    keeper: JoinHandle<()>,
    /// Whether the row has been brought up to date since the lock was taken.
    touched: bool,
    titled: bool,
}

struct Lease {
    host: Arc<Host>,
    id: String,
    owner: String,
    /// When it runs out, by our clock.
    until: parking_lot::Mutex<Instant>,
    /// Whether there are appends that `updated_at` does not show yet.
    behind: AtomicBool,
}

impl Lease {
    async fn renew(&self) -> Result<bool> {
        let (asked, ttl) = (Instant::now(), self.host.timing.lease);
        let held = self.host.ask("lease", self.host.backend.lease(&self.id, &self.owner, ttl)).await?;
        *self.until.lock() = if held { asked + ttl } else { asked };
        Ok(held)
    }

    /// Asks the store only if renewals have been missed or refused.
    async fn is_held(&self) -> Result<bool> {
        let until = *self.until.lock();
        Ok(Instant::now() < until || self.renew().await?)
    }

    /// Moves `updated_at`, and gives an untitled session `title`. The entries are safe, so failing is no error.
    async fn touch(&self, title: Option<String>) -> bool {
        let changed = self.host.change(&self.id, |info| info.title = info.title.take().or(title)).await;
        changed.inspect_err(|error| tracing::warn!("cannot update session {}: {error}", self.id)).is_ok()
    }

    /// Renews until told to stop. Giving up is done here too, so that no renewal can arrive after it.
    async fn keep(self: Arc<Self>, mut stop: oneshot::Receiver<()>) {
        loop {
            let stopped = timeout(self.host.timing.lease / 3, &mut stop).await.is_ok();
            if !stopped && let Err(error) = self.renew().await {
                tracing::warn!("cannot renew the lease on session {}: {error}", self.id);
            }
            if self.behind.swap(false, Ordering::Relaxed) {
                self.touch(None).await;
            }
            if stopped {
                break;
            }
        }
        if let Err(error) = self.host.ask("lease", self.host.backend.lease(&self.id, &self.owner, Duration::ZERO)).await
        {
            tracing::warn!("cannot give up the lease on session {}: {error}", self.id);
        }
    }
}

impl HostLog {
    pub fn new(host: Arc<Host>, id: &str) -> Self {
        Self { host, id: id.to_owned(), writer: Mutex::default() }
    }

    /// The error for a refused append, unless the session is gone.
    async fn refusal(&self, error: Error) -> Error {
        self.host.require(&self.id).await.err().unwrap_or(error)
    }
}

#[async_trait]
impl SessionLog for HostLog {
    async fn read(&self, after: u64) -> Result<Vec<Entry>> {
        let texts = self.host.ask("read", self.host.backend.read(&self.id, after)).await?;
        if texts.is_empty() {
            self.host.require(&self.id).await?;
        }
        texts
            .iter()
            .zip(1..)
            .map(|(text, number)| parts::decode(&self.id, text, after.saturating_add(number)))
            .collect()
    }

    async fn lock(&self) -> Result<()> {
        let mut writer = self.writer.lock().await;
        if let Some(writer) = &*writer {
            return if writer.lease.is_held().await? { Ok(()) } else { Err(catalog::busy(&self.id)) };
        }
        let titled = self.host.require(&self.id).await?.title.is_some();
        let lease = Arc::new(Lease {
            host: self.host.clone(),
            id: self.id.clone(),
            owner: new_id(),
            until: Instant::now().into(),
            behind: false.into(),
        });
        if !lease.renew().await? {
            return Err(catalog::busy(&self.id));
        }
        let (stop, stopped) = oneshot::channel();
        let keeper = tokio::spawn(lease.clone().keep(stopped));
        *writer = Some(Writer { lease, stop, keeper, touched: false, titled });
        Ok(())
    }

    async fn unlock(&self) {
        let mut writer = self.writer.lock().await;
        if let Some(Writer { stop, keeper, .. }) = writer.take() {
            drop(stop);
            keeper.await.ok();
        }
    }

    async fn append(&self, entries: &[Entry], _sync: bool) -> Result<()> {
        let mut writer = self.writer.lock().await;
        let writer = match &mut *writer {
            Some(writer) if writer.lease.is_held().await? => writer,
            _ => return Err(self.refusal(catalog::not_locked(&self.id)).await),
        };
        // A backend makes every append durable, so there is nothing left to sync.
        let Some(first) = entries.first() else { return Ok(()) };
        let after = first.seq.saturating_sub(1);
        catalog::check_follows(&self.id, after, entries)?;
        let texts = entries.iter().map(parts::encode);
        if !self.host.ask("append", self.host.backend.append(&self.id, after, texts.collect::<Result<_>>()?)).await? {
            return Err(self.refusal(catalog::overtaken(&self.id)).await);
        }

        let title = if writer.titled { None } else { entries.iter().find_map(catalog::title_of) };
        if writer.touched && title.is_none() {
            writer.lease.behind.store(true, Ordering::Relaxed);
        } else {
            let has_title = title.is_some();
            writer.touched = writer.lease.touch(title).await;
            writer.titled |= has_title && writer.touched;
        }
        Ok(())
    }
}
