//! Requests to the gateway, and the lookups that several commands share.

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::{Client, ClientBuilder, Method, RequestBuilder, Response};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::time::sleep;
use url::Url;
use vmux_proto::Pane;
use vmux_shared::Instance;

use super::exit::Exit;
use crate::{Options, local, terminal::harmless};

const CONNECT_TIME: Duration = Duration::from_secs(5);
/// Above the longest that the gateway takes to start an agent, or to answer one round of a wait.
const ANSWER_TIME: Duration = Duration::from_secs(60);
pub const RETRY_DELAY: Duration = Duration::from_millis(250);

pub struct Gateway {
    base: Url,
    token: String,
    client: Client,
    pub is_local: bool,
}

#[derive(Deserialize)]
pub struct Page<T> {
    pub items: Vec<T>,
    #[serde(default)]
    cursor: Value,
}

#[derive(Deserialize)]
pub struct Session {
    pub id: String,
    #[serde(rename = "paneID")]
    pub pane_id: Option<String>,
}

impl Gateway {
    pub fn remote(base: Url, token: Option<String>) -> Result<Self> {
        // Loading the root certificates would take longer than all the rest of `vmux status`.
        let builder = if base.scheme() == "https" { builder() } else { builder().tls_certs_only([]) };
        Ok(Self { base, token: token.unwrap_or_default(), client: builder.build()?, is_local: false })
    }

    /// The instance of this config, wherever its flags made it listen.
    pub fn local(instance: Instance, options: &Options) -> Result<Self> {
        let running = local::running_server(&instance);
        // The certificate names the public host. An address that our own gateway is bound to needs no proof.
        let is_ours = running.is_some() && options.host.is_none() && options.port.is_none();
        let mut server = running.unwrap_or_else(|| instance.config.server.clone());
        options.place(&mut server);
        let (base, builder) = (server.local_address(), builder().no_proxy().tls_danger_accept_invalid_certs(is_ours));
        let client = if server.tls_cert.is_some() { builder } else { builder.tls_certs_only([]) }.build()?;
        let base = base.parse().with_context(|| format!("{base} is not an address"))?;
        Ok(Self { base, token: local::owner_token(&instance)?, client, is_local: true })
    }

    /// Each part of `path` is one segment, whatever it holds.
    pub fn request(&self, method: Method, path: &[&str], query: &[(&str, &str)]) -> RequestBuilder {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(path);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        let request = self.client.request(method, url);
        if self.token.is_empty() { request } else { request.bearer_auth(&self.token) }
    }

    /// The response, if it is a success.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.unreachable(error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body: Value = response.json().await.unwrap_or_default();
        let said = [&body["message"], &body["detail"], &body["detail"]["message"], &body["detail"][0]["msg"]];
        let message = said.into_iter().find_map(Value::as_str).map(harmless);
        Err(Exit::of_http(status.as_u16()).because(message.unwrap_or_else(|| format!("the server answered {status}"))))
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &[&str], query: &[(&str, &str)]) -> Result<T> {
        self.read(self.request(Method::GET, path, query)).await
    }

    pub async fn post(&self, path: &[&str], query: &[(&str, &str)], body: &Value) -> Result<Value> {
        self.read(self.request(Method::POST, path, query).json(body)).await
    }

    async fn read<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let response = self.send(request.timeout(ANSWER_TIME)).await?;
        let bytes = response.bytes().await.map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(if bytes.is_empty() { b"null" } else { &bytes }).context("the answer is not vmux's")
    }

    pub fn unreachable(&self, error: reqwest::Error) -> anyhow::Error {
        let (origin, error) = (self.base.origin().ascii_serialization(), anyhow::Error::from(error));
        Exit::Unavailable.because(format!("cannot reach vmux at {origin}: {}", error.root_cause()))
    }

    pub async fn panes(&self) -> Result<Vec<Pane>> {
        Ok(self.get::<Page<Pane>>(&["v2", "panes"], &[]).await?.items)
    }

    /// By id, target, name or session id. A name that two panes have is refused.
    pub async fn pane(&self, wanted: &str) -> Result<Pane> {
        let panes = self.panes().await?;
        let session = match uuid::Uuid::parse_str(wanted) {
            Ok(_) => self.get::<Session>(&["v2", "sessions", wanted], &[]).await?.pane_id,
            Err(_) => None,
        };
        let id = session.as_deref().unwrap_or(wanted);
        let exact = panes.iter().find(|pane| pane.id == id || pane.target == id);
        let named: Vec<_> = panes.iter().filter(|pane| pane.name == wanted).collect();
        match (exact, &named[..]) {
            (Some(pane), _) | (None, &[pane]) => Ok(pane.clone()),
            (None, []) => Err(Exit::NotFound.because(format!("no pane is called {wanted}; `vmux ls` lists them"))),
            (None, _) => Err(Exit::Invalid.because(format!("{} panes are called {wanted}; use an id", named.len()))),
        }
    }

    /// The id of the session that the pane runs. There is none while the agent workspace is off.
    pub async fn session_of(&self, pane: &Pane) -> Result<Option<String>> {
        let mut cursor = None::<String>;
        while pane.agent.is_some() {
            let query = Vec::from_iter(cursor.as_deref().map(|cursor| ("cursor", cursor)));
            let page: Page<Session> = match self.get(&["v2", "sessions"], &query).await {
                Err(error) if Exit::of(&error) == Exit::Unavailable && self.workspace_is_off().await => break,
                page => page?,
            };
            let found = page.items.into_iter().find(|session| session.pane_id.as_ref() == Some(&pane.id));
            cursor = page.cursor["next"].as_str().map(String::from);
            if found.is_some() || cursor.is_none() {
                return Ok(found.map(|session| session.id));
            }
        }
        Ok(None)
    }

    async fn workspace_is_off(&self) -> bool {
        let config = self.get::<Value>(&["api", "config"], &[]).await;
        config.is_ok_and(|config| config["experimental_agent_workspace_enabled"] == false)
    }
}

/// Repeats a call that is safe to repeat, for as long as vmux is unavailable.
pub async fn persist<T>(call: impl AsyncFn() -> Result<T>) -> Result<T> {
    loop {
        match call().await {
            Err(error) if Exit::of(&error) == Exit::Unavailable => sleep(RETRY_DELAY).await,
            result => return result,
        }
    }
}

fn builder() -> ClientBuilder {
    vmux_gateway::http_client().connect_timeout(CONNECT_TIME)
}
