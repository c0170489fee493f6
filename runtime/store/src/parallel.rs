//! Spreads blocking file work over the cores.

use std::{
    num::NonZero,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

static THREADS: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get).min(8));

/// Maps `items`, keeping their order. Threads take `share` items at a time, so one share starts no thread.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], share: usize, work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    if items.len() <= share {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let drain = || {
        let mut done = Vec::new();
        loop {
            let turn = next.fetch_add(1, Ordering::Relaxed);
            let Some(items) = items.chunks(share).nth(turn) else { return done };
            done.push((turn, items.iter().map(&work).collect::<Vec<U>>()));
        }
    };
    let mut done = thread::scope(|scope| {
        let count = THREADS.min(items.len().div_ceil(share));
        // A thread that cannot be started leaves its share to the others.
        let others: Vec<_> =
            (1..count).filter_map(|_| thread::Builder::new().spawn_scoped(scope, drain).ok()).collect();
        let mut done = drain();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(turn, _)| *turn);
    done.into_iter().flat_map(|(_, results)| results).collect()
}
