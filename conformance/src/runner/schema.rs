//! Holds each message on the wire to protocol/v1.json, and notes which methods and events were seen.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, bail, ensure};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};

pub struct Schema {
    document: Value,
    /// Validates `{"Name": value}` against the definition of that name.
    validator: jsonschema::Validator,
    seen: Mutex<HashSet<String>>,
}

/// The state of one connection.
#[derive(Default)]
pub struct Exchange {
    /// The method of each unanswered request, by its sender and id.
    open: HashMap<(&'static str, String), String>,
    /// The runs that have ended, by subscription, session and run.
    ended: HashSet<String>,
}

impl Exchange {
    /// Notes a request. For a response, gives the method that it answers.
    pub fn correlate(&mut self, from: &'static str, message: &Value) -> Option<String> {
        let id = message.get("id")?.to_string();
        match message["method"].as_str() {
            Some(method) => self.open.insert((from, id), method.into()).and(None),
            None => self.open.remove(&(if from == "client" { "runtime" } else { "client" }, id)),
        }
    }

    /// Requires that no run ends twice, unless it went on in between as a parked one does.
    pub fn follow(&mut self, subscription: &Value, event: &Value) -> Result<()> {
        let run = || format!("{subscription} {} {}", event["session_id"], event["run_id"]);
        match event["type"].as_str() {
            Some("run_started") => _ = self.ended.remove(&run()),
            Some("run_ended") => ensure!(self.ended.insert(run()), "a run ended twice: {event}"),
            _ => {}
        }
        Ok(())
    }
}

impl Schema {
    pub fn load() -> Result<Self> {
        let document: Value = serde_json::from_str(include_str!("../../../protocol/v1.json"))?;
        let mut definitions = document["$defs"].as_object().cloned().context("the schema has no $defs")?;
        // Readers must put up with fields from a later version, but no writer of this one may invent any.
        for definition in definitions.values_mut().filter(|definition| definition["properties"].is_object()) {
            definition["additionalProperties"] = false.into();
        }
        let reference = |name: &String| (name.clone(), json!({"$ref": format!("#/$defs/{name}")}));
        let by_name: Map<String, Value> = definitions.keys().map(reference).collect();
        let validator = jsonschema::validator_for(&json!({"properties": by_name, "$defs": definitions}))?;
        Ok(Self { document, validator, seen: Mutex::default() })
    }

    /// Checks one message. `answers` is the method of the request that it responds to.
    pub fn check(&self, from: &str, message: &Value, answers: Option<&str>) -> Result<()> {
        ensure!(message["jsonrpc"] == "2.0", "it is not JSON-RPC 2.0");
        if let Some(name) = message["method"].as_str() {
            let method = self.document["x-methods"].get(name).context("there is no such method")?;
            ensure!(
                method["direction"] == from || method["direction"] == "both",
                "the {from} may not send this method"
            );
            if method["notification"] == true {
                ensure!(message.get("id").is_none(), "a notification has no id");
                self.note(name, &message["params"]["events"]);
            } else {
                ensure!(message["id"].is_u64(), "a request's id is a non-negative integer");
            }
            return self.validate(definition_name(&method["params"]), &message["params"]);
        }
        match (message.get("result"), message.get("error"), answers) {
            (Some(result), None, Some(name)) => {
                self.note(name, &result["notifications"]);
                self.validate(definition_name(&self.document["x-methods"][name]["result"]), result)
            }
            (None, Some(error), _) if answers.is_some() || message["id"].is_null() => {
                self.validate("ErrorInfo", &error["data"])?;
                let class = &self.document["x-errors"][error["data"]["code"].as_str().unwrap_or_default()];
                let malformed = matches!(error["code"].as_i64(), Some(-32700 | -32600));
                ensure!(malformed || error["code"] == class["code"], "the error's number is not that of its class");
                ensure!(error["message"].is_string(), "the error has no message");
                // An error that the method declares shows that it ran. `MethodNotFound` and the like do not.
                let name = answers.unwrap_or_default();
                if self.document["x-methods"][name]["errors"]
                    .as_array()
                    .is_some_and(|own| own.contains(&error["data"]["code"]))
                {
                    self.note(name, &Value::Null);
                }
                Ok(())
            }
            _ => bail!("it is not the one response to an open request"),
        }
    }

    fn note(&self, method: &str, events: &Value) {
        let types = events.as_array().into_iter().flatten().filter_map(|event| event["type"].as_str());
        self.seen.lock().extend(types.chain([method]).map(Into::into));
    }

    fn validate(&self, definition: &str, value: &Value) -> Result<()> {
        let named = json!({definition: value});
        if self.validator.is_valid(&named) {
            return Ok(());
        }
        self.validator.validate(&named).map_err(|error| anyhow!("at {}: {}", error.instance_path(), error.masked()))
    }

    /// The methods that never ran, and the events that were never sent.
    pub fn unseen(&self) -> Vec<String> {
        let definitions = &self.document["$defs"];
        let methods =
            self.document["x-methods"].as_object().into_iter().flat_map(|methods| methods.keys().map(String::as_str));
        let events = definitions["Event"]["oneOf"].as_array().into_iter().flatten();
        let events =
            events.filter_map(|member| definitions[definition_name(member)]["properties"]["type"]["const"].as_str());
        let seen = self.seen.lock();
        methods.chain(events).filter(|name| !seen.contains(*name)).map(Into::into).collect()
    }
}

fn definition_name(reference: &Value) -> &str {
    reference["$ref"].as_str().unwrap_or_default().trim_start_matches("#/$defs/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_that_breaks_the_schema_is_caught() {
        let schema = Schema::load().unwrap();
        let request =
            |method: &str, params: Value| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let response = |result: Value| json!({"jsonrpc": "2.0", "id": 1, "result": result});
        let good = request("session/usage", json!({"session_id": "s"}));
        assert!(schema.check("client", &good, None).is_ok());
        for (from, bad, answers) in [
            ("runtime", good, None),
            ("client", request("session/unknown", json!({})), None),
            ("client", request("session/usage", json!({})), None),
            ("client", request("session/usage", json!({"session_id": "s", "invented": 1})), None),
            ("runtime", response(json!({"interrupted": "yes"})), Some("session/interrupt")),
            ("runtime", response(json!({})), None),
        ] {
            assert!(schema.check(from, &bad, answers).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_method_counts_as_seen_only_once_it_has_run() {
        let schema = Schema::load().unwrap();
        let unseen = |name: &str| schema.unseen().contains(&name.into());
        let error = json!({"code": -32601, "message": "no", "data": {"code": "MethodNotFound", "message": "no"}});
        schema.check("runtime", &json!({"jsonrpc": "2.0", "id": 1, "error": error}), Some("session/close")).unwrap();
        assert!(unseen("session/close") && unseen("run_ended"));
        schema.check("runtime", &json!({"jsonrpc": "2.0", "id": 1, "result": {}}), Some("session/close")).unwrap();
        assert!(!unseen("session/close"));
    }

    #[test]
    fn a_run_that_ends_twice_is_caught() {
        let (mut exchange, ended) =
            (Exchange::default(), json!({"type": "run_ended", "session_id": "s", "run_id": "r"}));
        assert!(exchange.follow(&json!(1), &ended).is_ok());
        assert!(exchange.follow(&json!(1), &ended).is_err());
    }
}
