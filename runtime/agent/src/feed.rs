//! A queue of events for one consumer. Pushing never waits, so a slow consumer stalls nobody.

use parking_lot::Mutex;
use snaffle_core::Event;
use tokio::sync::Notify;

/// Past this many waiting events, a feed with a limit gives up.
const MAX_WAITING: usize = 4_096;
/// Past this much waiting live output, more of it is dropped. The call's result is not affected.
const MAX_LIVE_OUTPUT: usize = 1 << 20;

/// Events that wait for one consumer. Deltas that wait side by side are merged.
#[derive(Default)]
pub struct Feed {
    queue: Mutex<Queue>,
    ready: Notify,
    limited: bool,
    observer: Option<Observer>,
}

type Observer = Box<dyn Fn(&Event) + Send + Sync>;

#[derive(Default)]
struct Queue {
    events: Vec<Event>,
    live_output: usize,
    closed: bool,
}

impl Feed {
    /// A feed that closes itself when its consumer falls far behind, for consumers that can catch up from the log.
    pub(crate) fn limited() -> Self {
        Self { limited: true, ..Self::default() }
    }

    /// A feed that queues nothing: `observer` sees each event as it happens. It must be quick, and not call the session.
    pub fn observed_by(observer: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Box::new(observer)), ..Self::default() }
    }

    /// Adds an event, unless the feed is closed.
    pub fn push(&self, event: &Event) {
        if let Some(observer) = &self.observer {
            return observer(event);
        }
        let mut queue = self.queue.lock();
        if let Event::ToolOutput(output) = event {
            queue.live_output += output.text.len();
            if queue.live_output > MAX_LIVE_OUTPUT {
                return;
            }
        }
        queue.closed |= self.limited && queue.events.len() >= MAX_WAITING;
        if !queue.closed {
            push_merged(&mut queue.events, event);
        }
        drop(queue);
        self.ready.notify_one();
    }

    /// Takes what is waiting, if anything is.
    pub fn take(&self) -> Vec<Event> {
        let mut queue = self.queue.lock();
        queue.live_output = 0;
        std::mem::take(&mut queue.events)
    }

    /// Waits for events; `None` once the feed is closed and empty. It can be cancelled without loss.
    pub async fn next(&self) -> Option<Vec<Event>> {
        self.filled().await.then(|| self.take())
    }

    /// Waits until there are events, without taking them. False once the feed is closed and empty.
    pub async fn filled(&self) -> bool {
        loop {
            let closed = self.is_closed();
            if !self.queue.lock().events.is_empty() {
                return true;
            }
            if closed {
                return false;
            }
            self.ready.notified().await;
        }
    }

    /// Takes no more events.
    pub fn close(&self) {
        self.queue.lock().closed = true;
        self.ready.notify_one();
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.queue.lock().closed
    }
}

/// Appends an event, as part of the last one if it only continues that.
pub(crate) fn push_merged(events: &mut Vec<Event>, event: &Event) {
    use Event::{ReasoningDelta, TextDelta, ToolInputDelta, ToolOutput};
    match (events.last_mut().filter(|last| last.session_id() == event.session_id()), event) {
        (Some(TextDelta(a)), TextDelta(b)) if a.block == b.block => a.text.push_str(&b.text),
        (Some(ReasoningDelta(a)), ReasoningDelta(b)) if a.block == b.block => a.text.push_str(&b.text),
        (Some(ToolInputDelta(a)), ToolInputDelta(b)) if a.block == b.block => a.text.push_str(&b.text),
        (Some(ToolOutput(a)), ToolOutput(b)) if a.call_id == b.call_id => a.text.push_str(&b.text),
        _ => events.push(event.clone()),
    }
}
