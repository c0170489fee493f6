//! Contract cases for entries and locks.

use std::time::Duration;

use snaffle_core::ErrorCode::SessionBusy;

use super::{Case, Outcome, Trial, case, ensure, prompt, prompts, refused, same};

pub(super) fn cases<'a>(trial: &'a Trial<'a>) -> Vec<Case<'a>> {
    vec![
        case("entries come back in order, from any point", order(trial)),
        case("any text comes back unchanged, however long", text(trial)),
        case("a long log comes back whole", long_log(trial)),
        case("sessions do not share entries or locks", separate(trial)),
        case("there is one writer at a time, and readers need no lock", one_writer(trial)),
        case("dropping a writer frees the session", dropped(trial)),
        case("an append that does not follow the last entry is refused whole", fence(trial)),
    ]
}

async fn order(trial: &Trial<'_>) -> Outcome {
    let (id, log) = trial.locked().await?;
    let reader = trial.catalog.log(&id);
    same("a new session's entries", reader.read(0).await?, Vec::new())?;
    log.append(&prompts(1..=1), true).await?;
    log.append(&prompts(2..=11), false).await?;
    same("the entries so far", reader.read(0).await?, prompts(1..=11))?;
    log.append(&prompts(12..=12), false).await?;
    log.append(&[], true).await?;
    for after in [11, 12, 0, 9, 100] {
        same(&format!("the entries after {after}"), reader.read(after).await?, prompts(after + 1..=12))?;
    }
    log.unlock().await;
    Ok(())
}

async fn text(trial: &Trial<'_>) -> Outcome {
    let (id, log) = trial.locked().await?;
    let entries = [
        prompt(1, "plain"),
        prompt(2, "nul \0, lines \n\r\n\u{2028}, quotes '\"`\\, %s ? $1 --, é中🐎"),
        prompt(3, &"0123456789abcdeé".repeat(64 * 1024)),
    ];
    log.append(&entries, true).await?;
    log.unlock().await;
    same("the entries", trial.catalog.log(&id).read(0).await?, entries.to_vec())
}

async fn long_log(trial: &Trial<'_>) -> Outcome {
    let (id, log) = trial.locked().await?;
    log.append(&prompts(1..=1100), true).await?;
    log.unlock().await;
    let found = trial.catalog.log(&id).read(0).await?;
    same("the number of entries", found.len(), 1100)?;
    same("the entries", found, prompts(1..=1100))
}

async fn separate(trial: &Trial<'_>) -> Outcome {
    let ((_, one), (_, other)) = (trial.locked().await?, trial.locked().await?);
    let (ones, others) = ([prompt(1, "one")], [prompt(1, "other")]);
    let appended = tokio::join!(one.append(&ones, true), other.append(&others, true));
    appended.0.and(appended.1)?;
    tokio::join!(one.unlock(), other.unlock());
    same("one session's entries", one.read(0).await?, ones.to_vec())?;
    same("the other's entries", other.read(0).await?, others.to_vec())
}

async fn one_writer(trial: &Trial<'_>) -> Outcome {
    let (id, first) = trial.locked().await?;
    let second = trial.catalog.log(&id);
    first.lock().await?;
    first.append(&prompts(1..=1), true).await?;
    refused("a second lock", second.lock().await, SessionBusy)?;
    refused("an append without the lock", second.append(&prompts(2..=2), true).await, SessionBusy)?;
    second.unlock().await;
    refused("a lock after someone else's unlock", second.lock().await, SessionBusy)?;
    same("what a reader sees", second.read(0).await?, prompts(1..=1))?;

    first.unlock().await;
    refused("an append after unlocking", first.append(&prompts(2..=2), true).await, SessionBusy)?;
    second.lock().await?;
    second.append(&prompts(2..=2), true).await?;
    second.unlock().await;

    let (one, other) = tokio::join!(first.lock(), second.lock());
    tokio::join!(first.unlock(), second.unlock());
    ensure(one.is_ok() != other.is_ok(), "of two locks at once, exactly one must succeed")
}

async fn dropped(trial: &Trial<'_>) -> Outcome {
    let (id, log) = trial.locked().await?;
    drop(log);
    // A remote store hears of it a moment later.
    let next = trial.catalog.log(&id);
    for _ in 0..100 {
        if next.lock().await.is_ok() {
            break;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    next.lock().await?;
    next.unlock().await;
    Ok(())
}

async fn fence(trial: &Trial<'_>) -> Outcome {
    let (id, stale) = trial.locked().await?;
    stale.append(&prompts(1..=1), true).await?;
    stale.unlock().await;
    let other = trial.catalog.log(&id);
    other.lock().await?;
    other.append(&prompts(2..=2), true).await?;
    other.unlock().await;

    stale.lock().await?;
    let late = [prompt(2, "stale"), prompt(3, "stale")];
    refused("an append over a stored entry", stale.append(&late, true).await, SessionBusy)?;
    refused("an append that leaves a gap", stale.append(&prompts(4..=4), true).await, SessionBusy)?;
    same("the entries after refused appends", stale.read(0).await?, prompts(1..=2))?;
    stale.append(&prompts(3..=3), true).await?;
    stale.unlock().await;
    Ok(())
}
