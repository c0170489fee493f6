//! The generated types against the JSON that they stand for.

#![cfg(test)]

use serde_json::{Value, from_value, json, to_value};
use snaffle_protocol::{Allow, Event, OPTIONS, Options, Tier};

#[test]
fn members_with_the_same_fields_are_told_apart_by_type() {
    for tag in ["text_delta", "reasoning_delta"] {
        let wire = json!({"type": tag, "session_id": "s", "block": 0, "text": "a"});
        let event: Event = from_value(wire.clone()).unwrap();
        assert_eq!((event.type_name(), event.session_id().as_str()), (tag, "s"));
        assert_eq!(to_value(event).unwrap(), wire);
    }
}

#[test]
fn absent_differs_from_empty_and_from_null() {
    assert_eq!(from_value::<Options>(json!({})).unwrap().tools, None);
    assert_eq!(from_value::<Options>(json!({"tools": []})).unwrap().tools, Some(vec![]));
    assert_eq!(from_value::<Allow>(json!({})).unwrap().input, None);
    assert_eq!(from_value::<Allow>(json!({"input": null})).unwrap().input, Some(Value::Null));
}

#[test]
fn secrets_are_neither_printed_nor_stored() {
    let servers = json!({"m": {"headers": {"authorization": "hunter2"}}});
    let routes = json!({"p": {"wire": "anthropic", "base_url": "u", "api_key": "hunter2"}});
    let wire = json!({"model": "m1", "api_key": "hunter2", "env": {"A": "hunter2"}, "mcp_servers": servers, "providers": routes});
    let options: Options = from_value(wire).unwrap();
    for text in [format!("{options:?}"), to_value(options.stored()).unwrap().to_string()] {
        assert!(text.contains("m1") && !text.contains("hunter2"), "{text}");
    }
    assert!(OPTIONS.iter().any(|option| option.name == "api_key" && option.secret));
}

#[test]
fn an_overlay_replaces_only_what_it_sets() {
    let mut options: Options = from_value(json!({"model": "a", "tools": ["read"]})).unwrap();
    options.overlay(&from_value(json!({"tools": []})).unwrap());
    assert_eq!(to_value(options).unwrap(), json!({"model": "a", "tools": []}));
}

#[test]
fn an_unknown_value_names_the_known_ones() {
    assert_eq!("exec".parse(), Ok(Tier::Exec));
    assert_eq!("safe".parse::<Tier>().unwrap_err().to_string(), "unknown value \"safe\"; use one of read, write, exec");
}
