//! Pane events: what differs between the board and what one client was last told.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{Stream, StreamExt, stream};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};
use vmux_proto::{Grant, Pane, Settings};

use super::event::Payload;
use crate::{
    app::App,
    mirror::{self, Board, Mirrored},
};

/// A spinner changes the preview or title many times a second. Such changes go out this often.
const COSMETIC_INTERVAL: Duration = Duration::from_secs(3);

struct Told {
    boards: watch::Receiver<Arc<Board>>,
    grant: Grant,
    /// `None` before a snapshot.
    panes: Option<HashMap<String, Arc<Mirrored>>>,
    settings: Arc<Settings>,
    is_told_down: bool,
    /// A change was held back until `next_cosmetic`.
    has_held: bool,
    next_cosmetic: Instant,
}

pub fn follow(app: &App, grant: Grant) -> impl Stream<Item = Payload> + use<> {
    let mut boards = app.board.clone();
    boards.mark_changed();
    let settings = boards.borrow().settings.clone();
    let told = Told {
        boards,
        grant,
        panes: None,
        settings,
        is_told_down: false,
        has_held: false,
        next_cosmetic: Instant::now(),
    };
    let batches = stream::unfold(told, async |mut told| {
        tokio::select! {
            changed = told.boards.changed() => changed.ok()?,
            () = sleep_until(told.next_cosmetic), if told.has_held => {}
        }
        let board = told.boards.borrow_and_update().clone();
        let mut news = told.news(&board);
        if !Arc::ptr_eq(&std::mem::replace(&mut told.settings, board.settings.clone()), &board.settings) {
            news.push(Payload::SettingsUpdated {});
        }
        Some((stream::iter(news), told))
    });
    batches.flatten()
}

impl Told {
    fn news(&mut self, board: &Board) -> Vec<Payload> {
        self.has_held = false;
        if !board.is_live {
            self.panes = None;
            let reason = board.problem.clone().unwrap_or(mirror::DOWN.into());
            return Vec::from_iter(
                (!std::mem::replace(&mut self.is_told_down, true)).then_some(Payload::PaneUnavailable { reason }),
            );
        }
        let visible: Vec<_> = board.visible(&self.grant).collect();
        let Some(known) = &mut self.panes else {
            self.is_told_down = false;
            self.panes = Some(visible.iter().map(|&mirrored| (mirrored.pane.id.clone(), mirrored.clone())).collect());
            return vec![Payload::PaneSnapshot {
                panes: visible.iter().map(|mirrored| mirrored.pane.clone()).collect(),
            }];
        };

        let (mut news, now) = (Vec::new(), Instant::now());
        let holding = now < self.next_cosmetic;
        for &mirrored in &visible {
            match known.get(&mirrored.pane.id) {
                Some(old) if Arc::ptr_eq(old, mirrored) || old.pane == mirrored.pane => continue,
                Some(old) if is_cosmetic(&old.pane, &mirrored.pane) && holding => {
                    self.has_held = true;
                    continue;
                }
                _ if !holding => self.next_cosmetic = now + COSMETIC_INTERVAL,
                _ => {}
            }
            known.insert(mirrored.pane.id.clone(), mirrored.clone());
            news.push(Payload::PaneUpdated { pane: mirrored.pane.clone().into() });
        }
        if known.len() > visible.len() {
            let present: std::collections::HashSet<_> = visible.iter().map(|mirrored| &mirrored.pane.id).collect();
            news.extend(known.extract_if(|id, _| !present.contains(id)).map(|(id, _)| Payload::PaneRemoved { id }));
        }
        news
    }
}

fn is_cosmetic(old: &Pane, new: &Pane) -> bool {
    let essence = |pane: &Pane| Pane {
        preview: Vec::new(),
        updated: 0.0,
        title: String::new(),
        lifecycle: None,
        error: None,
        ..pane.clone()
    };
    let revision = |pane: &Pane| pane.lifecycle.as_ref().map(|lifecycle| lifecycle.revision);
    revision(old) == revision(new) && essence(old) == essence(new)
}
