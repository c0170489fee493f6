//! What the session has used and cost, subagents included. It is carried through resume and fork.

use serde_json::{Value, json};
use snaffle_core::{IndexMap, ModelInfo, Usage, add_usage};

use crate::json::Loose;

#[derive(Default)]
pub(crate) struct Ledger {
    /// By the model's name as it was asked for.
    accounts: IndexMap<String, Account>,
    spent: f64,
}

struct Account {
    usage: Usage,
    window: u64,
    max_output: u64,
}

impl Ledger {
    /// From the `modelUsage` of a transcript.
    pub fn restore(model_usage: &Value) -> Self {
        let account = |saved: &Value| {
            let count = |key: &str| saved[key].as_u64().unwrap_or_default();
            let usage = Usage {
                input_tokens: count("inputTokens"),
                output_tokens: count("outputTokens"),
                cache_read_tokens: count("cacheReadInputTokens"),
                cache_write_tokens: count("cacheCreationInputTokens"),
                cost_usd: Some(saved["costUSD"].as_f64().unwrap_or_default()),
            };
            Account { usage, window: count("contextWindow"), max_output: count("maxOutputTokens") }
        };
        Self {
            accounts: model_usage.fields().map(|(name, saved)| (name.clone(), account(saved))).collect(),
            spent: 0.0,
        }
    }

    pub fn add(&mut self, name: &str, info: &ModelInfo, usage: &Usage) {
        let estimate = info.price.as_ref().map_or(0.0, |price| {
            let parts = [
                (usage.input_tokens, price.input),
                (usage.output_tokens, price.output),
                (usage.cache_read_tokens, price.cache_read.unwrap_or(price.input)),
                (usage.cache_write_tokens, price.cache_write.unwrap_or(price.input)),
            ];
            parts.iter().map(|(tokens, price)| *tokens as f64 * price).sum::<f64>() / 1e6
        });
        self.spent += usage.cost_usd.unwrap_or(estimate);
        let empty = Account { usage: Usage { cost_usd: Some(0.0), ..Usage::default() }, window: 0, max_output: 0 };
        let account = self.accounts.entry(name.to_owned()).or_insert(empty);
        add_usage(&mut account.usage, &Usage { cost_usd: usage.cost_usd.or(Some(estimate)), ..usage.clone() });
        account.window = info.context_window.unwrap_or_default();
        account.max_output = info.max_output_tokens.unwrap_or(u64::MAX).min(32_000);
    }

    /// What this process has spent, which is what a budget limits.
    pub fn spent(&self) -> f64 {
        self.spent
    }

    /// Starts a new conversation's count.
    pub fn clear(&mut self) {
        self.accounts.clear();
    }

    pub fn cost(&self) -> f64 {
        self.accounts.values().filter_map(|account| account.usage.cost_usd).fold(0.0, |sum, cost| sum + cost)
    }

    pub fn model_usage(&self) -> Value {
        let entry = |(name, Account { usage, window, max_output }): (&String, &Account)| {
            let figures = json!({
                "inputTokens": usage.input_tokens,
                "outputTokens": usage.output_tokens,
                "cacheReadInputTokens": usage.cache_read_tokens,
                "cacheCreationInputTokens": usage.cache_write_tokens,
                "webSearchRequests": 0,
                "costUSD": usage.cost_usd,
                "contextWindow": window,
                "maxOutputTokens": max_output,
            });
            (name.clone(), figures)
        };
        Value::Object(self.accounts.iter().map(entry).collect())
    }
}

/// Usage as Anthropic's API writes it.
pub(crate) fn usage_json(usage: &Usage) -> Value {
    json!({
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cache_creation_input_tokens": usage.cache_write_tokens,
        "cache_read_input_tokens": usage.cache_read_tokens,
        "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0},
        "service_tier": "standard",
    })
}
