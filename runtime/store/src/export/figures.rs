//! Tokens, cost and time, in words.

use snaffle_core::{Entry, EntryBody, Tally, Usage, calls_of};

pub(super) fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        1000..999_950 => format!("{:.1}k", number as f64 / 1e3),
        _ => format!("{:.2}M", number as f64 / 1e6),
    }
}

pub(super) fn duration(ms: u64) -> String {
    match ms {
        0..1000 => format!("{ms} ms"),
        1000..59_950 => format!("{:.1} s", ms as f64 / 1e3),
        59_950..3_599_500 => format!("{} min {} s", (ms + 500) / 60_000, (ms + 500) / 1000 % 60),
        _ => format!("{} h {} min", ms.saturating_add(500) / 3_600_000, ms.saturating_add(500) / 60_000 % 60),
    }
}

pub(super) fn date(ms: u64) -> String {
    let time = jiff::Timestamp::from_millisecond(ms as i64).unwrap_or_default();
    let time = jiff::tz::Offset::UTC.to_datetime(time);
    format!("{} {:02}:{:02} UTC", time.date(), time.hour(), time.minute())
}

fn cost(usd: f64) -> String {
    match usd {
        1.0.. => format!("${usd:.2}"),
        _ if usd > 0.0 && usd < 0.000_05 => "under $0.0001".into(),
        _ => format!("${usd:.4}"),
    }
}

fn input_tokens(usage: &Usage) -> u64 {
    usage.input_tokens.saturating_add(usage.cache_read_tokens).saturating_add(usage.cache_write_tokens)
}

/// Such as `2.9k in (2.2k cached) · 221 out · $0.0111`. An unknown cost is left out.
pub(super) fn usage(usage: &Usage) -> String {
    let mut text = format!("{} in", count(input_tokens(usage)));
    if usage.cache_read_tokens > 0 {
        text += &format!(" ({} cached)", count(usage.cache_read_tokens));
    }
    text += &format!(" · {} out", count(usage.output_tokens));
    text.extend(usage.cost_usd.map(|usd| format!(" · {}", cost(usd))));
    text
}

/// The session's totals by label. Abandoned branches were paid for, so they count; what a fork copied does not.
pub(super) fn totals(entries: &[Entry]) -> Vec<(&'static str, String)> {
    let own = entries.rsplit(|entry| matches!(entry.body, EntryBody::Forked(_))).next().unwrap_or_default();
    let (mut tally, mut runs, mut calls, mut working, mut began) = (Tally::default(), 0, 0, 0u64, None);
    for entry in own {
        match &entry.body {
            EntryBody::Message(stored) => {
                calls += calls_of(&stored.message.content).count();
                stored.message.usage.iter().for_each(|usage| tally.add("", usage));
            }
            EntryBody::Spent(spent) => tally.extend(&spent.usage_by_model),
            EntryBody::RunStarted(_) => (runs, began) = (runs + 1, Some(entry.time)),
            EntryBody::RunEnded(_) => {
                working = working.saturating_add(began.take().map_or(0, |began| entry.time.saturating_sub(began)));
            }
            _ => {}
        }
    }
    let total = tally.total();
    vec![
        ("Runs", runs.to_string()),
        ("Tool calls", calls.to_string()),
        ("Tokens in", count(input_tokens(&total))),
        ("Tokens out", count(total.output_tokens)),
        ("Cost", total.cost_usd.map_or_else(|| "unknown".into(), cost)),
        ("Working time", duration(working)),
    ]
}
