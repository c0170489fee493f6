//! What the sessions that use one key at one address share: the pause that the service asked for.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, RandomState},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::Instant;

/// A longer pause is not shared. Each session then gets the service's own answer, and can fail or fall back.
const MAX_SHARED_PAUSE: Duration = Duration::from_secs(60);

/// Gates by a salted hash, so that no key is kept here.
#[derive(Default)]
pub(crate) struct Gates {
    salt: RandomState,
    gates: Mutex<HashMap<u64, Arc<Gate>>>,
}

impl Gates {
    pub fn get(&self, identity: impl Hash) -> Arc<Gate> {
        let mut gates = self.gates.lock();
        if gates.len() >= 1024 && gates.len() == gates.capacity() {
            gates.retain(|_, gate| Arc::strong_count(gate) > 1 || gate.closed_until().is_some());
        }
        gates.entry(self.salt.hash_one(identity)).or_default().clone()
    }
}

#[derive(Default)]
pub(crate) struct Gate {
    until: Mutex<Option<Instant>>,
    answered: AtomicBool,
}

impl Gate {
    /// Waits out any pause, including one that is extended meanwhile.
    pub async fn pass(&self) {
        while let Some(until) = self.closed_until() {
            tokio::time::sleep_until(until).await;
        }
    }

    pub fn pause(&self, wait: Duration) {
        if wait <= MAX_SHARED_PAUSE {
            let mut until = self.until.lock();
            *until = (*until).max(Some(Instant::now() + wait));
        }
    }

    /// Notes that the service answered, so that the pool may now hold a connection to it.
    pub fn note_answer(&self) {
        self.answered.store(true, Ordering::Relaxed);
    }

    pub fn may_reuse_connection(&self) -> bool {
        self.answered.load(Ordering::Relaxed)
    }

    fn closed_until(&self) -> Option<Instant> {
        self.until.lock().filter(|until| *until > Instant::now())
    }
}
