//! Choosing an option of the prompt that the caller saw, and of no other.

use std::time::Duration;

use tokio::time::Instant;
use tonic::{Code, Status};
use vmux_proto::{Grant, Kind, Scope, SelectRequest};

use super::{
    Expect, Input, Turn,
    text::printable,
    turn::{prompt_changed, same_prompt},
};
use crate::{
    board::PaneView,
    detect::{Refusal, Step},
    tmux::send::Stroke,
};

/// So soon after an answer, a select that names no prompt is taken for a double tap.
const DOUBLE_TAP: Duration = Duration::from_secs(1);
/// How long a dialog may take to show what a key did.
pub const EFFECT_TIME: Duration = Duration::from_millis(1500);
/// More than the rows of any menu.
pub const MAX_MOVES: usize = 64;

/// The last answer given in a pane: the prompt's fingerprint, and when its effect was seen.
#[derive(Default)]
pub struct Answers(Option<(String, Instant)>);

impl Input {
    pub async fn select(&self, grant: &Grant, request: &SelectRequest) -> Result<(), Status> {
        let arrived = Instant::now();
        let on_arrival = self.board.borrow().find(&request.id).and_then(|view| view.pane.prompt_fingerprint.clone());
        let mut turn = self.turn(grant, &request.id).await.map_err(|error| match error.code() {
            Code::NotFound if request.prompt_fingerprint.is_some() => prompt_changed(),
            Code::NotFound => Status::invalid_argument(error.message()),
            _ => error,
        })?;
        let showing = turn.view.pane.prompt_fingerprint.clone();
        if let (None, Some((answered, at))) = (&request.prompt_fingerprint, &turn.answers.0)
            && arrived < *at + DOUBLE_TAP
            && showing.as_ref() != Some(answered)
        {
            return Err(Status::aborted("a prompt in this pane was answered a moment ago"));
        }
        // A plain program's prompt may be newer than the board. An agent's cannot have been seen, then.
        let meant = request.prompt_fingerprint.clone().or(on_arrival);
        match (meant, showing) {
            (Some(fingerprint), _) => turn.choose(&fingerprint, &request.key).await,
            (None, Some(_)) if turn.view.identity.agent.is_some() => Err(prompt_changed()),
            (None, Some(fingerprint)) => turn.choose(&fingerprint, &request.key).await,
            (None, None) => turn.answer_unread(&request.key).await,
        }
    }
}

impl Turn<'_> {
    /// Presses what this dialog needs for the option, and waits to see it take effect. The key that
    /// chooses is pressed once: if it seems lost, a second could answer the next prompt.
    pub async fn choose(&mut self, fingerprint: &str, key: &str) -> Result<(), Status> {
        let mut stays_open = None;
        for _ in 0..MAX_MOVES {
            self.settle().await?;
            same_prompt(&self.view, fingerprint)?;
            let verdict = self.view.verdict.clone();
            let prompt = verdict.prompt.as_ref().ok_or_else(prompt_changed)?;
            let option = prompt.menu.iter().find(|option| option.key == key);
            let stays_open =
                *stays_open.get_or_insert(option.is_some_and(|option| option.freeform || option.checked.is_some()));
            let step = match prompt.next_step(key) {
                Err(Refusal::Draft) => {
                    return Err(Status::failed_precondition("a draft holds the keyboard; send or clear it first"));
                }
                Ok(Step::Focused) => return Ok(()),
                Ok(step) if option.is_some() => step,
                _ if self.takes_any_answer() => unread_step(key)?,
                _ => return Err(Status::invalid_argument("that key is not in the menu now showing")),
            };
            if self.await_hearing().await? {
                continue;
            }

            let unmoved = |view: &PaneView| {
                same_prompt(view, fingerprint).is_ok() && view.verdict.prompt.as_ref() == Some(prompt)
            };
            self.deliver(&strokes(&step), |view| {
                unmoved(view).then_some(Expect::SameScreen).ok_or_else(prompt_changed)
            })
            .await?;
            if matches!(step, Step::Move(_)) {
                if !self.wait_for(EFFECT_TIME, |view| !unmoved(view)).await {
                    break;
                }
                self.look().await?;
                continue;
            }
            let closed = |view: &PaneView| view.pane.prompt_fingerprint.as_deref() != Some(fingerprint);
            let took_effect = self.wait_for(EFFECT_TIME, |view| closed(view) || (stays_open && !unmoved(view))).await;
            if !took_effect && !stays_open {
                self.input.engine.renew_prompt(self.view.incarnation);
            }
            self.answers.0 = Some((fingerprint.into(), Instant::now()));
            return Ok(());
        }
        Err(Status::aborted("the menu did not move to that option; nothing was chosen"))
    }

    /// Protocol 1 lets `select` type any value at a plain program. That is input, not an answer.
    fn takes_any_answer(&self) -> bool {
        self.view.identity.agent.is_none() && self.grant.allows(Scope::Input)
    }

    /// A shell is left out: it may be all that is left of an agent whose dialog is still drawn.
    async fn answer_unread(&mut self, key: &str) -> Result<(), Status> {
        let step = unread_step(key)?;
        let (allowed, kind) = (self.takes_any_answer(), self.view.identity.kind);
        let check = |view: &PaneView| {
            let is_plain =
                allowed && kind != Kind::Shell && view.identity.kind == kind && view.identity.agent.is_none();
            is_plain.then_some(Expect::SamePane).ok_or_else(|| Status::invalid_argument("the pane shows no menu"))
        };
        self.deliver(&strokes(&step), check).await
    }
}

fn unread_step(key: &str) -> Result<Step, Status> {
    match key {
        "" => Err(Status::invalid_argument("key must not be empty")),
        "enter" => Ok(Step::Press("Enter".into())),
        line => printable(line).map(Step::Line),
    }
}

fn strokes(step: &Step) -> Vec<Stroke<'_>> {
    match step {
        Step::Move(key) | Step::Press(key) => vec![Stroke::Key(key)],
        Step::Line(text) => vec![Stroke::Paste { text, verbatim: true }, Stroke::Key("Enter")],
        Step::Focused => Vec::new(),
    }
}
