//! The data behind `store: host`. The runner keeps it, so that it outlives any one driver process.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Store {
    sessions: HashMap<String, (Value, Vec<Value>)>,
    leases: HashMap<String, (Value, Instant)>,
}

impl Store {
    /// Answers one `store/*` method as the schema describes it.
    pub fn call(&mut self, method: &str, params: &Value) -> Result<Value> {
        let id = params["session_id"].as_str().or(params["info"]["id"].as_str()).unwrap_or_default();
        let number = |name: &str| params[name].as_u64().unwrap_or(0) as usize;
        Ok(match (method, self.sessions.get_mut(id)) {
            ("store/create", Some(_)) => json!({"created": false}),
            ("store/create", None) => {
                self.sessions.insert(id.into(), (params["info"].clone(), Vec::new()));
                json!({"created": true})
            }
            ("store/get", Some((info, _))) => json!({"info": info}),
            ("store/update", Some((info, _))) => {
                *info = params["info"].clone();
                json!({})
            }
            ("store/get" | "store/update", None) => json!({}),
            ("store/list", _) => {
                let mut rows: Vec<&Value> = self.sessions.values().map(|(info, _)| info).collect();
                rows.sort_by_key(|info| (info["updated_at"].as_u64(), info["id"].as_str()));
                json!({"sessions": rows.into_iter().rev().skip(number("offset")).take(number("limit")).collect::<Vec<_>>()})
            }
            ("store/delete", _) => {
                self.sessions.remove(id);
                self.leases.remove(id);
                json!({})
            }
            ("store/append", Some((_, entries))) if entries.len() == number("after") => {
                entries.extend(params["entries"].as_array().into_iter().flatten().cloned());
                json!({"appended": true})
            }
            ("store/append", _) => json!({"appended": false}),
            ("store/read", session) => {
                json!({"entries": session.and_then(|(_, entries)| entries.get(number("after")..)).unwrap_or_default()})
            }
            ("store/lease", _) => {
                let (owner, now) = (&params["owner"], Instant::now());
                let held = self.leases.get(id).is_none_or(|(holder, until)| holder == owner || *until <= now);
                if held {
                    let ttl = Duration::try_from_secs_f64(params["ttl"].as_f64().unwrap_or(0.0))?;
                    self.leases.insert(id.into(), (owner.clone(), now + ttl));
                }
                json!({"held": held})
            }
            _ => bail!("a store has no method `{method}`"),
        })
    }
}
