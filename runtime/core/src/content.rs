//! Reading and adding up the wire types.

use crate::{Block, IndexMap, Text, ToolCall, Usage};

/// A block of plain text.
pub fn text_block(text: impl Into<String>) -> Block {
    Block::Text(Text { text: text.into(), opaque: None })
}

/// The text blocks, and the text of tool results, joined.
pub fn text_of(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        match block {
            Block::Text(block) => text.push_str(&block.text),
            Block::ToolResult(result) => text.push_str(&text_of(&result.content)),
            _ => {}
        }
    }
    text
}

/// The tool calls, in order.
pub fn calls_of(blocks: &[Block]) -> impl Iterator<Item = &ToolCall> {
    blocks.iter().filter_map(|block| match block {
        Block::ToolCall(call) => Some(call),
        _ => None,
    })
}

/// Adds `more` to `total`. A sum with any unknown cost has an unknown cost.
pub fn add_usage(total: &mut Usage, more: &Usage) {
    total.input_tokens = total.input_tokens.saturating_add(more.input_tokens);
    total.output_tokens = total.output_tokens.saturating_add(more.output_tokens);
    total.cache_read_tokens = total.cache_read_tokens.saturating_add(more.cache_read_tokens);
    total.cache_write_tokens = total.cache_write_tokens.saturating_add(more.cache_write_tokens);
    total.cost_usd = total.cost_usd.zip(more.cost_usd).map(|(a, b)| a + b);
}

/// Usage by `provider/id`.
#[derive(Debug, Clone, Default)]
pub struct Tally(pub IndexMap<String, Usage>);

impl Tally {
    /// Counts one request, or a sum of them.
    pub fn add(&mut self, model: &str, usage: &Usage) {
        match self.0.get_mut(model) {
            Some(total) => add_usage(total, usage),
            None => drop(self.0.insert(model.to_owned(), usage.clone())),
        }
    }

    /// Counts everything in another tally.
    pub fn extend(&mut self, other: &IndexMap<String, Usage>) {
        other.iter().for_each(|(model, usage)| self.add(model, usage));
    }

    /// The sum over all models.
    pub fn total(&self) -> Usage {
        let mut models = self.0.values();
        let mut total = models.next().cloned().unwrap_or_default();
        models.for_each(|usage| add_usage(&mut total, usage));
        total
    }
}
