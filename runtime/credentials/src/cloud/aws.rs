//! Bedrock: a bearer key, or SigV4 with the AWS credential chain.

use parking_lot::Mutex;
use reqsign_aws_v4::{
    Credential, DefaultCredentialProvider, PayloadChecksumMode, PayloadHash, PercentEncodingMode, RequestSigner,
    SharedConfig,
};
use reqsign_core::{Context, ProvideCredential, Signer, hash::hex_sha256};
use reqwest::{Client, Request};
use snaffle_core::{Error, Result};

use super::{Machine, Network, crypto::Ring, failure, head_of};
use crate::{Credentials, Secret, authorizer::set_bearer};

pub(crate) const ROUTE: &str = "bedrock";

const BEARER_VARIABLE: &str = "AWS_BEARER_TOKEN_BEDROCK";
const WAYS: &str = "Pass the `api_key` option, set AWS_BEARER_TOKEN_BEDROCK, run `snaffle login bedrock`, set \
    AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or set AWS_PROFILE to a working profile (`aws configure`, \
    `aws sso login`).";

/// Whether anything on the machine points to AWS credentials.
pub(crate) fn is_set_up(machine: &Machine) -> bool {
    let variables = [
        BEARER_VARIABLE,
        "AWS_ACCESS_KEY_ID",
        "AWS_PROFILE",
        "AWS_SHARED_CREDENTIALS_FILE",
        "AWS_CONFIG_FILE",
        "AWS_WEB_IDENTITY_TOKEN_FILE",
        "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
        "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    ];
    variables.iter().any(|name| machine.env.get(name).is_some())
        || machine.home().is_some_and(|home| [".aws/credentials", ".aws/config"].iter().any(|f| home.join(f).is_file()))
}

pub(crate) async fn region(machine: &Machine) -> Option<String> {
    SharedConfig::new().resolve_region(&machine.context()).await.ok()?
}

pub(crate) struct Aws {
    credentials: Credentials,
    region: String,
    /// Made on first use. It keeps what the chain gave until that expires.
    signer: Mutex<Option<Signer<Credential>>>,
}

impl Aws {
    pub fn new(credentials: Credentials, region: &str) -> Self {
        Self { credentials, region: region.to_owned(), signer: Mutex::default() }
    }

    pub async fn authorize(&self, http: &Client, request: &mut Request) -> Result<()> {
        match self.bearer_key()? {
            Some(key) => set_bearer(request, &key),
            None => sign(&self.signer(http), request).await,
        }
    }

    pub fn reject(&self) -> bool {
        self.signer.lock().take().is_some()
    }

    /// The environment comes before the store, also when it holds an access key and not a bearer key.
    fn bearer_key(&self) -> Result<Option<Secret>> {
        let env = &self.credentials.machine.env;
        match env.get(BEARER_VARIABLE) {
            Some(key) => Ok(Some(Secret::new(key))),
            None if env.get("AWS_ACCESS_KEY_ID").is_some() => Ok(None),
            None => self.credentials.stored_key(ROUTE),
        }
    }

    fn signer(&self, http: &Client) -> Signer<Credential> {
        let make = || {
            let machine = &self.credentials.machine;
            let context = machine.context().with_http_send(Network { http: http.clone(), detour: None });
            Signer::new(context, Chain { isolated: machine.isolated }, request_signer(&self.region))
        };
        self.signer.lock().get_or_insert_with(make).clone()
    }
}

/// The AWS chain. reqsign's passes over a source that fails, so where the user named one, the machine's own
/// identity is taken out: it must not step in.
#[derive(Debug)]
struct Chain {
    isolated: bool,
}

impl ProvideCredential for Chain {
    type Credential = Credential;

    async fn provide_credential(&self, context: &Context) -> reqsign_core::Result<Option<Credential>> {
        let profile = SharedConfig::new().load(context).await.ok();
        let is_set = |key| profile.as_ref().is_some_and(|profile| profile.get(key).is_some());
        let named = if is_set("credential_process") {
            Some("the profile's `credential_process` gave none (run it yourself to see why)")
        } else if context.env_var("AWS_WEB_IDENTITY_TOKEN_FILE").is_some() && !is_set("credential_source") {
            Some("STS gave none for the token in AWS_WEB_IDENTITY_TOKEN_FILE")
        } else {
            None
        };
        let chain = DefaultCredentialProvider::builder();
        let chain = match named {
            Some(_) => chain.no_ecs().no_imds(),
            None if self.isolated => chain.no_imds(),
            None => chain,
        };
        let found = chain.build().provide_credential(context).await?;
        let why = named.unwrap_or("no source in the AWS chain gave one");
        found.map(Some).ok_or_else(|| reqsign_core::Error::config_invalid(why))
    }
}

fn request_signer(region: &str) -> RequestSigner {
    // Every service but S3 encodes the path a second time for signing, and wants no header for the body's hash.
    RequestSigner::new("bedrock", region)
        .with_percent_encoding_mode(PercentEncodingMode::Double)
        .with_payload_checksum_mode(PayloadChecksumMode::NoHeader)
}

async fn sign(signer: &Signer<Credential>, request: &mut Request) -> Result<()> {
    let failed = |error| failure(&error, "There is no credential for `bedrock`", WAYS);
    let body = request.body().map_or(Some(&[][..]), reqwest::Body::as_bytes);
    let body = body.ok_or_else(|| Error::invalid("A streamed body cannot be signed."))?;
    let mut head = head_of(request)?;
    head.extensions.insert(hex_sha256(&Ring, body).and_then(PayloadHash::new).map_err(failed)?);
    signer.sign(&mut head, None).await.map_err(failed)?;
    *request.headers_mut() = head.headers;
    Ok(())
}

#[cfg(test)]
mod tests {
    use reqsign_aws_v4::StaticCredentialProvider;

    use super::*;

    async fn authorization(keys: StaticCredentialProvider, model: &str, body: &'static str) -> String {
        let at_noon = request_signer("us-east-1").with_time("2027-01-02T12:00:00Z".parse().unwrap());
        let url = format!("https://bedrock-runtime.us-east-1.amazonaws.com/model/{model}/converse-stream");
        let mut request = Request::new(http::Method::POST, url.parse().unwrap());
        request.headers_mut().insert("content-type", "application/json".parse().unwrap());
        *request.body_mut() = Some(body.into());
        sign(&Signer::new(Context::new().with_crypto(Ring), keys, at_noon), &mut request).await.unwrap();
        assert!(!format!("{request:?}").contains("example-"), "{request:?}");
        request.headers()["authorization"].to_str().unwrap().to_owned()
    }

    // The expected values come from botocore's SigV4Auth.

    #[tokio::test]
    async fn a_colon_in_the_model_id_is_encoded_twice() {
        let keys = StaticCredentialProvider::new("AKIDEXAMPLE", "example-secret");
        assert_eq!(
            authorization(keys, "us.amazon.nova-micro-v1%3A0", "{}").await,
            "AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/20270102/us-east-1/bedrock/aws4_request, \
             SignedHeaders=content-type;host;x-amz-date, \
             Signature=a4a3a2427a6d3c1a72e7a9825be6f8476e4f0984a1f471e47963fade3e9368e9"
        );
    }

    #[tokio::test]
    async fn an_arn_and_a_session_token_are_signed() {
        let keys = StaticCredentialProvider::new("AKIDEXAMPLE", "example-secret").with_session_token("example-token");
        let arn = "arn%3Aaws%3Abedrock%3Aus-east-1%3A123456789012%3Aapplication-inference-profile%2Fabc";
        assert_eq!(
            authorization(keys, arn, r#"{"text":"é"}"#).await,
            "AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/20270102/us-east-1/bedrock/aws4_request, \
             SignedHeaders=content-type;host;x-amz-date;x-amz-security-token, \
             Signature=886e5e659af3c116a8ae7ac64328b346657ed47c09be578bcef65c2d80831817"
        );
    }
}
