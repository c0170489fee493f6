//! Encrypts what clients send to workers, since options can hold secrets and both sides meet only in the database.

use ring::{
    aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    hkdf::{HKDF_SHA256, Salt},
    rand::{SecureRandom, SystemRandom},
};
use serde::{Serialize, de::DeserializeOwned};
use snaffle_core::{Error, ErrorCode, Result};

const CLEAR: u8 = 0;
const ENCRYPTED: u8 = 1;
const MIN_KEY_CHARS: usize = 32;

/// The key that a cluster's clients and workers share, if they have one.
#[derive(Clone)]
pub struct Seal(Option<LessSafeKey>);

impl Seal {
    /// The environment variable that holds the key.
    pub const VARIABLE: &str = "SNAFFLE_CLUSTER_KEY";

    /// A seal with this key, or one that leaves messages in the clear.
    pub fn new(key: Option<&str>) -> Result<Self> {
        let Some(key) = key.filter(|key| !key.is_empty()) else { return Ok(Self(None)) };
        if key.len() < MIN_KEY_CHARS {
            let (name, fix) = (Self::VARIABLE, "Make one with `openssl rand -hex 32`");
            return Err(Error::config(format!("{name} must have at least {MIN_KEY_CHARS} characters. {fix}")));
        }
        let secret = Salt::new(HKDF_SHA256, b"snaffle-cluster").extract(key.as_bytes());
        let key = secret.expand(&[b"commands"], &CHACHA20_POLY1305).map_err(broken)?;
        Ok(Self(Some(LessSafeKey::new(UnboundKey::from(key)))))
    }

    pub(crate) fn has_key(&self) -> bool {
        self.0.is_some()
    }

    /// The stored form of a message. It cannot be moved to another session.
    pub(crate) fn close(&self, session_id: &str, message: &impl Serialize) -> Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec(message).map_err(broken)?;
        let Some(key) = &self.0 else {
            bytes.push(CLEAR);
            return Ok(bytes);
        };
        let mut nonce = [0; NONCE_LEN];
        SystemRandom::new().fill(&mut nonce).map_err(broken)?;
        let unique = Nonce::assume_unique_for_key(nonce);
        key.seal_in_place_append_tag(unique, Aad::from(session_id), &mut bytes).map_err(broken)?;
        bytes.extend(nonce);
        bytes.push(ENCRYPTED);
        Ok(bytes)
    }

    pub(crate) fn open<T: DeserializeOwned>(&self, session_id: &str, mut bytes: Vec<u8>) -> Result<T> {
        let mismatch = || Error::config(format!("this client and the worker must have the same {}", Self::VARIABLE));
        let json = match (bytes.pop(), &self.0) {
            (Some(CLEAR), None) => &mut *bytes,
            (Some(ENCRYPTED), Some(key)) => {
                let (sealed, nonce) = bytes.split_last_chunk_mut().ok_or_else(mismatch)?;
                let nonce = Nonce::assume_unique_for_key(*nonce);
                key.open_in_place(nonce, Aad::from(session_id), sealed).map_err(|_| mismatch())?
            }
            _ => return Err(mismatch()),
        };
        serde_json::from_slice(json).map_err(|error| {
            Error::invalid(format!("the worker cannot read this request ({error}). Is it older than the client?"))
        })
    }
}

fn broken(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::InternalError, format!("a message could not be sealed: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_opens_only_with_its_key_and_in_its_session() {
        let [ours, other] = ["a", "b"].map(|letter| Seal::new(Some(&letter.repeat(32))).unwrap());
        let none = Seal::new(None).unwrap();
        let sealed = ours.close("s", &"hunter2").unwrap();
        assert!(!String::from_utf8_lossy(&sealed).contains("hunter2"));
        assert_eq!(ours.open::<String>("s", sealed.clone()).unwrap(), "hunter2");
        for (seal, session) in [(&ours, "t"), (&other, "s"), (&none, "s")] {
            assert!(seal.open::<String>(session, sealed.clone()).is_err());
        }
        assert!(ours.open::<String>("s", none.close("s", &"forged").unwrap()).is_err());
    }
}
