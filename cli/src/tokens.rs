//! `vmux token` and `vmux pair`. They speak to the broker, as the owner.

use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use qrcode::{QrCode, render::unicode::Dense1x2};
use serde_json::json;
use vmux_proto::{AuditEntry, Empty, Grant, IssuedToken, Scope, TokenName, name_of};
use vmux_shared::{
    Instance, clock,
    config::is_loopback,
    credential::{self, Token},
    process,
};

use crate::{
    local::{self, in_words},
    terminal::print,
};

/// Create, list, revoke and rotate named tokens
#[derive(Args)]
pub struct Tokens {
    #[command(subcommand)]
    action: Action,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Create a token and print it, this once. It can only read unless you give it scopes
    Create {
        name: String,
        #[command(flatten)]
        limits: Limits,
    },
    /// List the tokens, paired devices among them
    List,
    /// Revoke a token, by its id or name
    Revoke { id: String },
    /// Give a token a new secret and print it
    Rotate {
        /// An id or name; `owner` is the token that vmux generated
        #[arg(default_value = "owner")]
        id: String,
    },
}

/// Show a QR code that signs a phone in with its own token. Piped, print only the code
#[derive(Args)]
pub struct Pair {
    /// What to call the device [default: what it calls itself]
    #[arg(long)]
    name: Option<String>,
    /// Let it change settings and manage tokens too
    #[arg(long)]
    admin: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
struct Limits {
    /// Some of read, answer, prompt, input, create, admin. prompt, input and create can run code
    #[arg(long, visible_alias = "scope", value_delimiter = ',', value_parser = |name: &str| serde_json::from_value::<Scope>(name.into()))]
    scopes: Vec<Scope>,
    /// Limit it to panes and sessions in this directory; may be repeated
    #[arg(long = "directory", value_name = "DIR")]
    directories: Vec<PathBuf>,
    #[arg(long, value_name = "N")]
    requests_per_minute: Option<u32>,
    /// Requests at one time
    #[arg(long, value_name = "N")]
    max_in_flight: Option<u32>,
    /// Live sessions that it has created
    #[arg(long, value_name = "N")]
    max_sessions: Option<u32>,
    /// Such as 90m, 12h or 30d
    #[arg(long, value_name = "TIME")]
    expires_in: Option<jiff::Span>,
}

impl Limits {
    fn grant(self, name: String, default_scopes: &[Scope]) -> Result<Grant> {
        let directory = |path: &PathBuf| {
            path.canonicalize()
                .map(|path| path.to_string_lossy().into_owned())
                .with_context(|| format!("cannot find {}", path.display()))
        };
        let lifetime =
            self.expires_in.map(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours())).transpose()?;
        Ok(Grant {
            name,
            scopes: if self.scopes.is_empty() { default_scopes } else { &self.scopes }
                .iter()
                .map(|&scope| scope.into())
                .collect(),
            directory_prefixes: self.directories.iter().map(directory).collect::<Result<_>>()?,
            requests_per_minute: self.requests_per_minute,
            max_in_flight: self.max_in_flight,
            max_sessions: self.max_sessions,
            expires_at: lifetime.map(|time| clock::now_millis().saturating_add_signed(time.as_millis() as i64)),
            ..Grant::default()
        })
    }
}

impl Tokens {
    pub fn run(self, instance: &Instance) -> Result<()> {
        let owner = Token::new(local::owner_token(instance)?);
        process::block_on(async {
            let mut broker = local::credentials(instance);
            let (done, issued) = match self.action {
                Action::List => {
                    let grants =
                        broker.list_tokens(owner.request(Empty {})).await.map_err(in_words)?.into_inner().grants;
                    return print(if self.json {
                        format!("{}\n", json!(grants))
                    } else {
                        grants.iter().map(row).collect()
                    });
                }
                Action::Create { name, limits } => {
                    let wanted = owner.request(limits.grant(name, &[Scope::Read])?);
                    ("token create".into(), Some(broker.create_token(wanted).await.map_err(in_words)?))
                }
                Action::Rotate { id } => (
                    format!("token rotate {id}"),
                    Some(broker.rotate_token(owner.request(TokenName { id })).await.map_err(in_words)?),
                ),
                Action::Revoke { id } => (
                    format!("token revoke {id}"),
                    broker.revoke_token(owner.request(TokenName { id })).await.map(|_| None).map_err(in_words)?,
                ),
            };
            let issued = issued.map(tonic::Response::into_inner);
            record(instance, &owner, done).await;
            match issued {
                Some(IssuedToken { token, grant }) if self.json => {
                    let mut issued = json!(grant);
                    issued["token"] = token.into();
                    print(format!("{issued}\n"))
                }
                Some(IssuedToken { token, .. }) => print(token + "\n"),
                None => Ok(()),
            }
        })
    }
}

impl Pair {
    pub fn run(self, instance: &Instance) -> Result<()> {
        let mut grant = self.limits.grant(self.name.unwrap_or_default(), &credential::DEVICE_SCOPES)?;
        grant.scopes.extend(self.admin.then_some(i32::from(Scope::Admin)));
        let minted = process::block_on(mint_code(instance, grant))?;
        if !std::io::stdout().is_terminal() {
            return print(minted.code + "\n");
        }
        let server = local::running_server(instance).unwrap_or_else(|| instance.config.server.clone());
        let minutes = minted.expires_at.saturating_sub(clock::now_millis()).div_ceil(60_000);
        let link = server.sign_in_link(&minted.code);
        // Black on white, whatever the terminal's own colours are.
        for line in QrCode::new(&link)?.render::<Dense1x2>().build().lines() {
            println!("\x1b[30;107m{line}\x1b[0m");
        }
        println!("\nScan it, open {link}\nor type {} into the app. It works once, for {minutes} minutes.", minted.code);
        if server.public_url.is_none() && is_loopback(&server.host) {
            println!("A phone cannot reach this address: set server.public_url, for example with `vmux init`.");
        }
        Ok(())
    }
}

pub async fn mint_code(instance: &Instance, grant: Grant) -> Result<vmux_proto::PairingCode> {
    let owner = Token::new(local::owner_token(instance)?);
    let minted = local::credentials(instance).create_pairing(owner.request(grant)).await.map_err(in_words)?;
    record(instance, &owner, "pair".into()).await;
    Ok(minted.into_inner())
}

async fn record(instance: &Instance, owner: &Token, path: String) {
    let entry = AuditEntry { method: "CLI".into(), path, status: 200, ..AuditEntry::default() };
    let _ = local::credentials(instance).record(owner.request(entry)).await;
}

fn row(grant: &Grant) -> String {
    let scopes: Vec<_> = grant.scopes().map(name_of).collect();
    let expiry = grant.expires_at.and_then(|expiry| jiff::Timestamp::from_millisecond(expiry.try_into().ok()?).ok());
    let expiry = expiry.map(|expiry| format!("until {expiry:.0}")).unwrap_or_default();
    format!("{}  {:<20}  {}  {}  {expiry}", grant.id, grant.name, scopes.join(","), grant.directory_prefixes.join(" "))
        .trim_end()
        .to_owned()
        + "\n"
}
