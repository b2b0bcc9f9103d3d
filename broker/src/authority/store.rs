//! The file of named tokens and unspent pairing codes. It holds digests, never a secret.

use std::{fs::File, path::PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tonic::Status;
use vmux_proto::{Credential, Grant};
use vmux_shared::{clock, files};

const VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    version: u32,
    pub tokens: Vec<Named>,
    pub pairings: Vec<Pairing>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Named {
    #[serde(with = "hex")]
    pub digest: Vec<u8>,
    pub grant: Grant,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pairing {
    #[serde(with = "hex")]
    pub digest: Vec<u8>,
    pub grant: Grant,
    /// The id of the token that minted it, which it does not outlive.
    pub issuer: String,
    pub expires_at: u64,
}

pub struct Store {
    path: PathBuf,
    contents: Contents,
}

impl Store {
    pub fn load(path: PathBuf) -> Result<Self> {
        let contents: Contents = match files::read_if_present(&path)? {
            Some(text) => serde_json::from_str(&text).with_context(|| format!("cannot load {}", path.display()))?,
            None => Contents::default(),
        };
        ensure!(contents.version <= VERSION, "{} was written by a newer vmux", path.display());
        Ok(Self { path, contents })
    }

    pub fn live_credentials(&self) -> impl Iterator<Item = Credential> {
        let live = self.contents.tokens.iter().filter(|token| token.grant.is_live(clock::now_millis()));
        live.map(|token| Credential { digest: token.digest.clone(), grant: Some(token.grant.clone()) })
    }

    /// Makes and saves the change, or leaves everything as it was.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Contents) -> Result<T, Status>) -> Result<T, Status> {
        let (mut contents, now) = (Contents { version: VERSION, ..self.contents.clone() }, clock::now_millis());
        contents.tokens.retain(|token| token.grant.is_live(now));
        contents.pairings.retain(|pairing| pairing.expires_at > now && pairing.grant.is_live(now));
        let outcome = change(&mut contents)?;
        let json = serde_json::to_vec_pretty(&contents).unwrap_or_default();
        files::write_atomically(&self.path, &json).map_err(cannot_save)?;
        // Until its folder is synced, a power cut could bring a revoked token back.
        let _ = self.path.parent().map(|folder| File::open(folder)?.sync_all());
        self.contents = contents;
        Ok(outcome)
    }
}

pub fn cannot_save(error: std::io::Error) -> Status {
    Status::unavailable(format!("cannot save the tokens: {}", error.kind()))
}
