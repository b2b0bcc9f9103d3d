//! What a pane is called in each naming mode.

use vmux_proto::{Kind, NamingMode};

use crate::{
    detect::{Identity, Process},
    tmux::query::{Facts, Place},
};

const NAMED_WITH_DIRECTORY: [&str; 8] = ["vi", "vim", "nvim", "git", "less", "man", "htop", "btop"];
/// The options of ssh(1) that take a value.
const SSH_VALUE_OPTIONS: &str = "BbcDEeFIiJLlmOoPpQRSWw";

pub fn name(mode: NamingMode, place: &Place, facts: &Facts, identity: &Identity, processes: &[Process]) -> String {
    let Place { session, window_index, pane_index, window } = place;
    let name = match mode {
        NamingMode::SessionWindowPane => format!("{session}:{window_index}:{pane_index}"),
        NamingMode::SessionPane => format!("{session}:{pane_index}"),
        NamingMode::WindowPane => format!("{window_index}:{pane_index}"),
        NamingMode::Pane => pane_index.to_string(),
        NamingMode::Target => place.target(),
        NamingMode::Title => without_spinner(&facts.title).into(),
        NamingMode::Window => without_spinner(window).into(),
        NamingMode::Command => base_name(&facts.command).into(),
        NamingMode::Smart => smart(facts, identity, processes),
    };
    if name.is_empty() { place.target() } else { name }
}

fn smart(facts: &Facts, identity: &Identity, processes: &[Process]) -> String {
    let (command, directory, title) = (base_name(&facts.command), base_name(&facts.cwd), without_spinner(&facts.title));
    let ssh = processes.iter().find(|process| process.foreground && process.name == "ssh");
    match (command, &identity.agent) {
        ("ssh", _) => ssh.and_then(|ssh| ssh_host(&ssh.argv)).map_or("ssh".into(), |host| format!("ssh:{host}")),
        _ if identity.kind == Kind::Shell => directory.into(),
        (_, Some(agent)) => {
            // tmux's default title is the host name, and an agent's is its own name.
            let host = nix::unistd::gethostname().unwrap_or_default();
            let defaults = ["", command, agent, &format!("{agent} code"), &host.to_string_lossy()];
            if defaults.iter().any(|default| title.eq_ignore_ascii_case(default)) { directory } else { title }.into()
        }
        _ if NAMED_WITH_DIRECTORY.contains(&command) => format!("{command}:{directory}"),
        _ => command.into(),
    }
}

fn ssh_host(argv: &[String]) -> Option<&str> {
    let mut arguments = argv.iter().skip(1);
    while let Some(argument) = arguments.next() {
        let Some(flags) = argument.strip_prefix('-') else {
            return argument.trim_start_matches("ssh://").rsplit('@').next();
        };
        if flags.find(|flag| SSH_VALUE_OPTIONS.contains(flag)).is_some_and(|index| index + 1 == flags.len()) {
            arguments.next();
        }
    }
    None
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(path)
}

/// Drops leading Braille patterns, stars and the other glyphs that spinners are made of.
fn without_spinner(text: &str) -> &str {
    let is_glyph =
        |glyph: char| matches!(glyph, '\u{2800}'..='\u{28ff}' | '✢'..='❋' | '◐'..='◓' | '·' | '*' | '∗' | '★' | '☆');
    text.trim_start_matches(|character: char| is_glyph(character) || character.is_whitespace()).trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ssh_host_is_the_first_argument_that_is_no_option() {
        for line in ["ssh box", "ssh -p 22 me@box uptime", "ssh -tp22 -o A=b box", "ssh -Ai key ssh://me@box"] {
            assert_eq!(ssh_host(&line.split(' ').map(String::from).collect::<Vec<_>>()), Some("box"), "{line}");
        }
    }
}
