//! Contract cases for catalogue rows and listings.

use serde_json::json;
use snaffle_core::{ErrorCode::SessionNotFound, Metadata, SessionInfo, SessionQuery, new_id};

use super::{Case, Failure, Outcome, Trial, case, ensure, prompt, prompts, refused, same, tick};

pub(super) fn cases<'a>(trial: &'a Trial<'a>) -> Vec<Case<'a>> {
    vec![
        case("a row comes back as it was created", round_trip(trial)),
        case("a taken id is refused, and its session is left alone", taken_id(trial)),
        case("a session that does not exist is not found", missing(trial)),
        case("an update changes only what it names", update(trial)),
        case("an untitled session takes its title from its first prompt", title(trial)),
        case("the list puts the latest change first", order(trial)),
        case("the list filters by workspace and metadata, and leaves subagents out", filters(trial)),
        case("pages give each session once, even while sessions are deleted", pages(trial)),
        case("delete removes the row and the entries, and nothing else", delete(trial)),
    ]
}

fn metadata(key: &str, value: serde_json::Value) -> Metadata {
    Metadata::from_iter([(key.to_owned(), value)])
}

/// A workspace that no other session has.
fn workspace() -> Option<String> {
    Some(format!("/store-check/{}", new_id()))
}

async fn listed(trial: &Trial<'_>, query: SessionQuery) -> Outcome<Vec<String>> {
    Ok(trial.catalog.list(&query).await?.sessions.into_iter().map(|info| info.id).collect())
}

async fn round_trip(trial: &Trial<'_>) -> Outcome {
    let full = SessionInfo {
        title: Some("it's \"quoted\" 🐎".into()),
        cwd: workspace(),
        metadata: metadata("nested", json!({"list": [1, true, "é"], "empty": {}})),
        parent_id: Some("store-check-parent".into()),
        ..trial.row()
    };
    for row in [full, trial.row()] {
        let path = trial.create(row.clone()).await?.path;
        let found = trial.get(&row.id).await?;
        ensure(found.updated_at.abs_diff(row.updated_at) < 2000, "`updated_at` was not kept")?;
        same("the row", &found, &SessionInfo { path, updated_at: found.updated_at, ..row })?;
    }
    Ok(())
}

async fn taken_id(trial: &Trial<'_>) -> Outcome {
    let (id, log) = trial.locked().await?;
    log.append(&prompts(1..=2), true).await?;
    log.unlock().await;
    let again = SessionInfo { id: id.clone(), cwd: workspace(), ..trial.row() };
    ensure(trial.catalog.create(again).await?.is_none(), "`create` accepted an id that was taken")?;
    same("the workspace after a second `create`", trial.get(&id).await?.cwd, None)?;
    same("the entries after a second `create`", log.read(0).await?, prompts(1..=2))?;

    let row = trial.row();
    let (one, other) = tokio::join!(trial.catalog.create(row.clone()), trial.catalog.create(row));
    ensure(one?.is_some() != other?.is_some(), "of two `create` calls at once, exactly one must succeed")
}

async fn missing(trial: &Trial<'_>) -> Outcome {
    let id = trial.row().id;
    let log = trial.catalog.log(&id);
    same("`get`", trial.catalog.get(&id).await?, None)?;
    refused("reading", log.read(0).await, SessionNotFound)?;
    refused("locking", log.lock().await, SessionNotFound)?;
    refused("appending", log.append(&prompts(1..=1), true).await, SessionNotFound)?;
    refused("updating", trial.catalog.update(&id, Some("title".into()), None).await, SessionNotFound)?;
    Ok(trial.catalog.delete(&id).await?)
}

async fn update(trial: &Trial<'_>) -> Outcome {
    let row = trial.create(SessionInfo { cwd: workspace(), metadata: metadata("a", json!(1)), ..trial.row() }).await?;
    let log = trial.catalog.log(&row.id);
    log.lock().await?;
    log.append(&prompts(1..=1), true).await?;

    let named = trial.catalog.update(&row.id, Some("named".into()), None).await?;
    same("the metadata after setting the title", &named.metadata, &row.metadata)?;
    trial.catalog.update(&row.id, None, Some(metadata("b", json!(2)))).await?;
    log.append(&prompts(2..=2), true).await?;
    log.unlock().await;

    let found = trial.get(&row.id).await?;
    let (title, metadata) = (Some("named".into()), metadata("b", json!(2)));
    same("the row", &found, &SessionInfo { title, metadata, updated_at: found.updated_at, ..row })?;
    same("the entries after an update", log.read(0).await?, prompts(1..=2))
}

async fn title(trial: &Trial<'_>) -> Outcome {
    let (id, log) = trial.locked().await?;
    same("the title before any prompt", trial.get(&id).await?.title, None)?;
    log.append(&[prompt(1, "  Why does\nit fail?")], true).await?;
    log.append(&[prompt(2, "And now?")], true).await?;
    log.unlock().await;
    same("the title", trial.get(&id).await?.title.as_deref(), Some("Why does it fail?"))
}

async fn order(trial: &Trial<'_>) -> Outcome {
    let cwd = workspace();
    let mut ids = Vec::new();
    for _ in 0..3 {
        ids.push(trial.create(SessionInfo { cwd: cwd.clone(), ..trial.row() }).await?.id);
        tick().await;
    }
    let query = SessionQuery { cwd, ..Default::default() };
    let wanted = |order: [usize; 3]| order.map(|index| ids[index].clone()).to_vec();
    same("the order of new sessions", listed(trial, query.clone()).await?, wanted([2, 1, 0]))?;

    let (log, before) = (trial.catalog.log(&ids[0]), trial.get(&ids[0]).await?.updated_at);
    log.lock().await?;
    log.append(&prompts(1..=1), true).await?;
    log.unlock().await;
    ensure(trial.get(&ids[0]).await?.updated_at > before, "`updated_at` did not move with an append")?;
    same("the order after an append to the oldest", listed(trial, query).await?, wanted([0, 2, 1]))
}

async fn filters(trial: &Trial<'_>) -> Outcome {
    let (cwd, tenant) = (workspace(), metadata("tenant", json!(new_id())));
    let mut more = tenant.clone();
    more.insert("plan".into(), json!(1));
    let both = trial.create(SessionInfo { cwd: cwd.clone(), metadata: more.clone(), ..trial.row() }).await?;
    tick().await;
    let elsewhere = trial.create(SessionInfo { cwd: workspace(), metadata: tenant.clone(), ..trial.row() }).await?.id;
    let child = SessionInfo { id: trial.row().id, parent_id: Some(both.id.clone()), path: None, ..both.clone() };
    trial.create(child).await?;

    let by = |cwd, metadata| listed(trial, SessionQuery { cwd, metadata, ..Default::default() });
    same("by workspace", by(cwd, Metadata::new()).await?, vec![both.id.clone()])?;
    same("by one key", by(None, tenant).await?, vec![elsewhere.clone(), both.id.clone()])?;
    same("by two keys", by(None, more.clone()).await?, vec![both.id.clone()])?;
    trial.catalog.update(&both.id, None, Some(Metadata::new())).await?;
    trial.catalog.update(&elsewhere, None, Some(more.clone())).await?;
    same("by metadata that was changed", by(None, more).await?, vec![elsewhere])
}

async fn pages(trial: &Trial<'_>) -> Outcome {
    // They share one time, so that the order of ties matters, and they are not made in the order of their ids.
    let first = SessionInfo { cwd: workspace(), ..trial.row() };
    let mut ids = Vec::new();
    for number in [3, 7, 0, 9, 4, 1, 8, 2, 6, 5] {
        let id = trial.row_named(format!("{}{number}", first.id)).id;
        ids.push(trial.create(SessionInfo { id, ..first.clone() }).await?.id);
    }
    ids.sort();
    for deleting in [false, true] {
        let mut query = SessionQuery { cwd: first.cwd.clone(), limit: 3, ..Default::default() };
        let mut seen = Vec::new();
        for size in [3, 3, 3, 1] {
            let page = trial.catalog.list(&query).await?;
            same("a page's size", page.sessions.len(), size)?;
            same("whether there is a next page", page.next_cursor.is_some(), size == 3)?;
            query.cursor = page.next_cursor;
            for info in page.sessions {
                if deleting {
                    trial.catalog.delete(&info.id).await?;
                }
                seen.push(info.id);
            }
        }
        seen.sort();
        same("the sessions on all pages", &seen, &ids)?;
    }
    Ok(())
}

async fn delete(trial: &Trial<'_>) -> Outcome {
    let (id, log) = trial.locked().await?;
    // An id that begins with the other, as a store that matches by prefix would confuse them.
    let neighbour = trial.catalog.log(&trial.create(trial.row_named(format!("{id}-2"))).await?.id);
    neighbour.lock().await?;
    for log in [&log, &neighbour] {
        log.append(&prompts(1..=2), true).await?;
    }
    neighbour.unlock().await;
    trial.catalog.update(&id, Some("old".into()), None).await?;
    let output = trial.catalog.output_dir(&id);
    crate::disk::make_private_dir(&output)
        .map_err(|error| Failure(format!("cannot make the output folder: {error}")))?;

    trial.catalog.delete(&id).await?;
    same("the row after `delete`", trial.catalog.get(&id).await?, None)?;
    ensure(!output.exists(), "the output folder is still there")?;
    refused("appending after `delete`", log.append(&prompts(3..=3), true).await, SessionNotFound)?;
    refused("reading after `delete`", log.read(0).await, SessionNotFound)?;
    log.unlock().await;
    same("another session's entries", neighbour.read(0).await?, prompts(1..=2))?;

    trial.create(SessionInfo { id: id.clone(), ..trial.row() }).await?;
    same("the title of a new session with the old id", trial.get(&id).await?.title, None)?;
    same("the entries of a new session with the old id", log.read(0).await?, Vec::new())
}
