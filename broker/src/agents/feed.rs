//! The panes as the observer needs them. A spinner or someone's typing sends it nothing.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{Stream, stream};
use tokio::sync::watch;
use tonic::Status;
use vmux_proto::{Kind, MenuOption, ObservedPane, ObservedUpdate, Pane, PaneStatus, Principals};

use super::process::{self, Describer};
use crate::{
    board::{Board, PaneView},
    detect::TextTarget,
};

/// How stale the screen of a working agent may be, where binding depends on it.
const WORKING_SCREEN_AGE: Duration = Duration::from_secs(5);

pub fn updates(receiver: watch::Receiver<Arc<Board>>) -> impl Stream<Item = Result<ObservedUpdate, Status>> {
    stream::unfold((receiver, Feed::default()), async |(mut receiver, mut feed)| {
        loop {
            if feed.board.is_some() {
                receiver.changed().await.ok()?;
            }
            let board = receiver.borrow_and_update().clone();
            let update = feed.advance(board);
            if update != ObservedUpdate::default() {
                return Some((Ok(update), (receiver, feed)));
            }
        }
    })
}

#[derive(Default)]
struct Feed {
    board: Option<Arc<Board>>,
    sent: HashMap<String, Sent>,
}

struct Sent {
    view: Arc<PaneView>,
    outline: Outline,
    screen: Arc<str>,
    at: Instant,
    describer: Describer,
}

/// What the observer must hear of at once.
#[derive(PartialEq)]
struct Outline {
    pane: Pane,
    run: Option<String>,
    session: Option<String>,
    composer_ready: bool,
    retrying: bool,
}

impl Outline {
    fn of(view: &PaneView) -> Self {
        let title = view.pane.title.trim_start_matches(|character: char| !character.is_alphanumeric()).to_owned();
        let draft = view.pane.draft.as_ref().map(|_| String::new());
        let mut menu = view.pane.menu.clone();
        if menu.is_empty()
            && view.verdict.prompt.as_ref().is_some_and(|prompt| prompt.text_goes_to == TextTarget::Field)
        {
            menu.push(MenuOption { freeform: true, ..MenuOption::default() });
        }
        Self {
            pane: Pane {
                title,
                draft,
                menu,
                name: String::new(),
                preview: Vec::new(),
                updated: 0.0,
                ..view.pane.clone()
            },
            run: process::run(view),
            session: view.status.as_ref().and_then(|status| status.session_id.clone()),
            composer_ready: process::composer_ready(view),
            retrying: process::is_retrying(view),
        }
    }
}

impl Sent {
    fn screen_is_due(&self, view: &PaneView) -> bool {
        let is_due = match view.pane.status() {
            PaneStatus::Working => view.pane.kind() == Kind::Codex && self.at.elapsed() > WORKING_SCREEN_AGE,
            _ => view.pane.draft.is_none(),
        };
        is_due && self.outline.run.is_some() && self.screen != view.screen
    }
}

impl Feed {
    fn advance(&mut self, board: Arc<Board>) -> ObservedUpdate {
        let (mut update, listed) = (ObservedUpdate::default(), board.panes.iter().filter(|view| view.listed));
        for view in listed.clone() {
            if !self.sent.get(&view.pane.id).is_some_and(|sent| Arc::ptr_eq(&sent.view, view)) {
                let sent = look_again(self.sent.remove(&view.pane.id), view, &mut update.changed);
                self.sent.insert(view.pane.id.clone(), sent);
            }
        }
        if self.sent.len() > listed.clone().count() {
            let ids: HashSet<_> = listed.map(|view| &view.pane.id).collect();
            update.removed = self.sent.extract_if(|id, _| !ids.contains(id)).map(|(id, _)| id).collect();
        }
        let known = self.board.replace(board.clone());
        if known.as_ref().is_none_or(|known| !Arc::ptr_eq(&known.settings, &board.settings)) {
            update.settings = Some((*board.settings).clone());
        }
        if known.is_none_or(|known| !Arc::ptr_eq(&known.access, &board.access)) {
            let grants = board.access.credentials.iter().filter_map(|credential| credential.grant.as_ref());
            update.principals = Some(Principals { ids: grants.map(|grant| grant.id.clone()).collect() });
        }
        update
    }
}

fn look_again(known: Option<Sent>, view: &Arc<PaneView>, changed: &mut Vec<ObservedPane>) -> Sent {
    let outline = Outline::of(view);
    let mut describer = match known {
        Some(sent) if sent.outline == outline && !sent.screen_is_due(view) => {
            return Sent { view: view.clone(), ..sent };
        }
        Some(sent) if sent.outline.run == outline.run => sent.describer,
        _ => Describer::default(),
    };
    let pane = Pane { updated: view.pane.updated, name: view.pane.name.clone(), ..outline.pane.clone() };
    changed.push(ObservedPane { pane: Some(pane), agent: describer.describe(view) });
    Sent { view: view.clone(), outline, screen: view.screen.clone(), at: Instant::now(), describer }
}
