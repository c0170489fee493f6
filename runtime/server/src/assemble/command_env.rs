//! The environment that the built-in tools work with.

use snaffle_core::{Env, Options};

/// `env` without the key variables of configured providers, which only the options can name.
pub(super) fn without_route_keys(env: &Env, options: &Options) -> Env {
    let names = options.providers.iter().flatten().filter_map(|(_, route)| route.api_key_env.clone());
    Env::new(env.added().clone().into_iter().chain(names.map(|name| (name, String::new()))).collect())
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;

    use serde_json::json;
    use snaffle_process::command_env;

    use super::*;

    #[test]
    fn no_providers_key_reaches_a_command_even_when_passed_in_env() {
        let route = json!({"wire": "anthropic", "base_url": "http://127.0.0.1:9", "api_key_env": "GATEWAY"});
        let options = serde_json::from_value(json!({"providers": {"gateway": route}})).unwrap();
        let keys: Vec<_> = snaffle_providers::key_variables().chain(["GATEWAY"]).collect();
        let env = Env::new(keys.iter().chain(&["OWN_TOKEN"]).map(|name| (name.to_string(), "x".into())).collect());
        let seen = command_env(&without_route_keys(&env, &options));
        assert!(seen.contains_key(OsStr::new("OWN_TOKEN")));
        for name in keys {
            assert!(!seen.contains_key(OsStr::new(name)), "{name}");
        }
    }
}
