//! The gRPC service for tokens, pairing and the audit trail.

use std::sync::Arc;

use tonic::{Code, Request, Response, Status};
use vmux_proto::{
    AuditEntries, AuditEntry, AuditQuery, Empty, Grant, GrantList, IssuedToken, PairRequest, PairingCode, Scope,
    TokenName, credentials_server,
};
use vmux_shared::{
    clock,
    credential::{self, Token},
    files,
    ids::random_hex,
    rpc::Reply,
};

use super::{
    Authority, grants, pairing,
    store::{Contents, Named, Pairing, cannot_save},
    unknown_token,
};
use crate::Broker;

const MAX_TOKENS: usize = 1000;
/// Past this, the oldest code is dropped.
const MAX_PAIRINGS: usize = 64;

pub struct Credentials(pub Arc<Broker>);

impl Authority {
    fn change<T>(&self, change: impl FnOnce(&mut Contents) -> Result<T, Status>) -> Reply<T> {
        if self.open {
            return Err(Status::failed_precondition(
                "with an empty token every caller is the owner; set a token first",
            ));
        }
        let mut state = self.state();
        let outcome = state.store.change(change)?;
        self.publish(&mut state);
        Ok(Response::new(outcome))
    }

    fn rotate_owner(&self, caller: &Grant) -> Reply<IssuedToken> {
        let owner = credential::owner();
        if caller.id != owner.id {
            return Err(Status::permission_denied("only the owner can rotate the owner's token"));
        }
        let file = self.generated.as_ref();
        let file = file.ok_or_else(|| {
            Status::failed_precondition("the owner's token is your own choice; change it where you set it")
        })?;
        let (token, mut state) = (random_hex::<32>(), self.state());
        files::write_atomically(file, format!("{token}\n").as_bytes()).map_err(cannot_save)?;
        state.owner_digest = Token::new(&*token).digest();
        self.publish(&mut state);
        drop(state);
        self.change(|contents| {
            contents.pairings.retain(|pairing| pairing.issuer != owner.id);
            Ok(IssuedToken { token, grant: Some(owner) })
        })
    }
}

fn add(contents: &mut Contents, grant: Grant) -> Result<IssuedToken, Status> {
    if contents.tokens.len() >= MAX_TOKENS {
        return Err(Status::failed_precondition(format!("there are {MAX_TOKENS} tokens already; revoke some")));
    }
    let token = format!("vmux_{}", random_hex::<32>());
    contents.tokens.push(Named { digest: Token::new(&*token).digest(), grant: grant.clone() });
    Ok(IssuedToken { token, grant: Some(grant) })
}

/// Takes the token out, and with it the codes that it minted.
fn remove(contents: &mut Contents, name: &str) -> Result<Grant, Status> {
    // A token can have no name, and a script's variable can be empty by accident.
    if name.is_empty() {
        return Err(Status::invalid_argument("give a token's id or name"));
    }
    let matching = |by: fn(&Grant) -> &String| {
        (0..contents.tokens.len()).filter(|&index| by(&contents.tokens[index].grant) == name).collect::<Vec<_>>()
    };
    let index = match (&matching(|grant| &grant.id)[..], &matching(|grant| &grant.name)[..]) {
        (&[index], _) | (_, &[index]) => index,
        (_, []) => return Err(Status::not_found("no such token")),
        _ => return Err(Status::failed_precondition("several tokens have that name; use an id")),
    };
    let grant = contents.tokens.remove(index).grant;
    contents.pairings.retain(|pairing| pairing.issuer != grant.id);
    Ok(grant)
}

#[tonic::async_trait]
impl credentials_server::Credentials for Credentials {
    async fn create_token(&self, request: Request<Grant>) -> Reply<IssuedToken> {
        let issuer = self.0.authority.check(&request, Scope::Admin)?;
        self.0.authority.change(|contents| add(contents, grants::issue(request.into_inner(), &issuer)?))
    }

    async fn list_tokens(&self, request: Request<Empty>) -> Reply<GrantList> {
        self.0.authority.check(&request, Scope::Admin)?;
        let grants =
            self.0.authority.state().store.live_credentials().filter_map(|credential| credential.grant).collect();
        Ok(Response::new(GrantList { grants }))
    }

    async fn revoke_token(&self, request: Request<TokenName>) -> Reply<Empty> {
        self.0.authority.check(&request, Scope::Admin)?;
        self.0.authority.change(|contents| remove(contents, &request.get_ref().id).map(|_| Empty {}))
    }

    async fn rotate_token(&self, request: Request<TokenName>) -> Reply<IssuedToken> {
        let (caller, name) = (self.0.authority.check(&request, Scope::Admin)?, &request.get_ref().id);
        if *name == credential::owner().id {
            return self.0.authority.rotate_owner(&caller);
        }
        self.0.authority.change(|contents| {
            let grant = remove(contents, name)?;
            grants::within(&grant, &caller)?;
            add(contents, grant)
        })
    }

    async fn create_pairing(&self, request: Request<Grant>) -> Reply<PairingCode> {
        let issuer = self.0.authority.check(&request, Scope::Admin)?;
        let (code, expires_at) = (pairing::new_code(), clock::now_millis() + pairing::LIFETIME.as_millis() as u64);
        self.0.authority.change(|contents| {
            let grant = grants::issue(request.into_inner(), &issuer)?;
            contents
                .pairings
                .insert(0, Pairing { digest: pairing::digest(&code), grant, issuer: issuer.id, expires_at });
            contents.pairings.truncate(MAX_PAIRINGS);
            Ok(PairingCode { code, expires_at })
        })
    }

    async fn pair(&self, request: Request<PairRequest>) -> Reply<IssuedToken> {
        let (authority, PairRequest { code, name }) = (&self.0.authority, request.into_inner());
        authority.state().guesses.admit()?;
        let (name, digest) = (grants::name(&name)?, pairing::digest(&code));
        let issued = authority.change(|contents| {
            let index = contents.pairings.iter().position(|pairing| pairing.digest == digest);
            let index = index.ok_or_else(|| Status::unauthenticated("the code is wrong, spent or expired"))?;
            let grant = contents.pairings.remove(index).grant;
            let name =
                [grant.name.as_str(), &name].into_iter().find(|name| !name.is_empty()).unwrap_or("device").into();
            add(contents, Grant { name, created: clock::now_millis(), ..grant })
        });
        if issued.as_ref().is_err_and(|error| error.code() == Code::Unauthenticated) {
            authority.state().guesses.count_miss();
        }
        issued
    }

    async fn record(&self, request: Request<AuditEntry>) -> Reply<Empty> {
        let (token, mut state) = (Token::of(&request), self.0.authority.state());
        let grant = token
            .grant(&self.0.board.borrow().access)
            .or_else(|| token.grant(&state.ended))
            .ok_or_else(unknown_token)?;
        let appended = state.audit.append(AuditEntry { subject: grant.id, ..request.into_inner() });
        appended.inspect_err(|error| tracing::warn!("cannot write the audit trail: {error}"))?;
        Ok(Response::new(Empty {}))
    }

    async fn list_audit(&self, request: Request<AuditQuery>) -> Reply<AuditEntries> {
        self.0.authority.check(&request, Scope::Admin)?;
        let AuditQuery { before, limit } = *request.get_ref();
        Ok(Response::new(AuditEntries { entries: self.0.authority.state().audit.list(before, limit as usize) }))
    }
}
