//! Contract cases for a user's own methods: what they must do when processes race or die.

use std::time::Duration;

use snaffle_core::SessionInfo;
use tokio::time::sleep;

use super::{Case, Outcome, Trial, case, ensure, same};
use crate::HostBackend;

const LONG: Duration = Duration::from_secs(60);

pub(super) fn cases<'a>(trial: &'a Trial<'a>, backend: &'a dyn HostBackend) -> Vec<Case<'a>> {
    vec![
        case("a lease runs out", expiry(trial, backend)),
        case("only its owner can renew or end a lease", ownership(trial, backend)),
        case("of two appends at once, one wins whole", race(trial, backend)),
        case("a deleted session stays deleted, and leaves no lease", stays_deleted(trial, backend)),
        case("`list` honours its offset and limit", window(trial, backend)),
    ]
}

async fn expiry(trial: &Trial<'_>, backend: &dyn HostBackend) -> Outcome {
    let id = trial.create(trial.row()).await?.id;
    ensure(backend.lease(&id, "dead", Duration::from_millis(50)).await?, "a free lease was refused")?;
    for _ in 0..60 {
        sleep(Duration::from_millis(50)).await;
        if backend.lease(&id, "next", LONG).await? {
            return ensure(!backend.lease(&id, "dead", LONG).await?, "a lease was given back to its old owner");
        }
    }
    ensure(false, "a lease of 0.05 s was still held after 3 s, so a dead process would keep its session")
}

async fn ownership(trial: &Trial<'_>, backend: &dyn HostBackend) -> Outcome {
    let id = trial.create(trial.row()).await?.id;
    ensure(backend.lease(&id, "owner", Duration::from_millis(200)).await?, "a free lease was refused")?;
    ensure(backend.lease(&id, "owner", LONG).await?, "the owner could not renew its lease")?;
    sleep(Duration::from_millis(300)).await;
    ensure(!backend.lease(&id, "other", LONG).await?, "a lease that had been renewed went to another owner")?;
    backend.lease(&id, "other", Duration::ZERO).await?;
    ensure(!backend.lease(&id, "third", LONG).await?, "a lease was ended by someone who did not own it")?;
    backend.lease(&id, "owner", Duration::ZERO).await?;
    ensure(backend.lease(&id, "third", LONG).await?, "a lease was still held after its owner ended it")
}

async fn race(trial: &Trial<'_>, backend: &dyn HostBackend) -> Outcome {
    let id = trial.create(trial.row()).await?.id;
    // The spacing and the order of keys show up a store that parses entries and writes them out again.
    let batch = |writer: &str| (0..5).map(|n| format!(r#"{{"writer":  "{writer}","n":{n}}}"#)).collect::<Vec<_>>();
    let mut wanted = Vec::new();
    for after in (0..50).step_by(5) {
        let (one, other) = tokio::join!(backend.append(&id, after, batch("a")), backend.append(&id, after, batch("b")));
        let (one, other) = (one?, other?);
        ensure(one != other, "of two appends at the same place, exactly one must succeed: count and add in one step")?;
        wanted.extend(batch(if one { "a" } else { "b" }));
    }
    same("the entries", backend.read(&id, 0).await?, wanted)
}

async fn stays_deleted(trial: &Trial<'_>, backend: &dyn HostBackend) -> Outcome {
    let row = trial.create(trial.row()).await?;
    backend.lease(&row.id, "old", LONG).await?;
    backend.delete(&row.id).await?;
    ensure(!backend.append(&row.id, 0, vec!["{}".into()]).await?, "`append` added to a session that does not exist")?;
    // Failing and doing nothing are both right.
    backend.update(row.clone()).await.ok();
    same("the row after `delete` and `update`", backend.get(&row.id).await?, None)?;
    trial.create(row.clone()).await?;
    ensure(backend.lease(&row.id, "new", LONG).await?, "a lease outlived its session")
}

async fn window(trial: &Trial<'_>, backend: &dyn HostBackend) -> Outcome {
    // A time in the year 2100 puts them above any other session.
    let mut ids = Vec::new();
    for number in 0..4 {
        ids.insert(0, trial.create(SessionInfo { updated_at: 4_102_444_800_000 + number, ..trial.row() }).await?.id);
    }
    let found: Vec<_> = backend.list(1, 2).await?.into_iter().map(|info| info.id).collect();
    same("two rows from offset 1", &found[..], &ids[1..3])
}
