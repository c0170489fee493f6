//! From layers of options to one route, one model id, and the key, address and headers that belong to that route.

use snaffle_core::{Env, Error, IndexMap, Options, Result, StringMap, did_you_mean};

use crate::{
    catalogue,
    route::{self, Dialect, Keyless, Route},
};

/// The options that never follow a change of provider.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access<'a> {
    pub api_key: Option<&'a str>,
    pub base_url: Option<&'a str>,
    pub headers: Option<&'a StringMap>,
}

impl<'a> Access<'a> {
    fn of(layer: &'a Options) -> Self {
        Self { api_key: layer.api_key.as_deref(), base_url: layer.base_url.as_deref(), headers: layer.headers.as_ref() }
    }

    fn over(self, lower: Self) -> Self {
        Self {
            api_key: self.api_key.or(lower.api_key),
            base_url: self.base_url.or(lower.base_url),
            headers: self.headers.or(lower.headers),
        }
    }
}

/// What the layers ask for.
pub(crate) struct Choice<'a> {
    pub route: Route<'a>,
    pub id: String,
    pub access: Access<'a>,
}

/// Walks the layers from lowest to highest.
pub(crate) fn select<'a>(layers: &[&'a Options], merged: &'a Options, env: &Env) -> Result<Choice<'a>> {
    // The last `provider` option, and the route in force, which a model id can have changed since.
    let (mut pinned, mut route): (Option<Route>, Option<Route>) = (None, None);
    let mut id: Option<&str> = None;
    let mut unowned = Access::default();
    let mut owned: IndexMap<&str, Access> = IndexMap::new();
    for layer in layers.iter().flat_map(|&layer| layer.copied_from.iter().flatten().chain([layer])) {
        check(layer)?;
        if layer.model.is_some() && id.is_some() && route.is_none() {
            // What came with a model of no known provider is not meant for the next model's provider.
            unowned = Access::default();
        }
        let access = Access::of(layer).over(std::mem::take(&mut unowned));
        if let Some(name) = &layer.provider {
            let named = route::named(name, merged)?;
            let same = route.is_none_or(|route| route.name == named.name);
            id = layer.model.as_deref().or(id.filter(|_| same));
            (pinned, route) = (Some(named), Some(named));
        } else if let Some(model) = &layer.model {
            let (found, bare) = place(model, pinned, merged);
            let compatible = || access.base_url.and_then(|_| route::find(route::COMPATIBLE, merged));
            (route, id) = (found.or(pinned).or(route).or_else(compatible), Some(bare));
        }
        match route {
            Some(route) => {
                let held = owned.entry(route.name).or_default();
                *held = access.over(*held);
            }
            None => unowned = access,
        }
    }
    let (route, access) = match (route, id) {
        (Some(route), _) => (route, owned.get(route.name).copied().unwrap_or_default()),
        (None, Some(id)) => return Err(homeless(id, merged)),
        (None, None) => (default_route(unowned, merged, env)?, unowned),
    };
    // Someone who signed in with ChatGPT, and has no key, means that plan by a bare OpenAI id.
    let is_bare = id.is_some() && id == layers.iter().rev().find_map(|layer| layer.model.as_deref());
    let is_open = is_bare && pinned.is_none() && access.api_key.is_none() && access.base_url.is_none();
    let plan = route::find("codex", merged).filter(|_| is_open && route.name == "openai" && access.headers.is_none());
    let route =
        plan.filter(|plan| !route.has_credential(merged, env) && plan.has_credential(merged, env)).unwrap_or(route);
    let id = id.or(route.recommended).filter(|id| !id.is_empty()).ok_or_else(|| {
        Error::config(format!("provider `{}` has no default model: name one with `model`", route.name))
    })?;
    Ok(Choice { route, id: id.to_owned(), access })
}

fn check(layer: &Options) -> Result<()> {
    for (name, value) in [("api_key", &layer.api_key), ("model", &layer.model), ("base_url", &layer.base_url)] {
        if value.as_ref().is_some_and(|value| value.trim().is_empty()) {
            return Err(Error::config(format!("`{name}` is empty: give it a value, or leave it out for the default")));
        }
    }
    Ok(())
}

/// The route that a `model` given without a `provider` finds, and the id to send there.
fn place<'a>(model: &'a str, pinned: Option<Route<'a>>, options: &'a Options) -> (Option<Route<'a>>, &'a str) {
    let prefixed = model.split_once('/').and_then(|(name, id)| Some((route::find(name, options)?, id)));
    if let Some((named, id)) = prefixed {
        // OpenRouter and Groq write their own ids as `vendor/id`, and some vendors are routes too.
        let is_own_id = pinned.is_some_and(|route| {
            (route.dialect == Dialect::OpenRouter && matches!(named.name, "anthropic" | "openai" | "deepseek"))
                || catalogue::lookup(route.name, model, options).is_some()
        });
        return match named.dialect {
            _ if is_own_id => (pinned, model),
            Dialect::OpenRouter if !id.contains('/') => (Some(named), model),
            _ => (Some(named), id),
        };
    }
    let found = home_of(model, options);
    let stays = |route: &Route| {
        route.multi_vendor || (route.dialect == Dialect::ChatGpt && found.is_some_and(|found| found.name == "openai"))
    };
    (pinned.filter(stays).or(found), model)
}

/// The provider that a bare id belongs to.
fn home_of<'a>(id: &str, options: &'a Options) -> Option<Route<'a>> {
    if let Some(route) = catalogue::user_entries(options).find(|entry| entry.id == id) {
        return route::find(&route.provider, options);
    }
    if id.starts_with("claude-") && id.contains('@') {
        return route::find("vertex", options);
    }
    // Open weights have many hosts, and `name:tag` is how local servers write them.
    let is_open = |route: &Route| route.keyless != Keyless::Aws && (id.starts_with("gpt-oss") || id.contains(':'));
    let claims = |route: &&Route| route.id_prefixes.iter().any(|prefix| id.starts_with(prefix)) && !is_open(route);
    let name = route::BUILT_IN.iter().find(claims).map(|route| route.name).or_else(|| catalogue::provider_of(id));
    name.and_then(|name| route::find(name, options))
        .or_else(|| route::all(options).find(|route| route.custom.is_some() && route.recommended == Some(id)))
}

fn homeless(id: &str, options: &Options) -> Error {
    let names: Vec<&str> = route::all(options).map(|route| route.name).collect();
    let nearest = did_you_mean(id, catalogue::list(options).iter().map(|model| model.id.as_str()));
    Error::config(format!(
        "no provider is known for model `{id}`.{nearest} Otherwise write it as `provider/{id}` or set `provider`, \
         with one of {}. `snaffle models` lists the ids that find their own",
        names.join(", ")
    ))
}

fn default_route<'a>(access: Access, options: &'a Options, env: &Env) -> Result<Route<'a>> {
    if let Some(key) = access.api_key {
        // A guess could hand the key to another company.
        let is_its = |route: &Route| route.key_prefix.is_some_and(|prefix| key.starts_with(prefix));
        return route::all(options).find(is_its).ok_or_else(|| {
            Error::config("`api_key` was given with no `model` or `provider`: set one, to say whose key it is")
        });
    }
    route::all(options).find(|route| route.recommended.is_some() && route.has_credential(options, env)).ok_or_else(
        || {
            let keyed = route::all(options).filter(|route| route.keyless == Keyless::Refuse);
            let variables: Vec<&str> = keyed.filter_map(|route| route.variables().next()).collect();
            Error::config(format!(
                "no model was named and no provider has a credential. Set one of {}, run `snaffle login`, pass \
                 `model` with `api_key`, use a local model such as `ollama/gpt-oss:20b`, or pass `script` in a test",
                variables.join(", ")
            ))
        },
    )
}
