//! The man pages and shell completions, both made from the command line's own definition.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;

pub fn print_completions(shell: Shell) -> Result<()> {
    // The generator panics on a write error, such as a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "vmux", &mut script);
    crate::terminal::print(script)
}

pub fn write_pages(directory: &Path) -> Result<()> {
    let written = fs::create_dir_all(directory).and_then(|()| clap_mangen::generate_to(Cli::command(), directory));
    written.with_context(|| format!("cannot write the man pages to {}", directory.display()))
}
