use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Secret, lenient};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct PushConfig {
    #[serde(deserialize_with = "lenient::or_default")]
    pub apns_key_path: PathBuf,
    #[serde(deserialize_with = "lenient::or_default")]
    pub apns_key_id: String,
    #[serde(deserialize_with = "lenient::or_default")]
    pub apns_team_id: String,
    #[serde(deserialize_with = "lenient::or_default")]
    pub apns_topic: String,
    pub environment: ApnsEnvironment,
    /// Replaces the Apple host that `environment` selects.
    pub apns_url: Option<HttpUrl>,
    #[serde(deserialize_with = "lenient::scalar")]
    pub on_error: bool,
    #[serde(deserialize_with = "lenient::scalar")]
    pub on_done: bool,
    #[serde(deserialize_with = "lenient::scalar")]
    pub cooldown: f64,
    #[serde(deserialize_with = "lenient::scalar")]
    pub grace: f64,
    /// Seconds without a keystroke in tmux after which the person has left the desk.
    #[serde(deserialize_with = "lenient::scalar")]
    pub desk_idle: f64,
    /// The contact that Web Push services see: a `mailto:` or `https:` URL.
    pub vapid_subject: Option<Url>,
    /// Web Push origins that are accepted although they are not public HTTPS.
    #[serde(deserialize_with = "lenient::one_or_many")]
    pub allowed_origins: Vec<HttpUrl>,
    #[serde(deserialize_with = "lenient::or_default")]
    pub ntfy: RelayConfig,
    #[serde(deserialize_with = "lenient::or_default")]
    pub webhook: RelayConfig,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ApnsEnvironment {
    Sandbox,
    Production,
}

/// A server that can read what it is sent. It is off without a `url`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct RelayConfig {
    pub url: Option<HttpUrl>,
    /// Sent as a bearer token.
    pub token: Option<Secret>,
    /// Names the project and the question, in place of a generic sentence.
    #[serde(deserialize_with = "lenient::scalar")]
    pub details: bool,
}

/// An `http` or `https` URL. `Debug` and errors leave out its path, which is often the secret.
#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct HttpUrl(pub Url);

impl TryFrom<String> for HttpUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or("expected a URL that starts with http:// or https://")
    }
}

impl std::fmt::Debug for HttpUrl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl Default for PushConfig {
    fn default() -> Self {
        Self {
            apns_key_path: PathBuf::new(),
            apns_key_id: String::new(),
            apns_team_id: String::new(),
            apns_topic: String::new(),
            environment: ApnsEnvironment::Sandbox,
            apns_url: None,
            on_error: false,
            on_done: true,
            cooldown: 30.0,
            grace: 3.0,
            desk_idle: 30.0,
            vapid_subject: None,
            allowed_origins: Vec::new(),
            ntfy: RelayConfig::default(),
            webhook: RelayConfig::default(),
        }
    }
}

impl PushConfig {
    fn apns_keys_set(&self) -> [bool; 4] {
        let texts = [&self.apns_key_id, &self.apns_team_id, &self.apns_topic].map(|text| !text.is_empty());
        [!self.apns_key_path.as_os_str().is_empty(), texts[0], texts[1], texts[2]]
    }

    pub fn apns_configured(&self) -> bool {
        !self.apns_keys_set().contains(&false)
    }

    /// The TCP ports of the URLs above, which the gateway's sandbox must leave open.
    pub fn ports(&self) -> Vec<u16> {
        let urls = [&self.apns_url, &self.ntfy.url, &self.webhook.url].into_iter().flatten();
        urls.chain(&self.allowed_origins).filter_map(|url| url.0.port_or_known_default()).collect()
    }

    /// Settings that load but cannot work.
    pub fn problems(&self) -> Vec<String> {
        let partial = self.apns_keys_set().contains(&true) && !self.apns_configured();
        let subject = self.vapid_subject.as_ref().is_some_and(|url| !matches!(url.scheme(), "mailto" | "https"));
        let checks = [
            (partial, "APNs is off: it needs `push.apns_key_path`, `apns_key_id`, `apns_team_id` and `apns_topic`"),
            (subject, "`push.vapid_subject` must be a mailto: or https: URL"),
        ];
        checks.into_iter().filter(|(failed, _)| *failed).map(|(_, problem)| problem.to_owned()).collect()
    }
}
