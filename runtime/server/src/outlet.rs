//! Delivering a subscription's events no faster than the client takes them.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use parking_lot::Mutex;
use snaffle_agent::{Feed, Subscription};
use snaffle_core::{CancellationToken, Error, Event, EventDeliverParams, Result};
use tokio::sync::Semaphore;

use crate::{Host, Service};

/// An acknowledgement is asked for after this many events.
const EVENTS_PER_ACK: usize = 64;
/// Delivery pauses while this many are outstanding.
const WINDOW: usize = 2;

pub(crate) struct Outlet {
    id: u64,
    host: Arc<dyn Host>,
    /// One permit for each batch that may still ask for an acknowledgement.
    window: Semaphore,
    since_ack: AtomicUsize,
    feed: Arc<Feed>,
    /// Held from taking events to sending them, which keeps them in order.
    flushing: Mutex<()>,
    pub ended: CancellationToken,
}

impl Outlet {
    /// Waits until the client has room. Meanwhile events wait, and merge, in their feed.
    async fn ready(&self) {
        drop(self.window.acquire().await);
        self.host.drained().await;
    }

    fn send(&self, events: Vec<Event>) {
        let ack = self.since_ack.fetch_add(events.len(), Relaxed) + events.len() >= EVENTS_PER_ACK;
        if ack {
            self.since_ack.store(0, Relaxed);
            self.window.forget_permits(1);
        }
        self.host.deliver(EventDeliverParams {
            subscription: self.id,
            events,
            ack: ack.then_some(true),
            ..Default::default()
        });
    }

    /// Sends what is waiting, if the client has room.
    fn flush(&self) {
        let _in_order = self.flushing.lock();
        if self.window.available_permits() > 0 {
            let events = self.feed.take();
            if !events.is_empty() {
                self.send(events);
            }
        }
    }

    /// Ends a watcher whose feed no session holds, once the client has been sent all of it. Says whether it has ended.
    fn end_if_unused(&self) -> bool {
        if Arc::strong_count(&self.feed) == 1 && self.window.available_permits() == WINDOW {
            self.flush();
            self.ended.cancel();
        }
        self.ended.is_cancelled()
    }

    pub fn acknowledge(&self) {
        if self.window.available_permits() < WINDOW {
            self.window.add_permits(1);
        }
    }

    /// Delivers the outlet's feed until that is closed or the client unsubscribes.
    async fn pump(&self) {
        let all = async {
            loop {
                self.ready().await;
                if !self.feed.filled().await {
                    break;
                }
                self.flush();
            }
        };
        self.ended.run_until_cancelled(all).await;
        self.feed.close();
    }
}

impl Service {
    fn outlet(&self, id: u64) -> Result<Arc<Outlet>> {
        let mut outlets = self.outlets.lock();
        if outlets.contains_key(&id) {
            return Err(Error::invalid(format!("the subscription id {id} is in use")));
        }
        let outlet = Arc::new(Outlet {
            id,
            host: self.host.clone(),
            window: Semaphore::new(WINDOW),
            since_ack: AtomicUsize::new(0),
            feed: Arc::default(),
            flushing: Mutex::default(),
            ended: CancellationToken::new(),
        });
        outlets.insert(id, outlet.clone());
        Ok(outlet)
    }

    /// Does `work` while delivering the events that it feeds, all of them before its result.
    pub(crate) async fn streaming<T, Work: Future<Output = Result<T>>>(
        &self,
        subscription: Option<u64>,
        cancel: &CancellationToken,
        work: impl FnOnce(Option<Arc<Feed>>) -> Work,
    ) -> Result<T> {
        let outlet = subscription.map(|id| self.outlet(id)).transpose()?;
        // Boxed, as each block that wraps it would hold it twice.
        let work = Box::pin(work(outlet.as_ref().map(|outlet| outlet.feed.clone())));
        let work = async {
            let result = work.await;
            // A program that exits on the result should have seen the run end.
            self.watchers.lock().iter().for_each(|watcher| watcher.flush());
            result
        };
        let Some(outlet) = outlet else { return work.await };
        let work = async {
            let result = work.await;
            outlet.feed.close();
            result
        };
        // A client that has cancelled may never acknowledge again.
        let (result, _) = tokio::join!(work, cancel.run_until_cancelled(outlet.pump()));
        let rest = outlet.feed.take();
        if !rest.is_empty() && !outlet.ended.is_cancelled() {
            outlet.send(rest);
        }
        self.outlets.lock().remove(&outlet.id);
        result
    }

    /// Delivers a session's events until it is closed or the client unsubscribes.
    pub(crate) fn follow(self: &Arc<Self>, id: u64, mut subscription: Subscription) -> Result<()> {
        let (service, outlet) = (self.clone(), self.outlet(id)?);
        tokio::spawn(async move {
            let all = async {
                loop {
                    outlet.ready().await;
                    match subscription.next().await {
                        Ok(Some(events)) => outlet.send(events),
                        end => break end.err().map(Into::into),
                    }
                }
            };
            if let Some(error) = outlet.ended.run_until_cancelled(all).await {
                outlet.host.deliver(EventDeliverParams {
                    subscription: id,
                    done: Some(true),
                    error,
                    ..Default::default()
                });
            }
            service.outlets.lock().remove(&id);
        });
        Ok(())
    }

    /// Waits until the client's watchers have taken every event so far.
    pub(crate) async fn drain_watchers(&self) {
        let watchers = self.watchers.lock().clone();
        for outlet in watchers {
            let drained = async {
                drop(outlet.window.acquire_many(WINDOW as u32).await);
                {
                    let _in_order = outlet.flushing.lock();
                    outlet.since_ack.store(EVENTS_PER_ACK, Relaxed);
                    outlet.send(outlet.feed.take());
                }
                drop(outlet.window.acquire_many(WINDOW as u32).await);
            };
            outlet.ended.run_until_cancelled(drained).await;
        }
    }

    /// Stops delivering to a client that has gone.
    pub(crate) fn end_subscriptions(&self) {
        self.outlets.lock().values().for_each(|outlet| outlet.ended.cancel());
    }

    /// The feed of an extension's watcher, which lasts until the client unsubscribes or nothing can fill it any more.
    pub(crate) fn watcher(&self, id: u64) -> Option<Arc<Feed>> {
        let mut watchers = self.watchers.lock();
        if let Some(known) = watchers.iter().find(|watcher| watcher.id == id && !watcher.ended.is_cancelled()) {
            return Some(known.feed.clone());
        }
        // A client does not say when it drops an agent, so each new watcher ends those that are left over.
        watchers.retain(|watcher| {
            let over = watcher.end_if_unused();
            if over {
                self.outlets.lock().remove(&watcher.id);
            }
            !over
        });
        let outlet = self.outlet(id).ok()?;
        watchers.push(outlet.clone());
        let feed = outlet.feed.clone();
        tokio::spawn(async move { outlet.pump().await });
        Some(feed)
    }
}
