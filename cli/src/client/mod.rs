//! The commands for scripts. They go through the gateway, so they do no more than their token allows.

mod act;
mod exit;
mod gateway;
mod look;
mod output;
mod stream;
mod wait;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Subcommand};
use exit::Exit;
use gateway::Gateway;
use output::Output;
use url::Url;
use vmux_shared::{config::HttpUrl, paths::Paths, process};

use crate::Options;

#[derive(Subcommand)]
pub enum Command {
    /// List the panes
    Ls(With<look::Ls>),
    /// Show a pane: its state, its prompt and its last lines
    Show(With<look::Show>),
    /// Send a message to an agent, or text or keys to any pane
    Send(With<act::Send>),
    /// Choose an option of a pane's menu
    Answer(With<act::Answer>),
    /// Wait until a pane stops working
    Wait(With<wait::Wait>),
    /// Start an agent or a shell in a new tmux session, and print its pane id
    New(With<act::New>),
    /// Print events as they happen, through restarts
    Events(With<stream::Events>),
    /// Print one line for tmux's status bar
    Status(With<look::Status>),
    /// Print the id of the pane that has waited longest
    Next(With<look::Next>),
}

#[derive(Args)]
pub struct With<T: Args> {
    #[command(flatten)]
    own: T,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Another vmux. Its token comes from --token or VMUX_TOKEN, never from this machine's config
    #[arg(long, env = "VMUX_URL", value_parser = |text: &str| HttpUrl::try_from(text.to_owned()).map(|url| url.0))]
    url: Option<Url>,
}

impl Command {
    pub fn run(self, paths: Paths, options: &Options) -> ExitCode {
        let result = match self {
            Self::Ls(with) => with.run(paths, options, look::Ls::run),
            Self::Show(with) => with.run(paths, options, look::Show::run),
            Self::Send(with) => with.run(paths, options, act::Send::run),
            Self::Answer(with) => with.run(paths, options, act::Answer::run),
            Self::Wait(with) => with.run(paths, options, wait::Wait::run),
            Self::New(with) => with.run(paths, options, act::New::run),
            Self::Events(with) => with.run(paths, options, stream::Events::run),
            Self::Status(with) => with.run(paths, options, look::Status::run),
            Self::Next(with) => with.run(paths, options, look::Next::run),
        };
        result.map_or_else(|error| crate::fail(&error, Exit::of(&error) as u8), |exit| (exit as u8).into())
    }
}

impl<T: Args> With<T> {
    fn run(
        self,
        paths: Paths,
        options: &Options,
        work: impl AsyncFnOnce(T, &Gateway, Output) -> Result<Exit>,
    ) -> Result<Exit> {
        let gateway = match self.url {
            Some(url) => Gateway::remote(url, options.token())?,
            None => Gateway::local(options.instance(paths, false)?, options)?,
        };
        process::block_on(work(self.own, &gateway, Output { json: self.json }))
    }
}
