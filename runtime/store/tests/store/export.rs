//! What an exported session shows, and that nobody's text can act in it.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};
use snaffle_core::{Entry, ExportFormat, SessionInfo};
use snaffle_store::export;

use crate::support::row;

fn sample() -> Vec<Entry> {
    include_str!("../samples/format-1.jsonl").lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn message(seq: u64, parent: u64, role: &str, content: Value) -> Entry {
    let body = json!({"type": "message", "message": {"id": format!("m{seq}"), "role": role, "content": content}});
    serde_json::from_value(json!({"seq": seq, "parent": parent, "time": seq, "body": body})).unwrap()
}

fn said(seq: u64, parent: u64, text: &str) -> Entry {
    message(seq, parent, "assistant", json!([{"type": "text", "text": text}]))
}

fn assert_in_order(document: &str, pieces: &[&str]) {
    let mut rest = document;
    for piece in pieces {
        rest = rest.split_once(piece).unwrap_or_else(|| panic!("no {piece:?} in {rest}")).1;
    }
}

#[test]
fn both_formats_show_totals_steps_branches_denials_and_compactions() {
    for (format, diff) in
        [(ExportFormat::Markdown, "\n-    return int(price"), (ExportFormat::Html, "<del>    return int(price")]
    {
        let pieces = [
            "$0.0624",
            "Why does checkout",
            "2.6k in · 138 out · $0.0193 · 3.4 s",
            "Reasoning",
            "src/checkout.py:41",
            "Abandoned branch",
            "Rounding the float",
            "Run ended: interrupted",
            "</details>",
            "Rolled back",
            "Use Decimal",
            "+2 −1",
            diff,
            "2.7 s",
            "48 passed in 2.61s",
            "denied",
            "a forced push is destructive",
            "183.0k tokens compacted",
            "left to you",
        ];
        let document = export(&row("s"), &sample(), format);
        assert_in_order(&document, &pieces);
        assert_eq!(document.matches("48 passed").count(), 1);
        assert_eq!(document.matches("<details").count(), document.matches("</details>").count());
    }
}

#[test]
fn a_models_formatting_is_kept() {
    let (markdown, html) =
        (export(&row("s"), &sample(), ExportFormat::Md), export(&row("s"), &sample(), ExportFormat::Html));
    assert_in_order(&markdown, &["`to_cents` **truncates**", "[`Decimal`](https://docs.python.org", "```python\n"]);
    assert_in_order(&html, &["<strong>truncates</strong>", "<table>", "<a href=\"https://docs.python.org"]);
    let mixed = export(&row("s"), &[said(1, 0, "**A** Vec<T> and `Vec<T>`")], ExportFormat::Md);
    assert!(mixed.ends_with("**A** Vec&lt;T> and `Vec<T>`\n"), "{mixed}");
}

#[test]
fn an_unknown_cost_is_not_zero_and_a_fork_does_not_pay_for_its_copies() {
    let mut entries = sample();
    let forked = json!({"seq": 32, "parent": 31, "time": 0, "body": {"type": "forked", "session_id": "old"}});
    entries.push(serde_json::from_value(forked).unwrap());
    assert!(export(&row("s"), &entries, ExportFormat::Md).contains("| 0 | 0 | 0 | 0 | unknown | 0 ms |"));
}

#[test]
fn the_active_path_is_the_one_that_ends_last_even_if_it_began_first() {
    let entries = [said(1, 0, "root"), said(2, 1, "kept"), said(3, 1, "left"), said(4, 0, "anew"), said(5, 2, "end")];
    let pieces = ["branch: anew", "</details>", "root", "branch: left", "</details>", "kept", "end"];
    assert_in_order(&export(&row("s"), &entries, ExportFormat::Md), &pieces);
}

#[test]
fn a_very_long_or_very_branched_session_needs_no_deep_stack() {
    let line: Vec<_> = (1..=20_000).map(|seq| said(seq, seq - 1, "x")).collect();
    // Each level's last entry comes after all of the level below, which is thus a branch within a branch.
    let nested = line[..5000].iter().cloned().chain((1..5000).map(|step| said(5000 + step, 5000 - step, "y")));
    assert_eq!(export(&row("s"), &line, ExportFormat::Html).matches("<article").count(), 20_000);
    assert_eq!(export(&row("s"), &nested.collect::<Vec<_>>(), ExportFormat::Html).matches("Abandoned").count(), 4999);
}

const HOSTILE: [&str; 28] = [
    "<evil>",
    "<script>evil()</script>",
    "</details></summary></pre></title></style><evil x='",
    "\" evil=\"1",
    "<!-- evil",
    "[x](javascript:evil)",
    "[x](JaVa&#83;cript:evil)",
    "<javascript:evil>",
    "[x](//evil.invalid)",
    "![x](https://evil.invalid/x.png)",
    "[![x](data:evil)](https://example.com)",
    "![ref]",
    "[ref]: https://evil.invalid/x.png",
    "[ref]: javascript:evil",
    "```",
    "````evil\" x=\"",
    "~~~",
    "`",
    "\\",
    "| a | b |\n|-|-|\n| `x | <evil> ` |",
    "- ",
    "> ",
    "    ",
    "\n",
    "\n\n",
    "\r",
    "\u{1b}]0;evil\u{7}\u{202e}",
    "<div>\n",
];

/// A session with `text` in every place that a user, a model or a tool can fill, and then a last word.
fn session_of(text: &str, other: &str) -> (SessionInfo, Vec<Entry>) {
    let (block, image) =
        (json!({"type": "text", "text": text}), json!({"type": "image", "media_type": text, "data": text}));
    let call = |id, name| {
        let input = json!({text: text, "file_path": text, "old_string": text, "new_string": other});
        json!({"type": "tool_call", "id": id, "name": name, "input": input})
    };
    let result =
        json!({"type": "tool_result", "call_id": "1", "name": text, "content": [block, image], "is_error": true});
    let document = json!({"type": "document", "media_type": text, "data": "", "name": text});
    let reply = json!([{"type": "reasoning", "text": text}, block, {"type": "text", "text": other}, call("1", text), call("2", "edit")]);
    let compaction = json!({"type": "compaction", "trigger": "manual", "summary": text, "tokens_before": 1});
    let entries = vec![
        message(
            1,
            0,
            "user",
            json!([block, document, {"type": "image", "media_type": "image/png", "data": format!("{text}!")}]),
        ),
        message(2, 1, "assistant", reply),
        message(3, 2, "tool", json!([result])),
        said(4, 3, text),
        said(5, 3, other),
        serde_json::from_value(json!({"seq": 6, "parent": 5, "time": u64::MAX, "body": compaction})).unwrap(),
        said(7, 6, "**last word**"),
    ];
    (SessionInfo { title: Some(text.into()), cwd: Some(text.into()), ..row(text) }, entries)
}

fn hostile_sessions() -> impl Iterator<Item = (SessionInfo, Vec<Entry>)> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut mix = move || (0..random.usize(1..7)).map(|_| HOSTILE[random.usize(..HOSTILE.len())]).collect::<String>();
    let pairs = HOSTILE.iter().flat_map(|text| HOSTILE.iter().map(|other| session_of(text, other)));
    pairs.chain((0..600).map(move |_| session_of(&mix(), &mix())))
}

fn assert_only_tags(html: &str, allowed: &str) {
    for tag in html.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0) {
        let name = tag.trim_start_matches('/').split(' ').next().unwrap();
        assert!(allowed.split(' ').any(|known| known == name), "<{tag}> in {html}");
        let pieces: Vec<_> = tag.split('"').collect();
        assert!(pieces.iter().step_by(2).all(|outside| !outside.contains("evil")), "<{tag}>");
        if let Some((_, url)) = tag.split_once("href=\"") {
            assert!(url.starts_with("#entry-") || url.starts_with("https://"), "<{tag}>");
        }
    }
}

#[test]
fn hostile_text_stays_text_in_html() {
    let allowed = "header label input h1 h2 p dl div dt dd main article a span details summary b code mark pre samp ins \
                   del footer body html strong em ul li blockquote table thead tbody tr th td br hr";
    for (info, entries) in hostile_sessions() {
        let page = export(&info, &entries, ExportFormat::Html);
        let (head, body) = page.split_once("<body>").unwrap();
        assert!(
            head.contains("default-src 'none'") && head.matches("</title>").count() == 1 && !head.contains("<evil")
        );
        assert_only_tags(body, allowed);
        assert!(body.contains("<strong>last word</strong>") && !page.contains(['\u{1b}', '\u{202e}']));
    }
}

#[test]
fn hostile_text_stays_text_in_markdown() {
    for (info, entries) in hostile_sessions() {
        let markdown = export(&info, &entries, ExportFormat::Markdown);
        assert!(!markdown.contains(['\u{1b}', '\u{202e}', '\r']));
        for options in [Options::empty(), Options::ENABLE_TABLES] {
            let (mut ours, mut ends_well) = (String::new(), false);
            for event in Parser::new_ext(&markdown, options) {
                match event {
                    Event::Html(html) => ours += &html,
                    Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => panic!("{event:?} in {markdown}"),
                    Event::Start(Tag::Link { dest_url, .. }) => assert!(dest_url.starts_with("https://"), "{markdown}"),
                    Event::Text(text) => ends_well = &*text == "last word",
                    _ => {}
                }
            }
            assert_only_tags(&ours, "details summary");
            assert!(ends_well && ours.matches("<details>").count() == ours.matches("</details>").count(), "{markdown}");
        }
    }
}

#[test]
fn an_image_is_part_of_the_page() {
    let entries = [message(1, 0, "user", json!([{"type": "image", "media_type": "image/png", "data": "QUJD"}]))];
    assert!(export(&row("s"), &entries, ExportFormat::Html).contains("<img src=\"data:image/png;base64,QUJD\""));
}
