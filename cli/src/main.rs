//! The `vmux` command.

mod client;
mod doctor;
mod explain;
mod init;
mod launcher;
mod local;
mod manual;
mod programs;
mod service;
mod sign_in;
mod terminal;
mod tokens;

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use vmux_broker::tmux::Server;
use vmux_shared::{
    Instance,
    config::{self, Config, Secret, ServerConfig},
    paths::Paths,
    process::{self, Role},
    sandbox,
};

use crate::terminal::{ReaderGone, print};

/// Holds the owner's token, in place of `--token`, which other users can see in the process list.
const TOKEN_VARIABLE: &str = "VMUX_TOKEN";

/// Tells you which coding agent in tmux needs you, and lets you answer from anywhere.
///
/// With no command, runs the broker, the observer and the gateway until it is stopped.
#[derive(Parser)]
#[command(name = "vmux", version)]
struct Cli {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
struct Options {
    /// The config file; its directory holds the state [default: ~/.vmux/config.yaml]
    #[arg(short, long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The address to listen on [default: 127.0.0.1]
    #[arg(long, global = true)]
    host: Option<String>,
    /// The port to listen on [default: 8787]
    #[arg(long, global = true)]
    port: Option<u16>,
    /// The access token, also read from VMUX_TOKEN. Empty means none, on loopback only [default: a generated one]
    #[arg(long, global = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// List idle shells too
    #[arg(long, global = true)]
    include_shells: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Client(client::Command),
    /// Write a config, after a few questions
    Init(init::Args),
    /// Run vmux as three systemd user units
    #[command(subcommand)]
    Service(service::Action),
    /// Check the set-up, and say how to fix what is wrong
    Doctor,
    Pair(tokens::Pair),
    Token(tokens::Tokens),
    Explain(explain::Explain),
    /// Print the OpenAPI document
    Openapi,
    /// Run the process that talks to tmux
    Broker,
    /// Run the process that reads agent logs
    Observer,
    /// Run the process that serves HTTP
    Gateway,
    /// Print the completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Write the man pages to a directory
    Man {
        directory: PathBuf,
    },
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    process::log_to_stderr();
    run(cli).unwrap_or_else(|error| fail(&error, 1))
}

fn run(Cli { options, command }: Cli) -> Result<ExitCode> {
    if matches!(command, Some(Command::Broker | Command::Observer | Command::Gateway)) {
        launcher::follow_launcher()?;
    }
    let paths = Paths::new(options.config.as_deref())?;
    match command {
        None | Some(Command::Broker) => {
            // One of the three processes is enough to warn about the config.
            let instance = options.instance(paths, command.is_some())?;
            match (Server::locate(&instance), command) {
                (Err(error), _) => return Ok(fail(&error, 2)),
                (_, None) => return launcher::run(&instance, &options),
                (_, Some(_)) => vmux_broker::run(instance)?,
            }
        }
        Some(Command::Observer) => vmux_observer::run(options.instance_without_token(paths)?)?,
        Some(Command::Gateway) => vmux_gateway::run(options.instance_without_token(paths)?)?,
        Some(Command::Client(command)) => return Ok(command.run(paths, &options)),
        Some(Command::Init(args)) => init::run(args, &paths, options.port)?,
        Some(Command::Service(action)) => return action.run(paths, &options),
        Some(Command::Doctor) => return Ok(doctor::run(paths, &options)),
        Some(Command::Pair(pair)) => pair.run(&options.instance(paths, false)?)?,
        Some(Command::Token(tokens)) => tokens.run(&options.instance(paths, false)?)?,
        Some(Command::Openapi) => print(vmux_gateway::openapi())?,
        Some(Command::Explain(explain)) => explain.run(&options.instance(paths, false)?)?,
        Some(Command::Completions { shell }) => manual::print_completions(shell)?,
        Some(Command::Man { directory }) => manual::write_pages(&directory)?,
    }
    Ok(ExitCode::SUCCESS)
}

impl Options {
    fn instance(&self, paths: Paths, warn: bool) -> Result<Instance> {
        let config::Loaded { config, warnings } = config::load(&paths)?;
        for warning in warnings.iter().filter(|_| warn) {
            tracing::warn!("{}: {warning}", paths.config().display());
        }
        Ok(self.lay_over(config, paths))
    }

    /// Only the broker needs the owner's token.
    fn instance_without_token(&self, paths: Paths) -> Result<Instance> {
        let mut instance = self.lay_over(sandbox::load_config_without_token(&paths)?, paths);
        instance.config.server.forget_token();
        Ok(instance)
    }

    /// The config, with the flags laid over it.
    fn lay_over(&self, mut config: Config, paths: Paths) -> Instance {
        let server = &mut config.server;
        self.place(server);
        server.token = self.token().map(Secret).or(server.token.take());
        config.discovery.shells_by_flag = self.include_shells;
        Instance { config, paths }
    }

    fn place(&self, server: &mut ServerConfig) {
        server.host = self.host.clone().unwrap_or(server.host.clone());
        server.port = self.port.unwrap_or(server.port);
    }

    /// These flags, for one of the three processes. The broker gets a token through its environment.
    fn arguments_for(&self, role: Role, paths: &Paths) -> Vec<OsString> {
        let token = match (self.token(), role) {
            (Some(token), _) if token.is_empty() => Some("--token="),
            (None, _) | (Some(_), Role::Broker) => None,
            // The others learn only that a token is set, in case the config has an empty one.
            (Some(_), _) => Some("--token=set"),
        };
        let flags = [
            self.host.as_ref().map(|host| format!("--host={host}")),
            self.port.map(|port| format!("--port={port}")),
            self.include_shells.then(|| "--include-shells".into()),
            token.map(String::from),
        ];
        let config = paths.given_config.iter().flat_map(|path| ["--config".into(), path.into()]);
        config.chain(flags.into_iter().flatten().map(OsString::from)).collect()
    }

    /// A variable that is empty by accident must not switch authentication off.
    fn token(&self) -> Option<String> {
        self.token.clone().or_else(|| std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.is_empty()))
    }
}

fn fail(error: &anyhow::Error, code: u8) -> ExitCode {
    if error.is::<ReaderGone>() {
        return ExitCode::SUCCESS;
    }
    eprintln!("vmux: {}", format!("{error:#}").replace('\n', " "));
    code.into()
}
