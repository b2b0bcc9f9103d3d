//! Decides which session each agent pane runs. Pure.
//!
//! A wrong answer would send someone's words to another conversation, so anything short of one clear
//! best match is doubt.

use std::collections::HashSet;

use super::shown::Shown;

/// A log last written this long before the agent started is not offered without other evidence.
pub const RECENT_SECONDS: f64 = 120.0;

/// What is known of one agent pane. Session ids are the runtime's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sighting {
    pub started_at: f64,
    /// A turn or dialog is under way, which may have pushed every message off the screen.
    pub busy: bool,
    /// The session that the process itself names, in its status file or title.
    pub reported: Option<String>,
    /// The sessions whose log or lock the process holds open.
    pub open: Vec<String>,
    /// The sessions whose name is in the title. Names are not unique.
    pub titled: Vec<String>,
    /// The session in its arguments, which it may have left since.
    pub resumed: Option<String>,
    /// The runtime has a session open that has no log yet.
    pub unlogged_exists: bool,
    /// Changes when the pane moves to another conversation, which ends a manual binding.
    pub signature: String,
    pub screen: Shown,
    /// The logs that it might be writing: those named above, and recent ones in its directory.
    pub logs: Vec<Log>,
    pub held: Option<Held>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    pub id: String,
    pub born: f64,
    pub written: f64,
    /// It was written a moment ago, so the screen may not show its last message yet.
    pub fresh: bool,
    pub forked_from: Option<String>,
    /// It was begun by `/clear`.
    pub cleared: bool,
    /// The last few messages, oldest first, with those that a fork inherits.
    pub latest: Vec<String>,
    /// It has been confirmed on some pane before.
    pub placed_before: bool,
}

/// What the pane is confirmed to run now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Held {
    /// `None` for a conversation that has no id yet.
    pub id: Option<String>,
    pub since: f64,
    /// For a manual binding, the pane's [`Sighting::signature`] when it was made.
    pub manual: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Reported,
    OpenFile,
    Screen,
    Manual,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Bound(String, Basis),
    /// A conversation that has not begun.
    Blank,
    /// It might be any of these, or none.
    Doubt(Vec<String>),
}

/// How well a log agrees with a screen; greater is better.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Agreement {
    /// Where its messages are, lowest first. A fork shows its parent's messages too, but above its own.
    positions: Vec<usize>,
    newest_shown: bool,
    fork_announced: bool,
}

impl Agreement {
    fn exists(&self) -> bool {
        !self.positions.is_empty() || self.fork_announced
    }
}

impl Sighting {
    fn log(&self, id: &str) -> Option<&Log> {
        self.logs.iter().find(|log| log.id == id)
    }

    fn holds(&self, id: &str) -> bool {
        self.held.as_ref().is_some_and(|held| held.id.as_deref() == Some(id))
    }

    fn agreement(&self, log: &Log) -> Agreement {
        let found: Vec<Option<usize>> = log.latest.iter().map(|message| self.screen.position(message)).collect();
        let mut positions: Vec<usize> = found.iter().flatten().copied().collect();
        positions.sort_unstable_by(|a, b| b.cmp(a));
        positions.dedup();
        let announced = |parent: &String| self.screen.mention("forked from").and(self.screen.mention(parent)).is_some();
        Agreement {
            positions,
            newest_shown: found.last().is_some_and(Option::is_some),
            fork_announced: log.forked_from.as_ref().is_some_and(announced),
        }
    }

    fn manual(&self) -> Option<&String> {
        let held = self.held.as_ref()?;
        let id = held.id.as_ref()?;
        let named = self.reported.as_ref() == Some(id) || self.titled.contains(id) || self.open == [id.as_str()];
        (held.manual.as_ref()? == &self.signature || named).then_some(id)
    }

    /// After `/new`, Codex 0.120 keeps the old log open and its messages on screen, and says how to resume
    /// it. A banner below that line would be a later start.
    fn has_left(&self, id: &str) -> bool {
        let farewell = self.screen.mention(&format!("To continue this session, run codex resume {id}"));
        self.titled.is_empty() && farewell > self.screen.mention("OpenAI Codex")
    }

    /// The open sessions that the title does not rule out. One stays open for a while after `/new`.
    fn open_and_titled(&self) -> Vec<&String> {
        let titled: Vec<&String> = self.open.iter().filter(|id| self.titled.contains(id)).collect();
        if titled.is_empty() { self.open.iter().filter(|id| !self.has_left(id)).collect() } else { titled }
    }

    fn by_process(&self) -> Option<(&String, Basis)> {
        if let Some(id) = &self.reported {
            return Some((id, Basis::Reported));
        }
        let mut open = self.open_and_titled();
        if open.len() > 1 && self.titled.is_empty() {
            open.retain(|id| self.log(id).is_none_or(|log| log.latest.is_empty()));
        }
        if let [id] = open[..] { Some((id, Basis::OpenFile)) } else { None }
    }

    /// A status file can go on naming a log that `/clear` has left behind. This is the log that took over.
    fn successor(&self, reported: &str, taken: &HashSet<String>) -> Option<&Log> {
        let old = self.log(reported);
        let (written, shown) = old.map_or((self.started_at, None), |old| (old.written, Some(self.agreement(old))));
        let later = self.logs.iter().filter(|log| {
            log.id != reported && !taken.contains(&log.id) && (self.holds(&log.id) || !log.placed_before)
        });
        let later = later.filter(|log| log.born >= self.started_at && log.written > written);
        let old_gone = shown.is_none_or(|shown| !shown.newest_shown);
        later
            .filter(|log| old_gone && (log.cleared || self.agreement(log).exists()))
            .max_by(|a, b| a.born.total_cmp(&b.born))
    }

    /// The logs that nothing rules out.
    fn candidates(&self, taken: &HashSet<String>) -> Vec<&Log> {
        let open = self.open_and_titled();
        let possible = |log: &&Log| match (open.is_empty(), self.titled.is_empty()) {
            (false, _) => open.contains(&&log.id),
            (_, false) => self.titled.contains(&log.id),
            _ if self.has_left(&log.id) => false,
            _ if self.agreement(log).exists() || (self.busy && self.holds(&log.id)) => true,
            _ => !self.unlogged_exists && !log.placed_before && log.written > self.started_at - RECENT_SECONDS,
        };
        self.logs.iter().filter(|log| !taken.contains(&log.id)).filter(possible).collect()
    }

    /// The candidates that agree best with the screen.
    fn best(&self, taken: &HashSet<String>) -> Vec<&Log> {
        let mut best = self.candidates(taken);
        // Until a fork's newest message is drawn, its parent fits the screen better than it does.
        let is_here =
            |log: &&&Log| self.agreement(log).fork_announced || (self.holds(&log.id) && (self.busy || log.fresh));
        let parents: Vec<&String> = best.iter().filter(is_here).filter_map(|log| log.forked_from.as_ref()).collect();
        best.retain(|log| !parents.contains(&&log.id));
        let top = best.iter().map(|log| self.agreement(log)).max();
        best.retain(|log| Some(self.agreement(log)) == top);
        if let Some(held) = self.held.as_ref()
            && let Some(kept) = best.iter().copied().find(|log| self.holds(&log.id))
            && !best.iter().any(|log| log.forked_from.as_ref() == Some(&kept.id) && log.born > held.since)
        {
            return vec![kept];
        }
        // Equal conversations: one that was over before this process began is the less likely.
        let during: Vec<&Log> = best.iter().copied().filter(|log| log.born >= self.started_at).collect();
        if let Some(resumed) = best.iter().find(|log| during.is_empty() && self.resumed.as_ref() == Some(&log.id)) {
            return vec![resumed];
        }
        if during.is_empty() || best.iter().any(|log| log.forked_from.is_some()) { best } else { during }
    }

    /// Whether being the single best match is enough.
    fn corroborates(&self, log: &Log) -> bool {
        let named = self.titled.contains(&log.id) || self.open.contains(&log.id);
        let watched_begin = self.held.as_ref().is_some_and(|held| held.id.is_none()) && log.born >= self.started_at;
        self.holds(&log.id) || ((named || watched_begin) && self.agreement(log).exists())
    }
}

/// One outcome for each sighting. No session is bound twice.
pub fn decide(sightings: &[Sighting]) -> Vec<Outcome> {
    let mut round = Round { sightings, outcomes: vec![None; sightings.len()], taken: HashSet::new() };
    for (index, sighting) in sightings.iter().enumerate() {
        if let Some(id) = sighting.manual() {
            round.bind(index, id, Basis::Manual);
        }
    }
    round.bind_by_process();
    while round.bind_one_by_screen() {}
    let Round { outcomes, taken, .. } = round;
    let unresolved = |sighting: &Sighting| {
        let ids: Vec<String> = sighting.best(&taken).iter().map(|log| log.id.clone()).collect();
        if ids.is_empty() && sighting.titled.is_empty() { Outcome::Blank } else { Outcome::Doubt(ids) }
    };
    outcomes
        .into_iter()
        .zip(sightings)
        .map(|(outcome, sighting)| outcome.unwrap_or_else(|| unresolved(sighting)))
        .collect()
}

struct Round<'a> {
    sightings: &'a [Sighting],
    outcomes: Vec<Option<Outcome>>,
    taken: HashSet<String>,
}

impl<'a> Round<'a> {
    fn bind(&mut self, index: usize, id: &str, basis: Basis) {
        let free = self.taken.insert(id.to_owned());
        self.outcomes[index] =
            Some(if free { Outcome::Bound(id.to_owned(), basis) } else { Outcome::Doubt(Vec::new()) });
    }

    fn undecided(&self) -> Vec<(usize, &'a Sighting)> {
        self.sightings.iter().enumerate().filter(|(index, _)| self.outcomes[*index].is_none()).collect()
    }

    fn bind_by_process(&mut self) {
        let mut exact: Vec<_> =
            self.undecided().into_iter().filter_map(|(index, seen)| Some((index, seen, seen.by_process()?))).collect();
        let mut named = self.taken.clone();
        named.extend(exact.iter().map(|(_, _, (id, _))| (*id).clone()));
        // Where two panes have resumed one session, it stays with the pane that had it.
        exact.sort_by_key(|(_, seen, (id, _))| !seen.holds(id));
        for (index, seen, (id, basis)) in exact {
            match seen.successor(id, &named).filter(|_| basis == Basis::Reported) {
                None => self.bind(index, id, basis),
                Some(log) if seen.holds(&log.id) || (log.cleared && seen.agreement(log).newest_shown) => {
                    self.bind(index, &log.id, Basis::Screen);
                }
                Some(log) => self.outcomes[index] = Some(Outcome::Doubt(vec![id.clone(), log.id.clone()])),
            }
        }
    }

    /// Each binding removes a candidate from the other panes, which may settle one of them.
    fn bind_one_by_screen(&mut self) -> bool {
        let single = |(index, seen): (usize, &'a Sighting)| match seen.best(&self.taken)[..] {
            [log] if seen.corroborates(log) => Some((index, seen, log)),
            _ => None,
        };
        let claims: Vec<_> = self.undecided().into_iter().filter_map(single).collect();
        let uncontested = claims.iter().find(|(index, seen, log)| {
            seen.holds(&log.id) || !claims.iter().any(|(other, _, rival)| other != index && rival.id == log.id)
        });
        uncontested.map(|&(index, _, log)| self.bind(index, &log.id, Basis::Screen)).is_some()
    }
}

#[cfg(test)]
mod tests;
