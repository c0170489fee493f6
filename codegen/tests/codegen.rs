//! Golden files for a small schema, and what the generator refuses.
//!
//! After changing a template, run these with `INSTA_UPDATE=always` and read the difference.

#![cfg(test)]

use serde_json::{Value, json};
use snaffle_codegen::{breaks, generate, parse};

const SAMPLE: &str = include_str!("sample.json");
const REAL: &str = include_str!("../../protocol/v1.json");

/// A schema with the value at a JSON pointer set or, for null, removed. `~1` in the last key is a slash.
fn edited(schema: &str, pointer: &str, value: Value) -> String {
    let mut schema: Value = serde_json::from_str(schema).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let parent = schema.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    match value {
        Value::Null => parent.shift_remove(&key.replace("~1", "/")),
        value => parent.insert(key.replace("~1", "/"), value),
    };
    schema.to_string()
}

#[test]
fn output_matches_the_golden_files() {
    let real = generate(REAL).unwrap();
    // A file that is the same for both schemas is its own golden file: it is committed.
    for file in generate(SAMPLE).unwrap().into_iter().filter(|file| !real.contains(file)) {
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(file.path.replace('/', "-"), file.text);
        });
    }
}

#[test]
fn every_file_says_that_it_is_generated() {
    for file in generate(REAL).unwrap() {
        assert!(file.text.lines().next().unwrap().contains("DO NOT EDIT"), "{}", file.path);
    }
}

#[test]
fn a_new_method_reaches_every_language_and_the_reference() {
    let empty = json!({"$ref": "#/$defs/Empty"});
    let method = json!({
        "description": "Yodels.", "direction": "client", "params": {"$ref": "#/$defs/SessionUsageParams"},
        "result": empty, "shortcuts": {"yodel": {}},
    });
    let files = generate(&edited(REAL, "/x-methods/session~1yodel", method)).unwrap();
    let expected = [
        ("protocol/", "pub struct SessionYodel"),
        ("sdks/python/", "    def session_yodel("),
        ("sdks/python/", "async def session_yodel("),
        ("sdks/typescript/", "sessionYodel("),
        ("sdks/go/", "SessionYodel("),
        ("docs/", "### session/yodel"),
        ("sdks/python/", "async def yodel("),
        ("sdks/typescript/", "async yodel("),
        ("sdks/go/", "func (s *Session) Yodel(ctx context.Context) error"),
        ("docs/", "`Session.yodel`"),
    ];
    for (folder, text) in expected {
        assert!(files.iter().any(|file| file.path.starts_with(folder) && file.text.contains(text)), "{folder}: {text}");
    }
}

#[test]
fn what_is_outside_the_subset_is_refused_with_its_place_and_the_fix() {
    let field = "/$defs/Note/properties/x";
    let to = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let union =
        |members: &[&str]| json!({"description": "", "oneOf": members.iter().map(|m| to(m)).collect::<Value>()});
    let cases = [
        (field, json!({"type": ["string", "null"]}), "#/$defs/Note/properties/x: `type` must be one of"),
        (field, json!({"anyOf": []}), "x: `anyOf` is not supported here; use type,"),
        ("/$defs/Note/allOf", json!([]), "#/$defs/Note: `allOf` is not supported"),
        ("/$defs/Note/if", json!({}), "#/$defs/Note: `if` is not supported"),
        (field, json!({"type": "array", "prefixItems": []}), "`prefixItems` is not supported"),
        (field, json!({"type": "array"}), "x: add `items`"),
        (field, json!({"type": "string", "enum": ["a"]}), "move this to `$defs`"),
        (field, json!({"type": "string", "x-secrte": true}), "`x-secrte` is not supported"),
        (field, json!({"type": "string", "x-duration": true}), "a duration is a `number`"),
        (field, json!({"const": 1}), "only a required property named `type`"),
        (field, to("Nowhere"), "x: `Nowhere` is not in `$defs`"),
        (field, json!({"$ref": "other.json"}), "refer to `#/$defs/Name`"),
        ("/$defs/Note/properties/camelCase", to("Json"), "name it `camel_case`"),
        ("/$defs/Note/properties/from", to("Json"), "is a keyword in Python"),
        ("/$defs/Note/required", json!(["ghost"]), "`ghost` is required but is not a property"),
        ("/$defs/Note/description", Value::Null, "#/$defs/Note: add `description`"),
        ("/$defs/Any", json!({"description": "", "x-any": true}), "only `Json` may be any value"),
        ("/$defs/ConfigError", json!({"description": "", "type": "string"}), "already has this name"),
        ("/$defs/Options/properties/mood/x-scope", Value::Null, "has an `x-scope`"),
        ("/$defs/Options/properties/mood/x-scope", json!("run"), "write one of process, session, call"),
        ("/$defs/Options/properties/api_key/x-stored", json!(true), "a secret is never stored"),
        ("/$defs/Change/x-unknown", Value::Null, "`x-open` and `x-unknown` go together"),
        ("/$defs/Change", union(&["Added", "Note"]), "oneOf/1: `Note` must be an object with a `type` constant"),
        ("/$defs/Change", union(&["Added"]), "#/$defs/Moved: it has a `type` constant but is in no union"),
        ("/$defs/Other", union(&["Added"]), "`Added` is already a member of `Change`"),
        ("/$defs/Moved/properties/type/const", json!("added"), "two members have the type `added`"),
        ("/$defs/ErrorCode/enum", json!(["Other"]), "write an enum of the names in `x-errors`"),
        ("/x-methods/note~1add/result", Value::Null, "write either a `result` or"),
        ("/x-methods/note~1add/params", to("Mood"), "`Mood` must be an object"),
        ("/x-methods/note~1add/errors", json!(["Oops"]), "`Oops` is not in `x-errors`"),
        ("/x-methods/note~1add/shortcuts/addNote", json!({}), "a name of its own, in snake case"),
        ("/x-methods/note~1add/shortcuts/add_note/named", json!(["text"]), "`text` is no optional parameter"),
        ("/x-methods/ping/shortcuts", json!({"ping": {}}), "only a client's request can have a shortcut"),
        (field, json!({"type": "string", "x-id-of": ["Ghost"]}), "x: `Ghost` is not in `$defs`"),
    ];
    for (pointer, value, expected) in cases {
        let error = parse(&edited(SAMPLE, pointer, value)).expect_err(expected).to_string();
        assert!(error.contains(expected), "{error:?} lacks {expected:?}");
    }
}

#[test]
fn only_additions_keep_a_release_working() {
    let string = json!({"type": "string"});
    let cases = [
        ("/$defs/Note/properties/more", string.clone(), None),
        ("/x-methods/note~1add/description", json!("Reworded."), None),
        ("/$defs/Note/properties/match", Value::Null, Some("the field Note.match is gone or changed")),
        ("/$defs/Note/properties/match", string, Some("the field Note.match is gone or changed")),
        ("/$defs/Note/required", json!([]), Some("the field Note.mood is gone or changed")),
        ("/$defs/Mood/enum", json!(["calm", "half-awake", "wild"]), Some("the enum Mood")),
        ("/$defs/Added/properties/type/const", json!("new"), Some("the type Added")),
        ("/$defs/Strings/items/type", json!("number"), Some("the type Strings")),
        ("/x-methods/ping", Value::Null, Some("the method ping")),
        ("/x-errors/ConfigError/code", json!(1), Some("the error ConfigError")),
    ];
    let sample = parse(SAMPLE).unwrap();
    for (pointer, value, expected) in cases {
        let found = breaks(&sample, &parse(&edited(SAMPLE, pointer, value)).unwrap());
        match expected {
            Some(expected) => assert!(found.iter().any(|line| line.contains(expected)), "{pointer}: {found:?}"),
            None => assert!(found.is_empty(), "{pointer}: {found:?}"),
        }
    }

    let without =
        edited(&edited(SAMPLE, "/$defs/Added/required", json!(["type"])), "/$defs/Added/properties/by", Value::Null);
    assert_eq!(breaks(&parse(&without).unwrap(), &sample), ["the new field Added.by is required"]);
}
