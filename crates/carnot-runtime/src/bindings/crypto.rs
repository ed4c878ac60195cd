//! `#crypto`: hashes, HMAC and random bytes.

use std::sync::Arc;

use carnot::{Buffer, Bytes, Object, Result};
use digest::core_api::BlockSizeUser;
use digest::{Digest, FixedOutput, KeyInit, Update};
use hmac::SimpleHmac;

use super::{coded, export};
use crate::host::Host;

/// A hash or an HMAC on its way.
trait State: Send {
    fn add(&mut self, bytes: &[u8]);
    fn result(&self) -> Vec<u8>;
    fn duplicate(&self) -> Box<dyn State>;
}

impl<T: Update + FixedOutput + Clone + Send + 'static> State for T {
    fn add(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn result(&self) -> Vec<u8> {
        self.clone().finalize_fixed().to_vec()
    }

    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

/// With a key, starts an HMAC.
fn start<D: Digest + BlockSizeUser + Update + FixedOutput + Clone + Send + 'static>(
    key: Option<&[u8]>,
) -> Box<dyn State> {
    match key {
        Some(key) => Box::new(SimpleHmac::<D>::new_from_slice(key).expect("a key may have any length")),
        None => Box::new(D::new()),
    }
}

type Start = fn(Option<&[u8]>) -> Box<dyn State>;

const ALGORITHMS: &[(&str, Start)] = &[
    ("md5", start::<md5::Md5>),
    ("sha1", start::<sha1::Sha1>),
    ("sha224", start::<sha2::Sha224>),
    ("sha256", start::<sha2::Sha256>),
    ("sha3-256", start::<sha3::Sha3_256>),
    ("sha3-512", start::<sha3::Sha3_512>),
    ("sha384", start::<sha2::Sha384>),
    ("sha512", start::<sha2::Sha512>),
    ("sha512-256", start::<sha2::Sha512_256>),
];

struct Hasher(Box<dyn State>);

#[carnot::class]
impl Hasher {
    #[js(constructor)]
    fn new(algorithm: String, key: Option<Bytes>) -> Result<Self> {
        let plain = |name: &str| name.to_lowercase().trim_start_matches("rsa-").replace('-', "");
        let (_, start) = ALGORITHMS
            .iter()
            .find(|(name, _)| plain(name) == plain(&algorithm))
            .ok_or_else(|| coded("Error", "ERR_CRYPTO_INVALID_DIGEST", "Digest method not supported"))?;
        Ok(Hasher(start(key.as_ref().map(|key| &key.0[..]))))
    }

    fn update(&mut self, bytes: Buffer) -> Result<()> {
        bytes.with_bytes(|bytes| self.0.add(bytes))
    }

    fn digest(&self) -> Bytes {
        Bytes(self.0.result())
    }

    fn copy(&self) -> Hasher {
        Hasher(self.0.duplicate())
    }
}

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    exports.set("Hasher", exports.realm()?.class::<Hasher>()?)?;
    export!(exports, host {
        "algorithms": ALGORITHMS.iter().map(|&(name, _)| name).collect::<Vec<_>>(),
        "areEqual": |Bytes(left): Bytes, Bytes(right): Bytes| bool::from(subtle::ConstantTimeEq::ct_eq(&left[..], &right)),
        "fillRandom": |bytes: Buffer| bytes.with_bytes(|bytes| getrandom::fill(bytes).map_err(|error| error.to_string())),
    })
}
