//! The store contract: what the loop relies on, as cases that any store can be put through.

mod backend;
mod entries;
mod rows;

use std::{fmt::Debug, pin::Pin, sync::Arc, time::Duration};

use parking_lot::Mutex;
use snaffle_core::{
    Entry, Error, ErrorCode, PromptEntry, Result, SessionCatalog, SessionInfo, SessionLog, StoreCheck, new_id, now_ms,
    text_block,
};
use tokio::time::{Instant, sleep, timeout};

use crate::HostBackend;

/// How long a case may take, and its cleaning up.
const DEADLINE: Duration = Duration::from_secs(30);

/// Runs every case against `catalog`. It may hold other sessions: only those made here are touched, and then deleted.
pub async fn check(catalog: &dyn SessionCatalog) -> Vec<StoreCheck> {
    let trial = Trial::new(catalog, DEADLINE);
    trial.run(rows::cases(&trial).into_iter().chain(entries::cases(&trial))).await
}

pub(crate) async fn check_host(
    catalog: &dyn SessionCatalog,
    backend: &dyn HostBackend,
    deadline: Duration,
) -> Vec<StoreCheck> {
    let trial = Trial::new(catalog, deadline);
    let cases = [rows::cases(&trial), entries::cases(&trial), backend::cases(&trial, backend)];
    trial.run(cases.into_iter().flatten()).await
}

/// What a store did wrong.
struct Failure(String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

type Outcome<T = ()> = Result<T, Failure>;

/// A case's name, and its steps, which have not begun.
struct Case<'a>(&'static str, Pin<Box<dyn Future<Output = Outcome> + Send + 'a>>);

fn case<'a>(name: &'static str, steps: impl Future<Output = Outcome> + Send + 'a) -> Case<'a> {
    Case(name, Box::pin(steps))
}

/// The store under test, and the sessions that the current case has made in it.
struct Trial<'a> {
    catalog: &'a dyn SessionCatalog,
    deadline: Duration,
    made: Mutex<Vec<String>>,
}

impl<'a> Trial<'a> {
    fn new(catalog: &'a dyn SessionCatalog, deadline: Duration) -> Self {
        Self { catalog, deadline, made: Mutex::default() }
    }

    async fn run(&self, cases: impl Iterator<Item = Case<'_>>) -> Vec<StoreCheck> {
        let (mut checks, mut hangs) = (Vec::new(), 0);
        for Case(name, steps) in cases {
            // A store that never answers would otherwise take the whole deadline for every case.
            let outcome = if hangs >= 2 {
                Err(Failure("not run, as the store has stopped answering".into()))
            } else {
                let began = Instant::now();
                let ran = timeout(self.deadline, steps).await;
                let cleaned = timeout(self.deadline, self.clean_up()).await;
                hangs += u32::from(began.elapsed() >= self.deadline);
                let late = |_| Err(Failure(format!("the store did not answer in {:?}", self.deadline)));
                ran.unwrap_or_else(late).and(cleaned.unwrap_or_else(late))
            };
            checks.push(StoreCheck { name: name.into(), failure: outcome.err().map(|failure| failure.0) });
        }
        checks
    }

    async fn clean_up(&self) -> Outcome {
        let made = std::mem::take(&mut *self.made.lock());
        let mut outcome = Ok(());
        for id in made {
            outcome = outcome.and(self.catalog.delete(&id).await);
        }
        Ok(outcome?)
    }

    /// The row of a session that does not exist yet.
    fn row(&self) -> SessionInfo {
        self.row_named(format!("store-check-{}", new_id()))
    }

    fn row_named(&self, id: String) -> SessionInfo {
        self.made.lock().push(id.clone());
        let now = now_ms();
        SessionInfo { id, created_at: now, updated_at: now, ..Default::default() }
    }

    async fn create(&self, row: SessionInfo) -> Outcome<SessionInfo> {
        self.catalog.create(row).await?.ok_or_else(|| Failure("`create` said that a new id was taken".into()))
    }

    async fn get(&self, id: &str) -> Outcome<SessionInfo> {
        self.catalog.get(id).await?.ok_or_else(|| Failure("`get` did not find a session that was created".into()))
    }

    /// A new session's id, and a handle that holds its lock.
    async fn locked(&self) -> Outcome<(String, Arc<dyn SessionLog>)> {
        let id = self.create(self.row()).await?.id;
        let log = self.catalog.log(&id);
        log.lock().await?;
        Ok((id, log))
    }
}

fn prompt(seq: u64, text: &str) -> Entry {
    let prompt = PromptEntry { message_id: format!("m{seq}"), content: vec![text_block(text)], ..Default::default() };
    Entry { seq, parent: seq - 1, time: 1_700_000_000_000 + seq, body: prompt.into() }
}

fn prompts(seqs: impl Iterator<Item = u64>) -> Vec<Entry> {
    seqs.map(|seq| prompt(seq, &format!("prompt {seq}"))).collect()
}

/// Lets enough time pass for the next change to get a later time.
async fn tick() {
    let start = now_ms();
    while now_ms().abs_diff(start) < 12 {
        sleep(Duration::from_millis(12)).await;
    }
}

fn ensure(holds: bool, otherwise: &str) -> Outcome {
    if holds { Ok(()) } else { Err(Failure(otherwise.into())) }
}

fn same<T: PartialEq + Debug>(what: &str, found: T, wanted: T) -> Outcome {
    let brief = |value: &T| format!("{value:?}").chars().take(400).collect::<String>();
    if found == wanted {
        Ok(())
    } else {
        Err(Failure(format!("{what}: got {}, not {}", brief(&found), brief(&wanted))))
    }
}

fn refused<T>(what: &str, result: Result<T>, code: ErrorCode) -> Outcome {
    match result {
        Err(error) if error.code == code => Ok(()),
        Err(error) => Err(Failure(format!("{what} must fail with {code:?}, but failed with: {error}"))),
        Ok(_) => Err(Failure(format!("{what} must fail with {code:?}, but succeeded"))),
    }
}
