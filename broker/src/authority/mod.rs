//! Who may do what. The gateway admits readers by digest, but only this check lets anything change.

mod audit;
mod grants;
mod pairing;
mod service;
mod store;

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use anyhow::Result;
pub use service::Credentials;
use store::Store;
use tokio::sync::Notify;
use tonic::{Request, Status};
use vmux_proto::{Access, Credential, Grant, Scope, name_of};
use vmux_shared::{
    Instance, clock,
    credential::{self, Token},
    files,
    ids::random_hex,
    process::Role,
};

use crate::board::Publisher;

/// Credentials that have ended but are still known to the audit trail, which hears of a call after it.
const RECENTLY_ENDED: usize = 32;

pub struct Authority {
    publisher: Publisher,
    open: bool,
    /// Where the owner's token is kept, if vmux made it.
    generated: Option<PathBuf>,
    state: Mutex<State>,
    changed: Notify,
}

struct State {
    owner_digest: Vec<u8>,
    store: Store,
    ended: Access,
    guesses: pairing::Throttle,
    audit: audit::Trail,
}

impl Authority {
    pub fn load(Instance { config, paths, .. }: &Instance, publisher: Publisher) -> Result<Self> {
        let (token, generated) = match config.server.configured_token(paths)? {
            Some(token) => (token.0, None),
            None => (files::read_or_create(&paths.generated_token(), random_hex::<32>)?, Some(paths.generated_token())),
        };
        let folder = paths.data_dir(Role::Broker);
        let state = State {
            owner_digest: Token::new(token).digest(),
            store: Store::load(folder.join("tokens.json"))?,
            ended: Access::default(),
            guesses: pairing::Throttle::default(),
            audit: audit::Trail::open(folder),
        };
        let authority =
            Self { publisher, open: config.server.is_open(), generated, state: state.into(), changed: Notify::new() };
        authority.publish(&mut authority.state());
        Ok(authority)
    }

    /// The grant of the credential that came with the call, if it has the scope.
    pub fn check<T>(&self, request: &Request<T>, scope: Scope) -> Result<Grant, Status> {
        let grant = Token::of(request).grant(&self.publisher.current().access).ok_or_else(unknown_token)?;
        if !grant.allows(scope) {
            return Err(Status::permission_denied(format!("this token lacks the {} scope", name_of(scope))));
        }
        Ok(grant)
    }

    /// Withdraws each token as it expires, which ends its streams.
    pub async fn withdraw_expired(&self) -> ! {
        loop {
            let access = self.publisher.current().access.clone();
            let expiries = access.credentials.iter().filter_map(|credential| credential.grant.as_ref()?.expires_at);
            match expiries.min().map(|expiry| expiry.saturating_sub(clock::now_millis())) {
                None => self.changed.notified().await,
                Some(0) => self.publish(&mut self.state()),
                // Not for longer, since the wall clock can jump.
                Some(left) => {
                    drop(tokio::time::timeout(Duration::from_millis(left.min(30_000)), self.changed.notified()).await)
                }
            }
        }
    }

    fn publish(&self, state: &mut State) {
        let owner = Credential { digest: state.owner_digest.clone(), grant: Some(credential::owner()) };
        let access = Access {
            open: self.open,
            credentials: [owner].into_iter().chain(state.store.live_credentials()).collect(),
        };
        let before = self.publisher.current().access.clone();
        let ended = &mut state.ended.credentials;
        let live: HashSet<_> = access.credentials.iter().map(|credential| &credential.digest).collect();
        for mut credential in before.credentials.iter().filter(|known| !live.contains(&known.digest)).cloned() {
            credential.grant.iter_mut().for_each(|grant| grant.expires_at = None);
            ended.insert(0, credential);
        }
        ended.truncate(RECENTLY_ENDED);
        self.publisher.update(|board| board.access = access.into());
        self.changed.notify_one();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("a panic ends the process")
    }
}

fn unknown_token() -> Status {
    Status::unauthenticated("bad or missing token")
}
