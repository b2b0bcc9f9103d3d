//! The one place that types into a pane. tmux itself checks, in the same batch, that the pane is still
//! what the caller just saw.

use unicode_width::UnicodeWidthStr;
use vmux_shared::{clock, ids::Incarnation};

use super::{
    Batch, Tmux, TmuxError,
    channel::PATIENCE,
    query::Facts,
    quote,
    quote::{format_operand, row_pattern},
};

#[derive(Clone, Copy, Debug)]
pub enum Stroke<'a> {
    /// A tmux key name from a fixed list, or one character. tmux types an unknown name as text.
    Key(&'a str),
    /// Bracketed if the program asked for that. Newlines arrive as a terminal would paste them, as CR,
    /// unless `verbatim`.
    Paste { text: &'a str, verbatim: bool },
}

/// What must still hold for anything to be typed.
pub struct Guard<'a> {
    pub incarnation: Incarnation,
    pub facts: &'a Facts,
    pub tmux_version: &'a str,
    /// The same command is in the foreground.
    pub same_command: bool,
    /// Nothing has scrolled, and the cursor has not moved.
    pub same_cursor: bool,
    /// Each of these is somewhere on the screen.
    pub rows: &'a [String],
}

/// Whether tmux delivered the strokes. If not, the guard failed and it typed none.
pub async fn send(tmux: &Tmux, guard: &Guard<'_>, strokes: &[Stroke<'_>]) -> Result<bool, TmuxError> {
    let pane = guard.incarnation.pane;
    let (mut batch, mut steps, mut buffers) = (Batch::default(), Vec::new(), Vec::new());
    // From 3.7, `send-keys` does nothing if the client it picks is read-only. It picks none of this name.
    let version = guard.tmux_version.trim_start_matches(|character: char| !character.is_ascii_digit());
    let client = if version >= "3.7" { format!("-c vmux-{} ", batch.nonce()) } else { String::new() };
    for stroke in strokes {
        match *stroke {
            Stroke::Key(key) => steps.push(format!("send-keys {client}-t {pane} -- {}", quote(key))),
            Stroke::Paste { text: "", .. } => {}
            Stroke::Paste { text, verbatim } => {
                // The text stays outside the `if`, whose branch the server leaks.
                let buffer = format!("vmux-{}-{}", batch.nonce(), buffers.len());
                batch.line(format_args!("set-buffer -b {buffer} -- {}", quote(text)));
                steps.push(format!("paste-buffer -p{} -b {buffer} -t {pane}", if verbatim { "r" } else { "" }));
                buffers.push(buffer);
            }
        }
    }
    if guard.facts.in_mode {
        steps.insert(0, format!("copy-mode -q -t {pane}"));
    }
    steps.push(format!("display-message -p {}", batch.format("sent", &[])));
    let mut branch = steps.join(" ; ");
    if guard.facts.synchronized {
        // The restoring command has a line of its own, so that no error skips it.
        branch = format!("set -p -t {pane} synchronize-panes off ; {branch}\n{}", restore_sync(tmux, guard).await?);
    }
    batch.line(format_args!("if -F -t {pane} {} {{ {branch} }}", quote(condition(guard))));
    for buffer in buffers {
        batch.line(format_args!("delete-buffer -b {buffer}"));
    }
    Ok(tmux.run(batch).await?.record("sent").is_some())
}

/// The command that puts `synchronize-panes` back: the pane's own value, or its window's.
async fn restore_sync(tmux: &Tmux, guard: &Guard<'_>) -> Result<String, TmuxError> {
    let (pane, mut batch) = (guard.incarnation.pane, Batch::default());
    batch.print(None, "option", &[]).line(format_args!("show -pqv -t {pane} synchronize-panes"));
    Ok(match tmux.run(batch).await?.record("option").as_deref() {
        Some(["on\n"]) => format!("set -p -t {pane} synchronize-panes on"),
        _ => format!("set -pu -t {pane} synchronize-panes"),
    })
}

fn condition(guard: &Guard) -> String {
    let (Incarnation { server_pid, server_start, pane, pane_pid }, facts) = (guard.incarnation, guard.facts);
    // Pasting into a dead pane crashes tmux 3.3a. The deadline keeps a server that hung from typing
    // long after the caller was told that it had failed.
    let deadline = clock::now() as u64 + PATIENCE.as_secs() - 1;
    let mut actual = format!(
        "#{{pid}} #{{start_time}} #{{pane_id}} #{{pane_pid}} #{{pane_dead}} #{{pane_input_off}} \
         #{{?pane_in_mode,1,0}} #{{pane_synchronized}} #{{e|<:#{{T;l:%s}},{deadline}}}"
    );
    let [in_mode, synchronized] = [facts.in_mode, facts.synchronized].map(u8::from);
    let mut expected = format!("{server_pid} {server_start} {pane} {pane_pid} 0 0 {in_mode} {synchronized} 1");
    if guard.same_command {
        actual += " #{pane_current_command}";
        expected += &format!(" {}", format_operand(&facts.command));
    }
    if guard.same_cursor {
        actual += " #{history_size} #{cursor_x} #{cursor_y}";
        expected += &format!(" {} {} {}", facts.history_size, facts.geometry.cursor.0, facts.geometry.cursor.1);
    }
    // tmux searches row by row, so a line that it wrapped can never match.
    let searchable = |row: &&String| row.width() <= facts.geometry.cols.into() && !row.contains(char::is_control);
    for row in guard.rows.iter().filter(searchable) {
        actual += &format!("#{{?#{{C/r:{}}},1,0}}", format_operand(&row_pattern(row)));
        expected += "1";
    }
    format!("#{{==:{actual},{expected}}}")
}
