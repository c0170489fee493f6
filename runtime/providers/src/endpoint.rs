//! Where a route's requests go, and how they are authorised.

use parking_lot::Mutex;
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use snaffle_core::{Env, Error, Options, Result, Wire};
use snaffle_credentials::{Authorizer, Credentials, Secret, missing_credential};
use url::Url;

use crate::{
    route::{ANTHROPIC_AUTH_TOKEN, COMPATIBLE, Dialect, Keyless},
    select::Choice,
    wire::Target,
};

/// Bodies are valid under later versions too; `headers` can name one.
const ANTHROPIC_VERSION: &str = "2023-06-01";
/// Beyond this many cloud identities, the oldest must fetch its token again.
const MAX_AUTHORIZERS: usize = 256;

/// What decides which cloud or ChatGPT identity a session has.
#[derive(Clone, PartialEq)]
pub(crate) struct Identity {
    pub env: Env,
    pub store: (Option<String>, Option<bool>, Option<bool>),
}

/// Authorizers that hold a cloud's token, kept so that a run need not fetch it again. Google's have no region.
#[derive(Default)]
pub(crate) struct CloudAuthorizers(Mutex<Vec<(Identity, Option<String>, Authorizer)>>);

impl CloudAuthorizers {
    fn get(&self, who: &Identity, region: Option<&str>, make: impl FnOnce() -> Authorizer) -> Authorizer {
        let mut held = self.0.lock();
        if let Some((.., authorizer)) = held.iter().find(|held| held.0 == *who && held.1.as_deref() == region) {
            return authorizer.clone();
        }
        if held.len() == MAX_AUTHORIZERS {
            held.remove(0);
        }
        let authorizer = make();
        held.push((who.clone(), region.map(str::to_owned), authorizer.clone()));
        authorizer
    }
}

/// All that can be known of an endpoint without waiting.
pub(crate) struct Plan {
    pub base_url: Option<Url>,
    pub headers: HeaderMap,
    /// The key and the user's header values, to be struck from messages.
    pub secrets: Vec<String>,
    pub identity: Identity,
    key: Option<Key>,
    keyless: Keyless,
    credentials: Credentials,
}

struct Key {
    value: String,
    /// Whether it goes in `Authorization` whatever the wire.
    bearer: bool,
}

pub(crate) struct Endpoint {
    pub url: Url,
    pub authorizer: Authorizer,
}

impl Plan {
    pub fn new(choice: &Choice, target: &Target, options: &Options, env: &Env) -> Result<Self> {
        let route = &choice.route;
        let credentials = Credentials::new(options, env);
        let headers = headers(choice, target, env)?;
        let key = key(choice, &credentials, env)?;
        let has_own_auth = ["authorization", "x-api-key", "x-goog-api-key", "api-key"].map(|name| headers.get(name));
        let keyless = if has_own_auth.iter().any(Option::is_some) { Keyless::Send } else { route.keyless };
        let is_signed_out = || keyless == Keyless::ChatGpt && !credentials.has(route.name);
        if key.is_none() && (keyless == Keyless::Refuse || is_signed_out()) {
            return Err(missing_credential(route.name, &route.variables().collect::<Vec<_>>()));
        }
        let private = headers.values().filter(|value| value.is_sensitive()).filter_map(|value| value.to_str().ok());
        let secrets = key.iter().map(|key| key.value.as_str()).chain(private).map(str::to_owned).collect();
        let store = (options.credentials.clone(), options.inherit_credentials, options.isolated);
        let identity = Identity { env: env.clone(), store };
        Ok(Self { base_url: base_url(choice, target, env)?, headers, secrets, identity, key, keyless, credentials })
    }

    /// The API key, if one is used.
    pub fn key(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.value.as_str())
    }

    /// Finds the region and project, which can mean reading a cloud's files.
    pub async fn resolve(&self, target: &Target, cloud: &CloudAuthorizers) -> Result<Endpoint> {
        let id = target.info.id.as_str();
        let mut region = None;
        let mut key_header = None;
        let url = match (target.wire, target.dialect) {
            (_, Dialect::Vertex) => {
                let (url, is_express) = self.vertex_url(target)?;
                key_header = is_express.then_some("x-goog-api-key");
                url
            }
            (Wire::Bedrock, _) => {
                let region = region.insert(self.aws_region(id).await?);
                let domain = if region.starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
                let mut url = self.base_or(&format!("bedrock-runtime.{region}.{domain}"))?;
                let id: String = url::form_urlencoded::byte_serialize(id.as_bytes()).collect();
                url.set_path(&format!("{}/model/{id}/converse-stream", url.path().trim_end_matches('/')));
                url
            }
            (Wire::Anthropic, _) => {
                key_header = Some("x-api-key");
                join(self.base()?, &["v1", "messages"])
            }
            (Wire::Gemini, _) => {
                key_header = Some("x-goog-api-key");
                gemini_url(join(self.base()?, &["v1beta"]), id)
            }
            (Wire::OpenaiResponses, _) => join(self.base()?, &["responses"]),
            (Wire::OpenaiChat, _) => join(self.base()?, &["chat", "completions"]),
        };
        let authorizer = match (&self.key, self.keyless, region.as_deref()) {
            (Some(key), ..) => match key_header.filter(|_| !key.bearer) {
                Some(name) => Authorizer::header(name, Secret::new(key.value.as_str())),
                None => Authorizer::bearer(Secret::new(key.value.as_str())),
            },
            (_, Keyless::Aws, Some(region)) => cloud.get(&self.identity, Some(region), || self.credentials.aws(region)),
            (_, Keyless::Google, _) => cloud.get(&self.identity, None, || self.credentials.google()),
            (_, Keyless::ChatGpt, _) => self.credentials.chatgpt(),
            _ => Authorizer::none(),
        };
        Ok(Endpoint { url, authorizer })
    }

    fn base(&self) -> Result<Url> {
        self.base_url.clone().ok_or_else(no_address)
    }

    fn base_or(&self, host: &str) -> Result<Url> {
        self.base().or_else(|_| parse_url(&format!("https://{host}")))
    }

    async fn aws_region(&self, id: &str) -> Result<String> {
        let in_arn = id.strip_prefix("arn:").and_then(|arn| arn.split(':').nth(2)).filter(|it| !it.is_empty());
        let region = match in_arn {
            Some(region) => Some(region.to_owned()),
            None => self.credentials.aws_region().await,
        };
        let region = region.or_else(|| self.base_url.is_some().then(|| "us-east-1".into()));
        host_label(
            region.ok_or_else(|| {
                Error::config("Bedrock needs a region: set AWS_REGION, or `region` in your AWS profile")
            })?,
        )
    }

    /// The address, and whether it is for express mode, where an API key stands in for a project.
    fn vertex_url(&self, target: &Target) -> Result<(Url, bool)> {
        let is_claude = target.wire == Wire::Anthropic;
        let env = &self.identity.env;
        let for_claude = |name| env.get(name).filter(|_| is_claude);
        let location = for_claude("CLOUD_ML_REGION").or_else(|| env.get("GOOGLE_CLOUD_LOCATION"));
        let location = host_label(location.unwrap_or_else(|| "global".into()))?;
        let mut url = self.base_or(&match location.as_str() {
            "global" => "aiplatform.googleapis.com".into(),
            "us" | "eu" => format!("aiplatform.{location}.rep.googleapis.com"),
            _ => format!("{location}-aiplatform.googleapis.com"),
        })?;
        // Anthropic's SDK counts the version as part of the base, and Google's does not.
        let root = url.path().trim_end_matches('/').trim_end_matches("/v1").to_owned();
        url.set_path(&root);
        url = join(url, &[if is_claude { "v1" } else { "v1beta1" }]);
        let project = for_claude("ANTHROPIC_VERTEX_PROJECT_ID").or_else(|| self.credentials.google_project());
        match &project {
            Some(project) => url = join(url, &["projects", project, "locations", &location]),
            None if self.key.is_some() && !is_claude => {}
            None => return Err(Error::config("Vertex AI needs a project: set GOOGLE_CLOUD_PROJECT")),
        }
        let id = &target.info.id;
        let url = match is_claude {
            true => join(url, &["publishers", "anthropic", "models", &format!("{id}:streamRawPredict")]),
            false => gemini_url(join(url, &["publishers", "google"]), id),
        };
        Ok((url, project.is_none()))
    }
}

fn key(choice: &Choice, credentials: &Credentials, env: &Env) -> Result<Option<Key>> {
    let route = &choice.route;
    let given = choice.access.api_key.or(route.custom.and_then(|route| route.api_key.as_deref()));
    let mut found = given.map(|key| ("`api_key`", key.to_owned()));
    found = found.or_else(|| route.variables().find_map(|name| Some((name, env.get(name)?))));
    if found.is_none() && route.keyless != Keyless::ChatGpt {
        found = credentials.stored_key(route.name)?.map(|key| ("the stored key", key.expose().to_owned()));
    }
    if found.is_none() && borrowed_address(choice, env).is_some() {
        found = env.get("OPENAI_API_KEY").map(|key| ("OPENAI_API_KEY", key));
    }
    let Some((source, value)) = found else { return Ok(None) };
    let value = value.trim(); // Keys are often pasted, or read from a file, with a line end.
    if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
        let name = route.name;
        return Err(Error::config(format!("{source} for `{name}` is empty or has characters that no key has")));
    }
    Ok(Some(Key { value: value.to_owned(), bearer: source == ANTHROPIC_AUTH_TOKEN }))
}

/// People point OpenAI's own variables at compatible servers. That key goes only to that address.
fn borrowed_address(choice: &Choice, env: &Env) -> Option<String> {
    let route = &choice.route;
    let has_own = choice.access.base_url.is_some() || route.url_variables.iter().any(|name| env.get(name).is_some());
    env.get("OPENAI_BASE_URL").filter(|_| route.name == COMPATIBLE && route.custom.is_none() && !has_own)
}

fn headers(choice: &Choice, target: &Target, env: &Env) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if target.wire == Wire::Anthropic && target.dialect != Dialect::Vertex {
        headers.insert("anthropic-version", HeaderValue::from_static(ANTHROPIC_VERSION));
    }
    let route = &choice.route;
    let from_env = route.header_variables.iter().filter_map(|(name, variable)| Some((*name, env.get(variable)?)));
    let given = route.custom.map(|route| &route.headers).into_iter().chain(choice.access.headers).flatten();
    for (name, value) in from_env.chain(given.map(|(name, value)| (name.as_str(), value.clone()))) {
        let (Ok(header), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
            return Err(Error::config(format!("header {name:?} has a character that HTTP does not allow")));
        };
        value.set_sensitive(!name.starts_with("anthropic-"));
        headers.insert(header, value);
    }
    Ok(headers)
}

/// Absent if the address follows from a region.
fn base_url(choice: &Choice, target: &Target, env: &Env) -> Result<Option<Url>> {
    let route = &choice.route;
    let is_vertex_claude = target.dialect == Dialect::Vertex && target.wire == Wire::Anthropic;
    let variables = is_vertex_claude.then_some(&"ANTHROPIC_VERTEX_BASE_URL").into_iter().chain(route.url_variables);
    let given = choice.access.base_url.map(str::to_owned).or_else(|| variables.filter_map(|it| env.get(it)).next());
    let given = given.or_else(|| borrowed_address(choice, env));
    let text = match given.as_deref().unwrap_or(route.base_url).trim() {
        "" if matches!(route.keyless, Keyless::Aws | Keyless::Google) => return Ok(None),
        "" => return Err(no_address()),
        text if route.dialect == Dialect::Ollama && !text.contains("://") => {
            format!("http://{text}{}", if text.contains(':') { "" } else { ":11434" })
        }
        text => text.to_owned(),
    };
    let url = parse_url(&text)?;
    // These vendors' own SDKs take the bare host.
    Ok(Some(match route.dialect {
        Dialect::Ollama if url.path() == "/" => join(url, &["v1"]),
        Dialect::Groq if url.path() == "/" => join(url, &["openai", "v1"]),
        _ => url,
    }))
}

fn no_address() -> Error {
    Error::config("this provider has no address: set `base_url`, such as http://localhost:8080/v1")
}

fn parse_url(text: &str) -> Result<Url> {
    // The text can hold a password, so the message leaves it out.
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| Error::config("the provider's `base_url` is not an address that starts with http:// or https://"))
}

/// A region becomes part of a host name, where it must not be able to name another host.
fn host_label(region: String) -> Result<String> {
    match region.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        true => Ok(region),
        false => Err(Error::config(format!("{region:?} is not a region: use a name such as us-east-1"))),
    }
}

fn join(mut url: Url, segments: &[&str]) -> Url {
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

fn gemini_url(url: Url, id: &str) -> Url {
    let mut url = join(url, &["models", &format!("{}:streamGenerateContent", id.trim_start_matches("models/"))]);
    url.query_pairs_mut().append_pair("alt", "sse");
    url
}
