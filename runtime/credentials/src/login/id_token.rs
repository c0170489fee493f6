//! Checks an OpenID Connect ID token signed with RS256.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RsaPublicKeyComponents};
use serde::Deserialize;
use serde_json::Value;
use snaffle_core::now_ms;

/// How far the two clocks may differ, in seconds.
const SKEW: f64 = 300.0;

/// The issuer's public keys.
#[derive(Deserialize)]
pub(super) struct KeySet {
    keys: Vec<Value>,
}

/// What the token must say.
pub(super) struct Expected<'a> {
    pub issuer: &'a str,
    pub audience: &'a str,
    pub nonce: &'a str,
}

/// The error says what is wrong with the token.
pub(super) fn verify(token: &str, keys: &KeySet, expected: &Expected) -> Result<(), &'static str> {
    let claims = signed_claims(token, keys).ok_or("has a signature that is not the issuer's")?;
    let audiences = claims["aud"].as_array().map_or(std::slice::from_ref(&claims["aud"]), Vec::as_slice);
    if claims["iss"].as_str().map(|issuer| issuer.trim_end_matches('/')) != Some(expected.issuer) {
        Err("is from another issuer")
    } else if !audiences.iter().any(|audience| audience == expected.audience) {
        Err("is for another client")
    } else if claims["nonce"] != expected.nonce {
        Err("is from another login")
    } else if claims["exp"].as_f64().is_none_or(|expiry| (expiry + SKEW) * 1000.0 < now_ms() as f64) {
        Err("has expired (check this machine's clock)")
    } else {
        Ok(())
    }
}

/// The header is not read: the algorithm is fixed, and any of the issuer's keys will do.
fn signed_claims(token: &str, keys: &KeySet) -> Option<Value> {
    let (signed, signature) = token.rsplit_once('.')?;
    let signature = BASE64.decode(signature).ok()?;
    let part = |key: &Value, name| BASE64.decode(key.get(name)?.as_str()?).ok();
    keys.keys
        .iter()
        .filter_map(|key| Some(RsaPublicKeyComponents { n: part(key, "n")?, e: part(key, "e")? }))
        .find(|key| key.verify(&RSA_PKCS1_2048_8192_SHA256, signed.as_bytes(), &signature).is_ok())?;
    serde_json::from_slice(&BASE64.decode(signed.split_once('.')?.1).ok()?).ok()
}
