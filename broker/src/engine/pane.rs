//! One pane over time: each capture goes in, and a view comes out.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
    time::Duration,
};

use tokio::time::Instant;
use vmux_proto::{Kind, LifecycleState, Pane, PaneOverride};
use vmux_shared::{clock, ids::random_hex};

use super::{
    memory::{Memory, Occurrence},
    pace::{Change, Depth, Pace},
    subject::Subject,
    text,
};
use crate::{
    board::PaneView,
    detect::{self, Finding, Identity, Manifests, Observation, Prompt, Screen, Verdict},
    host::{pause::Pause, status_file::Homes},
    lifecycle, naming,
    settings::Live,
    tmux::query::{Capture, Facts, Listed},
};

/// How long a change of text counts as activity.
const ACTIVE_FOR: Duration = Duration::from_millis(1500);
/// How long a dialog may take to be drawn. Claude Code announces one up to half a second ahead.
const DRAWING_TIME: Duration = Duration::from_millis(1200);

pub struct Context<'a> {
    pub live: &'a Live,
    pub manifests: &'a Manifests,
    pub homes: &'a Homes,
    pub now: Instant,
}

pub struct Tracked {
    pub listed: Listed,
    pub targets: Vec<String>,
    pub pace: Pace,
    pub subject: Subject,
    pub memory: Memory,
    /// Clients that have it on screen, and input that waits for its effect.
    pub onlookers: usize,
    /// The epoch second at which the last capture was asked for.
    pub captured_second: u64,
    pub history_stale: bool,
    /// `None` until the first capture.
    pub view: Option<Arc<PaneView>>,
    facts: Facts,
    screen: Screen,
    text: Arc<str>,
    styled: Arc<str>,
    history: Arc<str>,
    identity: Identity,
    verdict: Arc<Verdict>,
    /// The facts under which `verdict` was reached.
    judged: Option<Facts>,
    changed_at: Option<Instant>,
    pause: Pause,
    drawing_since: Option<Instant>,
    resized_at: Option<Instant>,
    prompt_since: Option<Instant>,
}

impl Tracked {
    pub fn new(listed: Listed, memory: Memory) -> Self {
        Self {
            listed,
            targets: Vec::new(),
            pace: Pace::default(),
            subject: Subject::default(),
            memory,
            onlookers: 0,
            captured_second: 0,
            history_stale: true,
            view: None,
            facts: Facts::default(),
            screen: Screen::default(),
            text: Arc::default(),
            styled: Arc::default(),
            history: Arc::default(),
            identity: Identity::default(),
            verdict: Arc::default(),
            judged: None,
            changed_at: None,
            pause: Pause::default(),
            drawing_since: None,
            resized_at: None,
            prompt_since: None,
        }
    }

    /// Whether the verdict may change with no more output.
    pub fn is_active(&self) -> bool {
        self.changed_at.is_some()
    }

    pub fn wants_history(&self, depth: Depth) -> bool {
        self.history_stale || (depth == Depth::History && !self.facts.geometry.alternate)
    }

    /// Whether to capture on every write.
    pub fn is_eager(&self, now: Instant) -> bool {
        self.onlookers > 0 || self.is_drawing(now)
    }

    fn is_drawing(&self, now: Instant) -> bool {
        self.drawing_since.is_some_and(|since| now < since + DRAWING_TIME)
    }

    /// tmux crops the old screen at once, and the program redraws it a moment later.
    fn is_resizing(&self, now: Instant) -> bool {
        self.identity.agent.is_some() && self.resized_at.is_some_and(|at| now < at + DRAWING_TIME)
    }

    /// Whether the verdict rests on activity that has since ended.
    pub fn has_calmed(&mut self, now: Instant) -> bool {
        self.changed_at.take_if(|changed| now - *changed > ACTIVE_FOR).is_some()
    }

    /// Whether a program that may be asking has fallen asleep instead, or has woken.
    pub fn has_paused_or_woken(&mut self) -> bool {
        self.verdict.unsure && !self.is_active() && self.pause.check(self.listed.incarnation.pane_pid)
    }

    pub fn has_switched_branch(&mut self, now: Instant) -> bool {
        self.subject.checkout_has_moved(&self.facts.cwd, now)
    }

    /// Takes in a capture.
    pub fn absorb(&mut self, capture: Capture, thorough: bool, context: &Context) -> Change {
        let Capture { facts, screen: styled, with_history, .. } = capture;
        let before = std::mem::replace(&mut self.facts, facts);
        if self.view.is_some() && !same_size(&before, &self.facts) {
            self.resized_at = Some(context.now);
        }
        let redrawn = styled != *self.styled;
        if redrawn || before.geometry != self.facts.geometry {
            self.screen = Screen::parse(&styled, self.facts.geometry);
        }
        let rewritten = self.screen.text() != &*self.text;
        let mut changed = rewritten;
        if rewritten {
            self.text = self.screen.text().into();
        }
        // With the alternate screen, tmux would give the main screen's history.
        let history = match with_history {
            _ if self.facts.geometry.alternate || self.facts.history_size == 0 => Some(String::new()),
            Some(both) => Some(text::history(&both, styled.lines().count(), &self.text)),
            None => None,
        };
        let scrolled = self.facts.history_size != before.history_size;
        self.history_stale = !self.facts.geometry.alternate
            && self.view.is_some()
            && (scrolled || (self.history_stale && history.is_none()));
        if let Some(history) = history.filter(|history| *history != *self.history) {
            (self.history, changed) = (history.into(), true);
        }
        if redrawn {
            self.styled = styled.into();
        }
        if changed || self.view.is_none() {
            self.note_change((rewritten || scrolled) && same_size(&before, &self.facts), context.now);
        }

        let pid = self.listed.incarnation.pane_pid;
        let same_foreground = self.subject.refresh(pid, &before, &self.facts, thorough, context.now);
        let was_asking = self.verdict.prompt.is_some();
        self.judge(same_foreground, context);
        match () {
            () if scrolled || before.geometry.cursor.1 != self.facts.geometry.cursor.1 => Change::Moved,
            () if !same_size(&before, &self.facts) || was_asking != self.verdict.prompt.is_some() => Change::Moved,
            () if redrawn || (before.geometry, &before.title) != (self.facts.geometry, &self.facts.title) => {
                Change::InPlace
            }
            () => Change::Nothing,
        }
    }

    fn note_change(&mut self, by_output: bool, now: Instant) {
        self.pause = Pause::default();
        let mut hasher = DefaultHasher::new();
        self.text.hash(&mut hasher);
        if self.view.is_none() && hasher.finish() == self.memory.text_hash {
            return;
        }
        (self.memory.updated, self.memory.text_hash) = (clock::now(), hasher.finish());
        // Rewrapping is not work, and nor is first sight, unless the work began before the broker restarted.
        let was_working = self.memory.lifecycle.current.state() == LifecycleState::Working;
        if self.view.as_ref().map_or(was_working, |_| by_output) {
            self.changed_at = Some(now);
        }
    }

    pub fn judge(&mut self, same_foreground: bool, context: &Context) {
        let observation = Observation {
            screen: &self.screen,
            title: &self.facts.title,
            command: &self.facts.command,
            processes: &self.subject.processes.clone(),
            forced_kind: self.user_override(context.live).filter(|entry| entry.kind.is_some()).map(PaneOverride::kind),
            previous_agent: self.identity.agent.as_deref().filter(|_| same_foreground),
            active: self.changed_at.is_some(),
            paused: self.pause.is_asleep(),
            patterns: &context.live.patterns,
        };
        let identity = detect::identify(context.manifests, &observation);
        self.subject.follow_agent(&identity, context.homes);
        let verdict = if self.facts.dead {
            lifecycle::offline("process_missing")
        } else {
            detect::read(
                &identity,
                &observation,
                self.subject.status.as_ref().and_then(|status| status.report()).as_ref(),
            )
        };
        self.identity = identity;

        // A dialog is published whole: until it is drawn, the last verdict stands.
        let keeps = |earlier| verdict.prompt.as_ref().is_some_and(|prompt| prompt.asks_the_same(earlier, true));
        let cropped =
            self.is_resizing(context.now) && self.verdict.prompt.as_ref().is_some_and(|earlier| !keeps(earlier));
        self.drawing_since = (verdict.incomplete || cropped).then(|| self.drawing_since.unwrap_or(context.now));
        // At first sight there is no last verdict. A dialog that is only announced ends a spell of work.
        let announced = verdict.incomplete && verdict.prompt == Some(Prompt::default()) && self.memory.prompt.is_none();
        if announced && self.view.is_none() {
            let winner = Finding { state: LifecycleState::Working, ..verdict.winner.clone() };
            self.adopt(Verdict { winner, ..Verdict::default() }, context.now);
        }
        match self.drawing_since.filter(|_| self.is_drawing(context.now) && self.judged.is_some()) {
            Some(since) => self.pace.capture_by(since + DRAWING_TIME, Depth::Screen),
            None => self.adopt(verdict, context.now),
        }
        self.compose(context);
    }

    pub fn adopt(&mut self, verdict: Verdict, now: Instant) {
        self.memory.lifecycle.observe(&verdict, clock::now());
        let continues = match (&verdict.prompt, &self.verdict.prompt, &self.judged) {
            (None, ..) => false,
            (Some(prompt), _, None) => self.memory.prompt.as_ref().is_some_and(|known| known.digest == prompt.digest()),
            (Some(prompt), Some(earlier), Some(then)) => {
                // A plain program asks the same question again on a new line.
                let line = |facts: &Facts| facts.history_size + u32::from(facts.geometry.cursor.1);
                let resized = !same_size(then, &self.facts) || self.is_resizing(now);
                // While the dialog takes no keys, no one can have answered its first wording.
                let is_deaf = self.prompt_since.is_some_and(|since| now < since + earlier.deaf_for);
                (prompt.asks_the_same(earlier, resized) || (is_deaf && prompt.rewords(earlier)))
                    && (resized || self.identity.agent.is_some() || line(then) == line(&self.facts))
            }
            (Some(_), None, Some(_)) => false,
        };
        let fingerprint = self.memory.prompt.take().filter(|_| continues).map(|known| known.fingerprint);
        // A dialog that gets the keyboard back from a draft is as deaf as a new one.
        let has_listened = continues && (self.verdict.composer.is_none() || verdict.composer.is_some());
        self.prompt_since = verdict.prompt.as_ref().map(|_| self.prompt_since.filter(|_| has_listened).unwrap_or(now));
        self.memory.prompt = verdict.prompt.as_ref().map(|prompt| Occurrence {
            fingerprint: fingerprint.unwrap_or_else(random_hex::<16>),
            digest: prompt.digest(),
        });
        (self.verdict, self.judged) = (verdict.into(), Some(self.facts.clone()));
    }

    /// Makes the prompt now showing count as a new one.
    pub fn renew_prompt(&mut self, now: Instant) {
        if let Some(prompt) = &mut self.memory.prompt {
            (prompt.fingerprint, self.prompt_since) = (random_hex::<16>(), Some(now));
        }
    }

    fn user_override<'a>(&self, live: &'a Live) -> Option<&'a PaneOverride> {
        live.settings.overrides.iter().find(|entry| self.targets.contains(&entry.target))
    }

    /// Builds the view from what is known.
    pub fn compose(&mut self, context: &Context) {
        let (settings, entry) = (&context.live.settings, self.user_override(context.live));
        let (place, prompt, lifecycle) =
            (&self.listed.place, self.verdict.prompt.as_ref(), &self.memory.lifecycle.current);
        let name = || naming::name(settings.naming_mode(), place, &self.facts, &self.identity, &self.subject.processes);
        let pane = Pane {
            id: self.listed.incarnation.pane.to_string(),
            target: entry.map_or_else(|| place.target(), |entry| entry.target.clone()),
            name: entry.and_then(|entry| entry.name.clone()).unwrap_or_else(name),
            kind: self.identity.kind.into(),
            status: lifecycle::status(lifecycle.state()).into(),
            title: self.facts.title.clone(),
            window: place.window.clone(),
            question: prompt.and_then(|prompt| prompt.question.clone()),
            menu: prompt.map(|prompt| prompt.menu.clone()).unwrap_or_default(),
            preview: text::preview(&self.history, &self.text),
            updated: self.memory.updated,
            starred: entry.is_some_and(|entry| entry.star),
            interacted: self.memory.interacted,
            prompt_fingerprint: self.memory.prompt.as_ref().map(|prompt| prompt.fingerprint.clone()),
            prompt_kind: prompt.map(|prompt| prompt.kind.into()),
            prompt_detail: prompt.and_then(|prompt| prompt.detail.clone()),
            prompt_clipped: prompt.is_some_and(|prompt| prompt.clipped),
            draft: self.verdict.composer.as_ref().and_then(|composer| composer.draft.clone()),
            cwd: self.facts.cwd.clone(),
            repository: self.subject.checkout.repository.clone(),
            branch: self.subject.checkout.branch.clone(),
            lifecycle: Some(lifecycle.clone()),
            agent: self.identity.agent.clone(),
            error: self.verdict.error.clone(),
        };
        let discovered = self.identity.kind != Kind::Shell || settings.include_shells || prompt.is_some();
        let view = PaneView {
            pane,
            incarnation: self.listed.incarnation,
            targets: self.targets.clone(),
            listed: self.memory.created_by.is_some() || entry.is_some() || (settings.auto_discover && discovered),
            created_by: self.memory.created_by.clone(),
            facts: self.facts.clone(),
            processes: self.subject.processes.clone(),
            identity: self.identity.clone(),
            verdict: self.verdict.clone(),
            unsettled: self.is_drawing(context.now),
            prompt_since: self.prompt_since.map(Instant::into_std),
            status: self.subject.status.clone(),
            status_folder: self.subject.status_folder.clone(),
            history: self.history.clone(),
            screen: self.text.clone(),
            styled: self.styled.clone(),
        };
        if self.view.as_ref().is_none_or(|known| !known.shows_the_same(&view)) {
            self.view = Some(view.into());
        }
    }
}

fn same_size(one: &Facts, other: &Facts) -> bool {
    (one.geometry.cols, one.geometry.rows) == (other.geometry.cols, other.geometry.rows)
}
