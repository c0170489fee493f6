//! Each operator both accepts and refuses.

use serde_json::json;
use snaffle_conformance::pattern::{Mismatch, fits, matches};

#[test]
fn every_operator_can_fail() {
    for (pattern, good, bad) in [
        (json!({"a": 1}), json!({"a": 1.0, "b": 2}), json!({"a": 2})),
        (json!({"a": null}), json!({}), json!({"a": 0})),
        (json!({"a": {"b": null}}), json!({"a": {}}), json!({})),
        (json!([1]), json!([1]), json!([1, 2])),
        (json!({"$contains": ["a", "b"]}), json!("cab"), json!("a")),
        (json!({"$regex": "^a+$"}), json!("aa"), json!("ab")),
        (json!({"$not": 1}), json!(2), json!(1)),
        (json!({"$any": [1, 2]}), json!(2), json!(3)),
        (json!({"$all": [{"$gt": 1}, {"$lt": 3}]}), json!(2), json!(3)),
        (json!({"$lt": 3}), json!(2), json!(null)),
        (json!({"$exact": {"a": 1}}), json!({"a": 1}), json!({"a": 1, "b": 2})),
        (json!({"$len": 2}), json!("éé"), json!([1])),
        (json!({"$present": true}), json!(false), json!(null)),
        (json!({"$has": [1, 3]}), json!([1, 2, 3]), json!([3, 2, 1])),
        (json!({"$each": 1}), json!([1, 1]), json!([1, 2])),
        (json!({"$where": {"$gt": 1}, "$is": [2]}), json!([1, 2]), json!([2, 3])),
        (json!({"$json": {"a": 1}}), json!("{\"a\":1}"), json!("{")),
        (json!({"$text": {"$contains": "x"}}), json!({"a": ["x"]}), json!({"a": []})),
        (json!({"$save": "x"}), json!(1), json!(null)),
    ] {
        assert!(fits(&pattern, &good).unwrap().is_some(), "{pattern} refused {good}");
        assert!(fits(&pattern, &bad).unwrap().is_none(), "{pattern} accepted {bad}");
    }
}

#[test]
fn a_misspelt_operator_does_not_pass_under_not() {
    let result = matches(&json!({"$not": {"$contain": "key"}}), &json!("key"));
    assert!(matches!(result, Err(Mismatch::BadPattern(_))));
}

#[test]
fn only_the_item_that_matched_is_captured() {
    let pattern = json!({"$has": [{"id": {"$save": "id"}, "role": "tool"}]});
    let saved = matches(&pattern, &json!([{"id": 1, "role": "user"}, {"id": 2, "role": "tool"}])).unwrap();
    assert_eq!(saved["id"], 2);
}
