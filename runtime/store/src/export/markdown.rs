//! The outline as Markdown. Its only HTML is our own `<details>`, which folds on GitHub and in most viewers.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{
    calls::{Call, Part},
    outline::{Item, Outline},
    text::{EXTENSIONS, is_active},
};

pub(super) fn render(outline: &Outline) -> String {
    let (labels, values): (Vec<_>, Vec<_>) =
        outline.totals.iter().map(|(label, value)| (*label, escape(value))).unzip();
    let mut blocks = vec![
        format!("# {}", escape(&outline.title)),
        escape(&format!("{} · session {}", outline.about, outline.id)),
        format!("| {} |\n|{}\n| {} |", labels.join(" | "), "---|".repeat(labels.len()), values.join(" | ")),
    ];
    for item in &outline.items {
        match item {
            Item::Turn(turn) => {
                blocks.push(format!("{} {}", if turn.from_user { "##" } else { "###" }, escape(&turn.speaker)));
                blocks.push(format!("*{}*", escape(&turn.figures)));
                blocks.extend(turn.parts.iter().map(|part| show(part, prose)));
            }
            Item::Note(note) if note.detail.is_empty() => blocks.push(format!("**{}**", escape(&note.text))),
            Item::Note(note) => blocks.push(fold(&note.text, &fence("text", &note.detail))),
            Item::BranchStart(opening) => blocks.push(open_fold(&format!("Abandoned branch: {opening}"))),
            Item::BranchEnd => blocks.push("*End of the abandoned branch.*\n\n</details>".into()),
        }
    }
    blocks.join("\n\n") + "\n"
}

fn show(part: &Part, text: fn(&str) -> String) -> String {
    match part {
        Part::Text(words) => text(words),
        Part::Reasoning(words) => fold("Reasoning", &prose(words)),
        Part::Image(_) => "*Attached: an image*".into(),
        Part::Attachment(name) => format!("*Attached: {}*", escape(name)),
        Part::Call(call) => show_call(call),
    }
}

fn show_call(call: &Call) -> String {
    let input: Vec<_> = call.input.iter().map(|(key, value)| format!("{key}: {value}")).collect();
    let diff: Vec<_> = call.diff.iter().map(|(sign, line)| format!("{sign}{line}")).collect();
    let fenced = [("text", input), ("diff", diff)].into_iter().filter(|(_, lines)| !lines.is_empty());
    let mut blocks: Vec<_> = fenced.map(|(language, lines)| fence(language, &lines.join("\n"))).collect();
    blocks.extend(call.output.iter().map(|part| show(part, |output| fence("text", output))));
    let summary = [&*call.tool, &call.gist, &call.lines_changed(), call.status, &call.reason, &call.took];
    fold(&summary.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" · "), &blocks.join("\n\n"))
}

fn open_fold(summary: &str) -> String {
    let summary = summary.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('[', "&#91;");
    format!("<details><summary>{summary}</summary>")
}

fn fold(summary: &str, body: &str) -> String {
    format!("{}\n\n{body}\n\n</details>", open_fold(summary))
}

/// A code block whose fence is longer than any in the text.
fn fence(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// One line of text, with no Markdown in it.
fn escape(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    for c in line.chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '&' | '#' | '|' | '~' => out.extend(['\\', c]),
            c => out.push(c),
        }
    }
    out
}

/// Someone's Markdown, made unable to act or to reach beyond its own end. What escaping cannot tame is fenced whole.
fn prose(text: &str) -> String {
    let mut tamed = text.trim_end().to_owned();
    // Escaping one thing can uncover another, so the parser has the last word.
    for _ in 0..4 {
        // Viewers with and without tables disagree on where a code span ends.
        let places: Option<Vec<_>> =
            [EXTENSIONS, Options::empty()].iter().map(|it| active_places(&tamed, *it)).collect();
        let Some(mut places) = places.map(|places| places.concat()) else { break };
        if places.is_empty() {
            return tamed;
        }
        places.sort_unstable();
        let escaped = tamed.char_indices().fold(String::new(), |mut out, (at, c)| {
            match c {
                c if places.binary_search(&at).is_err() => out.push(c),
                '<' => out.push_str("&lt;"),
                c => out.extend(['\\', c]),
            }
            out
        });
        tamed = escaped;
    }
    fence("text", text)
}

/// Where the `<` or `[` of everything active is. `None` if an unclosed fence would swallow what follows the text.
fn active_places(text: &str, options: Options) -> Option<Vec<usize>> {
    let probe = format!("{text}\n\n# end");
    let parser = Parser::new_ext(&probe, options);
    let opener = |from: usize| text.get(from..)?.find(['<', '[']).map(|offset| from + offset);
    // A definition would also apply to other messages, where it could complete an image.
    let mut places: Vec<_> =
        parser.reference_definitions().iter().filter_map(|(_, it)| opener(it.span.start)).collect();
    let mut ends_well = false;
    for (event, span) in parser.into_offset_iter() {
        ends_well = matches!(event, Event::End(TagEnd::Heading(_)));
        if matches!(event, Event::Start(Tag::HtmlBlock)) {
            places.extend(probe[span.clone()].match_indices('<').map(|(offset, _)| span.start + offset));
        } else if is_active(&event) && !matches!(event, Event::Html(_)) {
            places.extend(opener(span.start));
        }
    }
    (ends_well || !places.is_empty()).then_some(places)
}
