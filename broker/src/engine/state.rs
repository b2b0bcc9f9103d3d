//! All panes, and how listings and captures change them.

use std::{collections::HashMap, sync::Arc};

use tokio::time::Instant;
use vmux_proto::{BrokerInfo, Pane, PaneStatus};
use vmux_shared::ids::PaneId;

use super::{
    listener::Listener,
    memory::Memories,
    pace::Depth,
    pane::{Context, Tracked},
};
use crate::{
    board::Board,
    host::manifests,
    host::status_file::Homes,
    lifecycle::{self, Tracker},
    settings::Live,
    tmux::{TmuxError, query::Listing},
};

pub struct State {
    pub panes: HashMap<PaneId, Tracked>,
    pub order: Vec<PaneId>,
    pub listener: Listener,
    pub rules: Rules,
    pub info: BrokerInfo,
    /// From before the broker started, until tmux has said which panes there are.
    pub remembered: Memories,
}

pub struct Rules {
    pub live: Live,
    pub manifests: manifests::Loaded,
    pub homes: Homes,
}

impl Rules {
    pub fn context(&self) -> Context<'_> {
        Context { live: &self.live, manifests: &self.manifests.manifests, homes: &self.homes, now: Instant::now() }
    }
}

impl State {
    /// Follows tmux's list of panes, and marks for capture those that changed without a reported write:
    /// by the kernel's echo, a write to `/dev/tty`, a resize. Returns whether there is news to publish.
    pub fn take_listing(&mut self, listing: Listing) -> bool {
        let context = self.rules.context();
        let recovered = self.info.tmux_problem.take().is_some();
        let mut news = recovered || self.info.typed_at != listing.typed_at || self.info.tmux_version != listing.version;
        (self.info.typed_at, self.info.tmux_version) = (listing.typed_at, listing.version);

        let (mut order, mut rows) = (Vec::new(), HashMap::new());
        for listed in listing.panes {
            let (id, target) = (listed.incarnation.pane, listed.place.target());
            let row = rows.entry(id).or_insert_with(|| {
                order.push(id);
                (listed, Vec::new())
            });
            row.1.push(target);
        }
        let before = self.panes.len();
        self.panes.retain(|id, pane| rows.get(id).is_some_and(|(row, _)| row.incarnation == pane.listed.incarnation));
        news |= self.panes.len() != before || self.order != order;
        self.order = order;

        for (id, (listed, targets)) in rows {
            let pane = self.panes.entry(id).or_insert_with(|| {
                Tracked::new(
                    listed.clone(),
                    self.remembered.remove(&listed.incarnation.to_string()).unwrap_or_default(),
                )
            });
            let moved = pane.targets != targets || pane.listed.place != listed.place;
            let stirred = listed.activity >= pane.captured_second || listed.outline != pane.listed.outline;
            if recovered || pane.view.is_none() || listed.tty != pane.listed.tty {
                pane.pace.capture_by(context.now, Depth::History);
            } else if stirred && pane.pace.due.is_none() {
                pane.pace.capture_by(context.now, Depth::Screen);
            }
            (pane.listed, pane.targets) = (listed, targets);
            if moved && pane.view.is_some() {
                pane.judge(true, &context);
                news = true;
            }
        }
        self.remembered.clear();
        news
    }

    /// Follows what changes with no part played by tmux: time, checkouts, agents that are killed and the
    /// manifests. Returns whether there is news to publish.
    pub fn review(&mut self) -> bool {
        let mut news = self.rules.manifests.reload();
        if news {
            self.rules.manifests.describe(&mut self.info);
            self.reconsider();
        }
        let context = self.rules.context();
        for pane in self.panes.values_mut().filter(|pane| pane.view.is_some() && self.info.tmux_problem.is_none()) {
            if pane.subject.agent_has_gone() {
                pane.pace.capture_by(context.now, Depth::History);
            }
            if pane.has_calmed(context.now) | pane.has_paused_or_woken() | pane.has_switched_branch(context.now) {
                pane.judge(true, &context);
                news = true;
            }
        }
        news
    }

    /// With no server there are no panes. With one that cannot be asked they may still be there, but
    /// what they show is unknown.
    pub fn lose_contact(&mut self, error: &TmuxError) -> bool {
        if *error == TmuxError::NoServer {
            return self.take_listing(Listing::default());
        }
        let context = self.rules.context();
        for pane in self.panes.values_mut() {
            pane.pace.due = None;
        }
        let problem = Some(error.to_string());
        if self.info.tmux_problem == problem {
            return false;
        }
        tracing::warn!("{error}");
        for pane in self.panes.values_mut().filter(|pane| pane.view.is_some()) {
            pane.adopt(lifecycle::offline("tmux_unreachable"), context.now);
            pane.compose(&context);
        }
        self.info.tmux_problem = problem;
        true
    }

    /// Applies new settings or manifests.
    pub fn reconsider(&mut self) {
        let context = self.rules.context();
        for pane in self.panes.values_mut().filter(|pane| pane.view.is_some()) {
            match self.info.tmux_problem {
                None => pane.judge(false, &context),
                Some(_) => pane.compose(&context),
            }
        }
    }

    pub fn fill(&self, board: &mut Board) {
        board.panes = self.order.iter().filter_map(|id| self.panes.get(id)?.view.clone()).collect();
        board.settings = self.rules.live.settings.clone();
        let placeholders = self.placeholders();
        if placeholders != *board.placeholders {
            board.placeholders = Arc::new(placeholders);
        }
        if self.info != *board.info {
            board.info = Arc::new(self.info.clone());
        }
    }

    fn placeholders(&self) -> Vec<Pane> {
        let overrides = &self.rules.live.settings.overrides;
        if overrides.is_empty() {
            return Vec::new();
        }
        let present: std::collections::HashSet<&String> = self.panes.values().flat_map(|pane| &pane.targets).collect();
        let mut offline = Tracker::default();
        offline.observe(&lifecycle::offline("process_missing"), 0.0);
        let absent = overrides.iter().filter(|entry| !present.contains(&entry.target));
        let placeholders = absent.map(|entry| Pane {
            id: format!("cfg:{}", entry.target),
            target: entry.target.clone(),
            name: entry.name.clone().unwrap_or_else(|| entry.target.clone()),
            kind: entry.kind().into(),
            status: PaneStatus::Offline.into(),
            starred: entry.star,
            lifecycle: Some(offline.current.clone()),
            ..Pane::default()
        });
        placeholders.collect()
    }

    pub fn memories(&self) -> Memories {
        let tracked = self.panes.values().map(|pane| (pane.listed.incarnation.to_string(), pane.memory.clone()));
        tracked.chain(self.remembered.clone()).collect()
    }
}
