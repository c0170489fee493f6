//! Entries, sessions and a user's store for the other tests.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use snaffle_core::{Entry, Error, PromptEntry, Result, SessionCatalog, SessionInfo, SessionLog, now_ms, text_block};
use snaffle_store::HostBackend;
use tokio::time::Instant;

pub fn row(id: &str) -> SessionInfo {
    SessionInfo { id: id.into(), created_at: now_ms(), updated_at: now_ms(), ..Default::default() }
}

pub fn prompt(seq: u64, text: &str) -> Entry {
    let prompt = PromptEntry { message_id: format!("m{seq}"), content: vec![text_block(text)], ..Default::default() };
    Entry { seq, parent: seq - 1, time: seq, body: prompt.into() }
}

pub fn prompts(seqs: impl Iterator<Item = u64>) -> Vec<Entry> {
    seqs.map(|seq| prompt(seq, &format!("prompt é {seq}"))).collect()
}

pub async fn writer(store: &dyn SessionCatalog, id: &str) -> Arc<dyn SessionLog> {
    store.create(row(id)).await.unwrap();
    let log = store.log(id);
    log.lock().await.unwrap();
    log
}

/// A mistake that the author of a store could make.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bug {
    CreateOverwrites,
    DropsMetadata,
    UpdateDoesNothing,
    UpdateInserts,
    ListsOldestFirst,
    ListIgnoresOffset,
    ListLeavesTiesUnordered,
    DeleteKeepsEntries,
    DeleteKeepsLease,
    DeleteByPrefix,
    AppendDoesNotCount,
    AppendCountsThenAdds,
    AppendNeedsNoSession,
    CutsLongEntries,
    RewritesJson,
    ReadIgnoresAfter,
    ReadsOnePage,
    ReadsInTextOrder,
    LeaseAlwaysGranted,
    LeaseNeverExpires,
    LeaseNotExtended,
    AnyoneEndsLease,
    Raises,
    Hangs,
}

#[derive(Default)]
pub struct Tables {
    pub rows: BTreeMap<String, SessionInfo>,
    pub entries: BTreeMap<String, Vec<String>>,
    pub leases: BTreeMap<String, (String, Instant)>,
    pub calls: Vec<&'static str>,
    pub bug: Option<Bug>,
}

/// A user's store, right unless it is given a bug.
#[derive(Default)]
pub struct Backend(pub Mutex<Tables>);

impl Backend {
    fn has(&self, bug: Bug) -> bool {
        self.0.lock().bug == Some(bug)
    }

    async fn call<T>(&self, name: &'static str, work: impl FnOnce(&mut Tables, Option<Bug>) -> T) -> Result<T> {
        tokio::task::yield_now().await;
        if self.has(Bug::Hangs) {
            std::future::pending::<()>().await;
        }
        if self.has(Bug::Raises) {
            return Err(Error::invalid("no such table"));
        }
        let mut tables = self.0.lock();
        tables.calls.push(name);
        let bug = tables.bug;
        Ok(work(&mut tables, bug))
    }
}

#[async_trait]
impl HostBackend for Backend {
    async fn create(&self, mut info: SessionInfo) -> Result<bool> {
        self.call("create", |tables, bug| {
            if bug == Some(Bug::DropsMetadata) {
                info.metadata.clear();
            }
            let free = !tables.rows.contains_key(&info.id);
            if free || bug == Some(Bug::CreateOverwrites) {
                tables.rows.insert(info.id.clone(), info);
            }
            free
        })
        .await
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        self.call("get", |tables, _| tables.rows.get(id).cloned()).await
    }

    async fn update(&self, info: SessionInfo) -> Result<()> {
        self.call("update", |tables, bug| {
            let exists = tables.rows.contains_key(&info.id) || bug == Some(Bug::UpdateInserts);
            if exists && bug != Some(Bug::UpdateDoesNothing) {
                tables.rows.insert(info.id.clone(), info);
            }
        })
        .await
    }

    async fn list(&self, offset: u64, limit: u64) -> Result<Vec<SessionInfo>> {
        self.call("list", |tables, bug| {
            let mut rows: Vec<_> = tables.rows.values().cloned().collect();
            if bug != Some(Bug::ListLeavesTiesUnordered) {
                rows.reverse();
            }
            rows.sort_by_key(|row| std::cmp::Reverse(row.updated_at));
            if bug == Some(Bug::ListsOldestFirst) {
                rows.reverse();
            }
            let offset = if bug == Some(Bug::ListIgnoresOffset) { 0 } else { offset };
            rows.into_iter().skip(offset as usize).take(limit as usize).collect()
        })
        .await
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.call("delete", |tables, bug| {
            tables.rows.remove(id);
            match bug {
                Some(Bug::DeleteKeepsEntries) => {}
                Some(Bug::DeleteByPrefix) => tables.entries.retain(|key, _| !key.starts_with(id)),
                _ => drop(tables.entries.remove(id)),
            }
            if bug != Some(Bug::DeleteKeepsLease) {
                tables.leases.remove(id);
            }
        })
        .await
    }

    async fn append(&self, id: &str, after: u64, entries: Vec<String>) -> Result<bool> {
        let count = |tables: &Tables| tables.entries.get(id).map_or(0, Vec::len) as u64;
        let early = count(&self.0.lock());
        self.call("append", |tables, bug| {
            let held = match bug {
                Some(Bug::AppendDoesNotCount) => after,
                Some(Bug::AppendCountsThenAdds) => early,
                _ => count(tables),
            };
            if held != after || !(tables.rows.contains_key(id) || bug == Some(Bug::AppendNeedsNoSession)) {
                return false;
            }
            tables.entries.entry(id.into()).or_default().extend(entries.into_iter().map(|text| match bug {
                Some(Bug::CutsLongEntries) => text.chars().take(65_535).collect(),
                Some(Bug::RewritesJson) => serde_json::from_str::<serde_json::Value>(&text).unwrap().to_string(),
                _ => text,
            }));
            true
        })
        .await
    }

    async fn read(&self, id: &str, after: u64) -> Result<Vec<String>> {
        self.call("read", |tables, bug| {
            let mut entries = tables.entries.get(id).cloned().unwrap_or_default();
            match bug {
                Some(Bug::ReadIgnoresAfter) => return entries,
                Some(Bug::ReadsOnePage) => entries.truncate(1000),
                Some(Bug::ReadsInTextOrder) => entries.sort(),
                _ => {}
            }
            entries.into_iter().skip(after as usize).collect()
        })
        .await
    }

    async fn lease(&self, id: &str, owner: &str, ttl: Duration) -> Result<bool> {
        self.call("lease", |tables, bug| {
            let now = Instant::now();
            let live = tables.leases.get(id).filter(|(_, until)| *until > now || bug == Some(Bug::LeaseNeverExpires));
            let careless = bug == Some(Bug::LeaseAlwaysGranted) || (bug == Some(Bug::AnyoneEndsLease) && ttl.is_zero());
            if live.is_some_and(|(holder, _)| holder != owner) && !careless {
                return false;
            }
            if ttl.is_zero() {
                tables.leases.remove(id);
            } else if live.is_none() || bug != Some(Bug::LeaseNotExtended) {
                tables.leases.insert(id.into(), (owner.into(), now + ttl));
            }
            true
        })
        .await
    }
}
