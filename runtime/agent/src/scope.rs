//! A session, a configuration and a way to be interrupted: what every step of the loop works with.

use std::sync::Arc;

use snaffle_core::{CancellationToken, Denial, EntryBody, Error, ErrorCode, Result, SpentEntry, Tally};

use crate::{Config, Session};

#[derive(Clone)]
pub(crate) struct Scope {
    pub session: Arc<Session>,
    pub config: Arc<Config>,
    pub cancel: CancellationToken,
}

impl Scope {
    pub async fn append(&self, bodies: Vec<EntryBody>) -> Result<()> {
        self.session.append(bodies, self.config.syncs(false)).await
    }

    /// Does `work` unless the run is interrupted first. Never pass an append.
    pub async fn interruptible<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.cancel.run_until_cancelled(work).await.ok_or_else(Error::cancelled)
    }

    /// Tells a subagent's ancestors what it has used or been denied, so that their logs are always complete.
    pub async fn report(&self, tally: Tally, denials: Vec<Denial>) -> Result<()> {
        let entry = SpentEntry { usage_by_model: tally.0, denials };
        let mut above = self.session.parent.clone();
        while let Some(ancestor) = above {
            ancestor.append(vec![entry.clone().into()], false).await?;
            above = ancestor.parent.clone();
        }
        Ok(())
    }

    /// Fails, and stops the whole tree, once the root's run has spent its budget.
    pub fn check_budget(&self) -> Result<()> {
        let Some(budget) = self.config.options.max_budget_usd else { return Ok(()) };
        let root = self.session.root().state();
        let spent = root.history.run.as_ref().map_or(0.0, |run| run.cost);
        if spent < budget {
            return Ok(());
        }
        root.current.iter().for_each(|(_, cancel)| cancel.cancel());
        let message = format!(
            "the run has cost ${spent:.4}, and max_budget_usd is {budget}. Raise it, or send a new prompt to go on"
        );
        Err(Error::new(ErrorCode::BudgetExceeded, message))
    }
}
