//! Who can reach the gateway, and what protects the token on its way.

use vmux_shared::{Instance, config::is_loopback};

use super::Findings;

const SHORTEST_SAFE_TOKEN: usize = 16;
const GENERATE: &str = "remove `server.token`, so that vmux generates one, and restart it";

pub fn check(instance: &Instance, findings: &mut Findings) {
    let (Instance { config, paths }, running) = (instance, crate::local::running_server(instance));
    let server = running.as_ref().unwrap_or(&config.server);
    let (local, address) = (is_loopback(&server.host), format!("{} port {}", server.host, server.port));
    if local {
        findings.ok(format!("{address} is reachable only from this machine"));
    } else if server.tls_cert.is_some() {
        findings.ok(format!("{address} is open to the network, over HTTPS"));
    } else {
        findings.warning(
            format!("{address} is open to the network over plain HTTP, which shows the token to anyone on the way"),
            "set `server.tls_cert` and `server.tls_key`, or listen on 127.0.0.1 behind Tailscale or a proxy",
        );
    }

    if let Some(url) = &server.public_url {
        if url.scheme() == "https" || url.host_str().is_some_and(is_loopback) {
            findings.ok(format!("the public URL is {url}"));
        } else {
            let fact = format!("{url} is not HTTPS, so a phone cannot install the app or get notifications");
            findings.warning(fact, "use a recipe from docs/remote-access.md");
        }
    }

    let token = config.server.configured_token(paths).ok().flatten();
    if server.is_open() && (!local || server.public_url.is_some()) {
        findings.problem("the token is empty, which works only on loopback and with no proxy", GENERATE);
    } else if server.is_open() {
        findings.warning("the token is empty, so every user of this machine can type into your panes", GENERATE);
    } else if token.is_some_and(|token| token.0.len() < SHORTEST_SAFE_TOKEN) {
        findings.warning(format!("the token has fewer than {SHORTEST_SAFE_TOKEN} characters"), GENERATE);
    } else {
        findings.ok("every request needs a token");
    }
}
