//! Following a session from any point of its log, whichever process writes it.

use std::{sync::Arc, time::Duration};

use snaffle_core::{CancellationToken, Event, Result};

use crate::{Feed, Session};

/// How often the log is checked for another process's entries.
const POLL: Duration = Duration::from_millis(100);
/// The most stored events in one batch.
const PAGE: usize = 256;

/// A session's events, in order. A consumer that falls far behind misses only those that are not stored.
pub struct Subscription {
    session: Arc<Session>,
    /// The last `seq` that was handed over.
    seq: u64,
    /// Absent while catching up from the log.
    feed: Option<Arc<Feed>>,
    closed: CancellationToken,
}

impl Session {
    /// Follows the session after that `seq`, or from now. Also gives the last stored `seq`.
    pub async fn subscribe(self: &Arc<Self>, after: Option<u64>) -> Result<(Subscription, u64)> {
        self.refresh().await?;
        let (last, closed) = {
            let state = self.state();
            (state.history.len(), state.closed.clone())
        };
        let seq = after.unwrap_or(last).min(last);
        let mut subscription = Subscription { session: self.clone(), seq, feed: None, closed };
        subscription.attach();
        Ok((subscription, last))
    }
}

impl Subscription {
    /// Waits for the next events; `None` once the session is closed.
    pub async fn next(&mut self) -> Result<Option<Vec<Event>>> {
        loop {
            self.attach();
            let Some(feed) = self.feed.clone() else {
                match self.page() {
                    page if page.is_empty() => continue,
                    page => return Ok(Some(page)),
                }
            };
            tokio::select! {
                biased;
                events = feed.next() => match events {
                    Some(events) => {
                        let own = events.iter().rev().filter(|event| *event.session_id() == self.session.id);
                        self.seq = own.filter_map(|event| *event.seq()).next().unwrap_or(self.seq);
                        return Ok(Some(events));
                    }
                    None => self.feed = None,
                },
                () = self.closed.cancelled() => return Ok(None),
                () = tokio::time::sleep(POLL) => self.session.refresh().await?,
            }
        }
    }

    /// Starts to listen if nothing stored is outstanding, beginning with the text so far of a reply in progress.
    fn attach(&mut self) {
        if self.feed.is_some() {
            return;
        }
        let mut state = self.session.state();
        if self.seq == state.history.len() {
            let feed = Arc::new(Feed::limited());
            let so_far = state.reply_mark.and_then(|mark| state.journal.get(mark..)).unwrap_or_default();
            let unstored = |event: &&Event| event.seq().is_none() && *event.session_id() == self.session.id;
            so_far.iter().filter(unstored).for_each(|event| feed.push(event));
            state.subscribers.push(feed.clone());
            self.feed = Some(feed);
        }
    }

    fn page(&mut self) -> Vec<Event> {
        let (state, mut page) = (self.session.state(), Vec::new());
        while page.len() < PAGE && self.seq < state.history.len() {
            self.seq += 1;
            page.extend(state.history.event(self.seq).map(|event| self.session.stamp(event)));
        }
        page
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if let Some(feed) = &self.feed {
            self.session.state().subscribers.retain(|other| !Arc::ptr_eq(other, feed));
        }
    }
}
