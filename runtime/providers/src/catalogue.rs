//! What is known of each model, and what a request cost.
//!
//! The table is text with one model a line. A look-up searches the bytes and parses only the line that it finds.

use memchr::memmem;
use snaffle_core::{ModelInfo, Options, Price, Usage};

const TABLE: &str = include_str!("catalogue.tsv");

/// The entries of the `models` option.
pub(crate) fn user_entries(options: &Options) -> impl DoubleEndedIterator<Item = &ModelInfo> {
    options.models.iter().flatten()
}

/// The entry for exactly this provider and id: the built-in one, with what the user's entries say on top.
pub(crate) fn lookup(provider: &str, id: &str, options: &Options) -> Option<ModelInfo> {
    let own = user_entries(options).filter(|entry| entry.provider == provider && entry.id == id);
    own.fold(built_in(provider, id), |lower, entry| Some(overlay(entry.clone(), lower.unwrap_or_default())))
}

/// Like [`lookup`], but an unknown model has an entry too, with nothing known.
pub(crate) fn describe(provider: &str, id: &str, options: &Options) -> ModelInfo {
    lookup(provider, id, options).unwrap_or_else(|| ModelInfo {
        id: id.to_owned(),
        provider: provider.to_owned(),
        ..ModelInfo::default()
    })
}

/// The first provider in the table that has this id.
pub(crate) fn provider_of(id: &str) -> Option<&'static str> {
    let at = memmem::find(TABLE.as_bytes(), format!("\t{id}\t").as_bytes())?;
    TABLE[..at].rsplit('\n').next().filter(|provider| !provider.contains('\t') && !provider.starts_with('#'))
}

/// Every entry.
pub(crate) fn list(options: &Options) -> Vec<ModelInfo> {
    let mut models: Vec<ModelInfo> = TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(parse).collect();
    for entry in user_entries(options) {
        match models.iter_mut().find(|model| model.provider == entry.provider && model.id == entry.id) {
            Some(model) => *model = overlay(entry.clone(), std::mem::take(model)),
            None => models.push(entry.clone()),
        }
    }
    models
}

/// The cost in dollars. `hour_writes` of the cache writes were for an hour, at twice the price of input.
pub(crate) fn cost(model: &ModelInfo, usage: &Usage, hour_writes: u64) -> Option<f64> {
    let prompt = usage.input_tokens.saturating_add(usage.cache_read_tokens).saturating_add(usage.cache_write_tokens);
    if prompt == 0 && usage.output_tokens == 0 {
        return None; // The server reported nothing, which is not the same as free.
    }
    let is_long = model.long_above.is_some_and(|above| prompt > above);
    let price = model.long_price.as_ref().filter(|_| is_long).or(model.price.as_ref())?;
    let hour_writes = hour_writes.min(usage.cache_write_tokens);
    let items = [
        (usage.input_tokens, price.input),
        (usage.output_tokens, price.output),
        (usage.cache_read_tokens, price.cache_read.unwrap_or(price.input)),
        (usage.cache_write_tokens - hour_writes, price.cache_write.unwrap_or(price.input)),
        (hour_writes, 2.0 * price.input),
    ];
    Some(items.iter().map(|(tokens, rate)| *tokens as f64 * rate).sum::<f64>() / 1e6)
}

fn built_in(provider: &str, id: &str) -> Option<ModelInfo> {
    if provider == "codex" {
        // A ChatGPT plan has OpenAI's models, and no price per token.
        let model = built_in("openai", id)?;
        return Some(ModelInfo { provider: provider.into(), price: None, long_price: None, long_above: None, ..model });
    }
    let at = memmem::find(TABLE.as_bytes(), format!("\n{provider}\t{id}\t").as_bytes())?;
    TABLE[at + 1..].lines().next().and_then(parse)
}

fn overlay(upper: ModelInfo, mut lower: ModelInfo) -> ModelInfo {
    lower.capabilities.extend(upper.capabilities);
    if upper.price.is_some() {
        (lower.long_price, lower.long_above) = (None, None); // The user's price is the whole truth.
    }
    ModelInfo {
        context_window: upper.context_window.or(lower.context_window),
        max_output_tokens: upper.max_output_tokens.or(lower.max_output_tokens),
        price: upper.price.or(lower.price),
        long_price: upper.long_price.or(lower.long_price),
        long_above: upper.long_above.or(lower.long_above),
        capabilities: lower.capabilities,
        ..upper
    }
}

fn parse(line: &str) -> Option<ModelInfo> {
    let mut columns = line.split('\t');
    Some(ModelInfo {
        provider: columns.next()?.to_owned(),
        id: columns.next()?.to_owned(),
        context_window: columns.next()?.parse().ok(),
        max_output_tokens: columns.next()?.parse().ok(),
        price: parse_price(columns.next()?),
        long_above: columns.next()?.parse().ok(),
        long_price: parse_price(columns.next()?),
        capabilities: (columns.next()?.split_whitespace())
            .map(|flag| (flag.trim_start_matches('!').to_owned(), !flag.starts_with('!')))
            .collect(),
    })
}

fn parse_price(column: &str) -> Option<Price> {
    let mut rates = column.split(' ').map(|rate| rate.parse().ok());
    let mut next = || rates.next().flatten();
    Some(Price { input: next()?, output: next()?, cache_read: next(), cache_write: next() })
}
