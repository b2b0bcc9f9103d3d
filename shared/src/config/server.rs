use std::{fs, net::IpAddr, path::PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

use super::{HttpUrl, lenient};
use crate::paths::Paths;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct ServerConfig {
    pub host: String,
    #[serde(deserialize_with = "lenient::scalar")]
    pub port: u16,
    /// `None` means a generated token; the empty string means open mode.
    pub token: Option<Secret>,
    /// Holds the token, where `token` is not set.
    pub token_file: Option<PathBuf>,
    /// The origin that a proxy serves us under.
    #[serde(deserialize_with = "http_url")]
    pub public_url: Option<Url>,
    /// PEM files. With both, the gateway serves HTTPS.
    pub tls_cert: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
    #[serde(deserialize_with = "lenient::scalar")]
    pub sandbox: bool,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            host: "127.0.0.1".into(),
            port: 8787,
            token: None,
            token_file: None,
            public_url: None,
            tls_cert: None,
            tls_key: None,
            sandbox: true,
        }
    }
}

impl ServerConfig {
    pub fn is_open(&self) -> bool {
        self.token.as_ref().is_some_and(|token| token.0.is_empty())
    }

    /// For a process that needs to know only whether the mode is open.
    pub fn forget_token(&mut self) {
        self.token.take_if(|token| !token.0.is_empty());
    }

    /// Where a browser reaches this instance, without a slash at the end.
    pub fn address(&self) -> String {
        if let Some(url) = &self.public_url {
            return url.as_str().trim_end_matches('/').into();
        }
        match self.bare_host() {
            "0.0.0.0" | "::" => self.origin(&nix::unistd::gethostname().unwrap_or_default().to_string_lossy()),
            host => self.origin(host),
        }
    }

    /// Where a program on this machine reaches it, past any proxy.
    pub fn local_address(&self) -> String {
        self.origin(match self.bare_host() {
            "0.0.0.0" => "127.0.0.1",
            "::" => "::1",
            host => host,
        })
    }

    /// Without the brackets that an IPv6 address may be written in.
    pub fn bare_host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    fn origin(&self, host: &str) -> String {
        let host = if host.contains(':') { format!("[{host}]") } else { host.into() };
        format!("{}://{host}:{}", if self.tls_cert.is_some() { "https" } else { "http" }, self.port)
    }

    /// The code is in the fragment, which a browser sends to no server.
    pub fn sign_in_link(&self, code: &str) -> String {
        format!("{}/#pair={code}", self.address())
    }

    /// The token that the user chose, if any. An empty file is an error, never open mode.
    pub fn configured_token(&self, paths: &Paths) -> Result<Option<Secret>> {
        let (None, Some(file)) = (&self.token, &self.token_file) else { return Ok(self.token.clone()) };
        let file = paths.resolve(file);
        let text =
            fs::read_to_string(&file).with_context(|| format!("cannot read `server.token_file` {}", file.display()))?;
        ensure!(!text.trim().is_empty(), "`server.token_file` {} is empty", file.display());
        Ok(Some(Secret(text.trim().into())))
    }
}

/// `desk.example:8787` is a URL too, whose scheme is `desk.example`.
fn http_url<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Url>, D::Error> {
    Ok(Option::<HttpUrl>::deserialize(deserializer)?.map(|url| url.0))
}

/// Text that `Debug` does not show.
#[derive(Clone, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Secret(pub String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// Whether a host name or address, without a port, can only be this machine.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}
