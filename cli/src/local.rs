//! How a command reaches the instance on this machine, as its owner.

use anyhow::{Result, anyhow};
use tonic::{Status, transport::Channel};
use vmux_proto::credentials_client::CredentialsClient;
use vmux_shared::{
    Instance,
    config::ServerConfig,
    credential::Token,
    files,
    paths::Socket,
    process::{self, Role},
    rpc,
};

/// The token from the flags, the environment or the config, or else the one that the broker generated.
pub fn owner_token(Instance { config, paths, .. }: &Instance) -> Result<String> {
    match config.server.configured_token(paths)? {
        Some(token) => Ok(token.0),
        None => Ok(files::read_if_present(&paths.generated_token())?.unwrap_or_default().trim().into()),
    }
}

/// The settings of the gateway that runs now. Flags may have given it another address than the config's.
pub fn running_server(instance: &Instance) -> Option<ServerConfig> {
    process::running(&instance.paths, Role::Gateway)?.server
}

pub fn request<T>(instance: &Instance, message: T) -> Result<tonic::Request<T>> {
    Ok(Token::new(owner_token(instance)?).request(message))
}

pub fn credentials(instance: &Instance) -> CredentialsClient<Channel> {
    CredentialsClient::new(rpc::channel(&instance.paths, Socket::Broker))
}

pub fn in_words(status: Status) -> anyhow::Error {
    match status.code() {
        _ if std::error::Error::source(&status).is_some() => {
            anyhow!("vmux is not running on this config; start it first")
        }
        tonic::Code::Unauthenticated => {
            anyhow!("the running vmux has another token; pass it in {}", crate::TOKEN_VARIABLE)
        }
        _ => anyhow!("{}", status.message()),
    }
}
