//! One step of answering an agent's dialog. Each is tied to the prompt that the observer verified.

use tonic::Status;
use vmux_proto::{
    AgentAddress, AnswerRequest, Grant, Kind, MenuOption, PromptKind, RowTick, WrittenAnswer, answer_request::Action,
};

use super::{is_addressee, turn_with};
use crate::{
    Broker,
    board::PaneView,
    detect::{Prompt, TextTarget},
    input::{EFFECT_TIME, Expect, MAX_MOVES, Turn, printable, prompt_changed, same_prompt},
    tmux::send::Stroke,
};

/// Codex's keys for a question that does not block the turn, and for a note on one that does.
const EXPAND: &str = "S-Left";
const SKIP: &str = "C-]";
const NOTES: &str = "Tab";

pub async fn answer(broker: &Broker, grant: &Grant, request: AnswerRequest) -> Result<(), Status> {
    let to = request.to.unwrap_or_default();
    let turn = turn_with(broker, grant, &to).await?;
    let mut dialog = Dialog { turn, to: &to, fingerprint: &request.prompt_fingerprint };
    let is_question = dialog.prompt()?.kind == PromptKind::Question;
    let is_codex_question = is_question && dialog.turn.view.identity.kind == Kind::Codex;
    match request.action {
        Some(Action::Choose(key)) => dialog.choose(&key, |_| true).await,
        Some(Action::Tick(RowTick { key, checked })) => dialog.choose(&key, |row| row.checked == Some(!checked)).await,
        Some(Action::Dismiss(_)) => dialog.send(&[Stroke::Key("Escape")]).await,
        Some(Action::Write(WrittenAnswer { key, text })) if is_question => dialog.write(&key, &text).await,
        Some(Action::Expand(_)) if is_codex_question => dialog.send(&[Stroke::Key(EXPAND)]).await,
        Some(Action::Skip(_)) if is_codex_question => dialog.send(&[Stroke::Key(SKIP)]).await,
        _ => Err(Status::failed_precondition("this dialog cannot be answered in that way")),
    }
}

struct Dialog<'a> {
    turn: Turn<'a>,
    to: &'a AgentAddress,
    fingerprint: &'a str,
}

impl Dialog<'_> {
    fn prompt(&self) -> Result<Prompt, Status> {
        same_prompt(&self.turn.view, self.fingerprint)?;
        self.turn.view.verdict.prompt.clone().ok_or_else(prompt_changed)
    }

    /// Types into the prompt exactly as it was last seen, and waits for it to change.
    async fn send(&mut self, strokes: &[Stroke<'_>]) -> Result<(), Status> {
        let seen = self.prompt()?;
        self.turn.await_hearing().await?;
        let unchanged = |view: &PaneView| view.verdict.prompt.as_ref() == Some(&seen);
        let check = |view: &PaneView| {
            is_addressee(view, self.to)?;
            same_prompt(view, self.fingerprint)?;
            unchanged(view).then_some(Expect::SameScreen).ok_or_else(prompt_changed)
        };
        self.turn.deliver(strokes, check).await?;
        self.turn.wait_for(EFFECT_TIME, |view| !unchanged(view)).await;
        Ok(())
    }

    /// Moves the highlight until the row with this key is on screen and `reached`.
    async fn approach(&mut self, key: &str, reached: impl Fn(&MenuOption) -> bool) -> Result<MenuOption, Status> {
        // A row without a number, such as Submit, comes last.
        let place = |key: &str| key.parse().unwrap_or(usize::MAX);
        for _ in 0..MAX_MOVES {
            let Prompt { menu, clipped, .. } = self.prompt()?;
            let highlight = menu.iter().find(|row| row.selected).map(|row| place(&row.key));
            match (menu.iter().find(|row| row.key == key), highlight) {
                (Some(row), _) if reached(row) => return Ok(row.clone()),
                (row, Some(highlight)) if row.is_some() || clipped => {
                    self.send(&[Stroke::Key(if highlight > place(key) { "Up" } else { "Down" })]).await?;
                }
                _ => break,
            }
        }
        Err(Status::aborted("that option is not in the menu now showing"))
    }

    async fn choose(&mut self, key: &str, is_needed: impl Fn(&MenuOption) -> bool) -> Result<(), Status> {
        let row = self.approach(key, |_| true).await?;
        if is_needed(&row) { self.turn.choose(self.fingerprint, key).await } else { Ok(()) }
    }

    async fn write(&mut self, key: &str, text: &str) -> Result<(), Status> {
        let mut text = printable(text)?.trim().to_owned();
        if text.ends_with('\\') {
            text.push(' ');
        }
        self.open_field(key).await?;
        let prompt = self.prompt()?;
        if prompt.text_goes_to != TextTarget::Field || prompt.controls.field_filled {
            return Err(Status::failed_precondition("the dialog has no empty text field"));
        }
        // Enter would choose the highlighted row if the paste had not gone into the field.
        let paste = Stroke::Paste { text: &text, verbatim: false };
        self.send(&[paste]).await?;
        let filled = self.prompt().is_ok_and(|prompt| prompt.text_goes_to == TextTarget::Field);
        let submitted = if filled { self.send(&[Stroke::Key("Enter")]).await } else { Err(prompt_changed()) };
        submitted.map_err(|error| Status::unknown(error.message()))
    }

    /// Choosing the field's row would submit it empty in some dialogs, so the highlight is moved there
    /// instead. Codex's "None of the above" then takes the text as a note.
    async fn open_field(&mut self, key: &str) -> Result<(), Status> {
        if !self.prompt()?.menu.is_empty() {
            self.approach(key, |row| row.selected).await?;
        }
        if self.turn.view.identity.kind == Kind::Codex && self.prompt()?.text_goes_to == TextTarget::Menu {
            self.send(&[Stroke::Key(NOTES)]).await?;
        }
        Ok(())
    }
}
