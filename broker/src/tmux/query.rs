//! The two things that vmux asks tmux: which panes there are, and what some of them show.

use vmux_shared::ids::{Incarnation, PaneId};

use super::{Batch, Reply, Tmux, TmuxError};
use crate::detect::Geometry;

#[derive(Debug, Default)]
pub struct Listing {
    pub version: String,
    pub server: (u32, u64),
    /// Our client is all that keeps the server from exiting, or may be.
    pub should_leave: bool,
    /// The epoch second of the latest keystroke in any attached client.
    pub typed_at: u64,
    /// In tmux's order. A pane in a linked window or a grouped session is listed more than once.
    pub panes: Vec<Listed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub incarnation: Incarnation,
    pub place: Place,
    /// `None` for a dead pane, whose tty's name may be another's by now.
    pub tty: Option<String>,
    /// The epoch second of the last output anywhere in the pane's window.
    pub activity: u64,
    /// Differs when something changed without a write to the tty, such as the size or the title.
    pub outline: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub session: String,
    pub window_index: u32,
    pub pane_index: u32,
    pub window: String,
}

impl Place {
    pub fn target(&self) -> String {
        format!("{}:{}.{}", self.session, self.window_index, self.pane_index)
    }
}

/// This runs often, so it leaves out the command and path, for which tmux reads `/proc`.
pub async fn list(tmux: &Tmux) -> Result<Listing, TmuxError> {
    let outline = "pane_width} #{pane_height} #{history_size} #{cursor_x} #{cursor_y} #{pane_title";
    let place = ["session_name", "window_index", "pane_index", "window_name"];
    let variables =
        [&["pane_id", "pane_pid", "pane_dead", "pane_tty", "window_activity", outline], &place[..]].concat();
    let mut batch = Batch::default();
    batch.print(None, "server", &["pid", "start_time", "version", "exit-unattached"]);
    batch.line(format!("list-clients -F {}", batch.format("client", &["client_activity"])));
    batch.line(format!("list-panes -a -F {}", batch.format("pane", &variables)));

    Ok(read_listing(&tmux.run(batch).await?))
}

pub fn read_listing(reply: &Reply) -> Listing {
    let mut listing = Listing::default();
    for record in reply.records() {
        match record[..] {
            ["server", pid, start, version, exit_unattached, _] => {
                (listing.server, listing.version) = ((number(pid), number(start)), version.into());
                listing.should_leave = exit_unattached == "1";
            }
            ["client", activity, _] => {
                listing.should_leave = false;
                listing.typed_at = listing.typed_at.max(number(activity));
            }
            ["pane", id, pid, dead, tty, activity, outline, session, window_index, pane_index, window, _] => {
                let Ok(pane) = id.parse() else { continue };
                let (server_pid, server_start) = listing.server;
                listing.panes.push(Listed {
                    incarnation: Incarnation { server_pid, server_start, pane, pane_pid: number(pid) },
                    place: Place {
                        session: printable(session),
                        window_index: number(window_index),
                        pane_index: number(pane_index),
                        window: printable(window),
                    },
                    tty: (dead != "1").then(|| tty.into()),
                    activity: number(activity),
                    outline: outline.into(),
                });
            }
            _ => {}
        }
    }
    listing.should_leave |= listing.panes.is_empty();
    listing
}

/// A pane's own state, apart from its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub geometry: Geometry,
    pub history_size: u32,
    pub dead: bool,
    /// Copy mode or another, which would swallow keys.
    pub in_mode: bool,
    pub input_off: bool,
    /// Keys would go to every pane of the window.
    pub synchronized: bool,
    pub title: String,
    pub command: String,
    pub cwd: String,
}

pub struct Capture {
    pub incarnation: Incarnation,
    pub facts: Facts,
    /// The visible lines, with attributes.
    pub screen: String,
    /// History and the visible lines, plain, if they were asked for.
    pub with_history: Option<String>,
}

/// Captures each pane, with so many lines of history. A pane that has gone is left out.
pub async fn capture(tmux: &Tmux, panes: &[(PaneId, Option<u32>)]) -> Result<Vec<Capture>, TmuxError> {
    let numbers = "pid} #{start_time} #{pane_pid} #{pane_width} #{pane_height} #{cursor_x} #{cursor_y} \
        #{history_size} #{cursor_flag} #{alternate_on} #{pane_dead} #{pane_in_mode} #{pane_input_off} #{pane_synchronized";
    let mut batch = Batch::default();
    for &(pane, history) in panes {
        batch.print(
            Some(pane),
            "pane",
            &["pane_id", numbers, "pane_title", "pane_current_command", "pane_current_path"],
        );
        batch.line(format_args!("capture-pane -peJ -t {pane}"));
        if let Some(lines) = history {
            batch.print(None, "history", &[]).line(format_args!("capture-pane -pJ -S -{lines} -t {pane}"));
        }
    }
    Ok(read_captures(&tmux.run(batch).await?))
}

pub fn read_captures(reply: &Reply) -> Vec<Capture> {
    let records = reply.records();
    let captures = records.iter().enumerate().filter_map(|(index, record)| {
        let ["pane", id, numbers, title, command, cwd, screen] = record[..] else { return None };
        let numbers: [u64; 14] = numbers.split(' ').map(number).collect::<Vec<_>>().try_into().ok()?;
        let [server_pid, server_start, pid, cols, rows, x, y, history_size, flags @ ..] = numbers;
        let [cursor_visible, alternate, dead, in_mode, input_off, synchronized] = flags.map(|flag| flag != 0);
        let [cols, rows, x, y] = [cols, rows, x, y].map(|cells| cells as u16);
        // For a missing pane `display` describes another one, but `capture-pane` prints nothing.
        let pane = id.parse().ok().filter(|_| !screen.is_empty())?;
        Some(Capture {
            incarnation: Incarnation { server_pid: server_pid as u32, server_start, pane, pane_pid: pid as u32 },
            facts: Facts {
                geometry: Geometry { cols, rows, cursor: (x, y), cursor_visible, alternate },
                history_size: history_size as u32,
                dead,
                in_mode,
                input_off,
                synchronized,
                title: printable(title),
                command: printable(command),
                cwd: printable(cwd),
            },
            screen: screen.into(),
            with_history: records
                .get(index + 1)
                .filter(|next| next[0] == "history")
                .and_then(|next| next.get(1))
                .map(|&text| text.into()),
        })
    });
    captures.collect()
}

fn number<T: std::str::FromStr + Default>(text: &str) -> T {
    text.parse().unwrap_or_default()
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
