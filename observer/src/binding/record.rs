//! Brings the stored bindings into line with what was decided.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
};

use vmux_proto::{AgentProcess, Association, BindingCandidate, DecisionStatus, Pane, PaneStatus};

use super::{
    decide::{Basis, Outcome},
    gather::{runtime, signature},
};
use crate::{
    project::{Agent, Binding, Presence},
    store::{Result, Tx},
};

pub struct Placement<'a> {
    pub pane: &'a Pane,
    pub process: &'a AgentProcess,
    /// The session confirmed on this run so far.
    pub holder: Option<&'a Agent>,
    pub outcome: Outcome,
    pub paths: BTreeMap<String, PathBuf>,
}

pub fn confirmed(pane: &Pane, process: &AgentProcess, basis: Option<Basis>, before: &Binding, now: f64) -> Binding {
    let is_same_run = before.is_confirmed() && before.run.as_ref() == Some(&process.run);
    let manual = basis == Some(Basis::Manual);
    let method = match basis {
        Some(Basis::Reported) => "its process names the session",
        Some(Basis::OpenFile) => "its process has the session open",
        Some(Basis::Screen) => "by title, directory and the messages on screen",
        Some(Basis::Manual) => "by hand",
        None => "by its process; the conversation has not begun",
    };
    let presence = match pane.status() {
        PaneStatus::NeedsInput => Presence::Waiting,
        PaneStatus::Working if process.retrying => Presence::Retrying,
        PaneStatus::Working => Presence::Working,
        PaneStatus::Error => Presence::Error,
        PaneStatus::Idle | PaneStatus::Offline => Presence::Idle,
    };
    Binding {
        association: Association::Confirmed,
        pane_id: Some(pane.id.clone()),
        target: Some(pane.target.clone()),
        run: Some(process.run.clone()),
        manual,
        reported: basis == Some(Basis::Reported),
        signature: if manual { signature(process) } else { String::new() },
        since: if is_same_run { before.since } else { now },
        method: method.into(),
        candidates: Vec::new(),
        presence: Some(presence),
        composer_ready: process.composer_ready,
    }
}

fn candidate(pane: &Pane) -> BindingCandidate {
    let label = if pane.title.is_empty() { &pane.target } else { &pane.title };
    let (id, target) = (pane.id.clone(), pane.target.clone());
    BindingCandidate {
        pane_id: id.clone(),
        id,
        pane_target: target.clone(),
        target,
        label: label.clone(),
        confidence: 0.5,
    }
}

impl Placement<'_> {
    /// The stored session with this id, which is listed from now on.
    fn session(&self, tx: &Tx, id: &str) -> Result<Agent> {
        match tx.agent_by_native(runtime(self.pane), id)? {
            Some(agent) => Ok(agent),
            None => tx.create_agent(runtime(self.pane), Some(id), &self.process.cwd),
        }
    }

    /// Writes only what has changed.
    fn save(&self, tx: &Tx, agent: &Agent, id: Option<&String>, binding: Binding) -> Result<()> {
        let log = id.and_then(|id| self.paths.get(id)).filter(|path| agent.log.as_ref() != Some(path));
        // A name is text from the conversation, so it does not come back once the history is deleted.
        let named =
            self.process.titled.iter().find(|named| Some(&named.id) == id && agent.reading.forgotten_until.is_none());
        let name = named.map(|named| &named.name).filter(|name| **name != agent.story.title);
        let directory = if binding.is_confirmed() { &self.process.cwd } else { &agent.directory };
        let is_same = (&agent.binding, agent.native_id.as_ref(), &agent.directory) == (&binding, id, directory);
        if is_same && log.is_none() && name.is_none() {
            return Ok(());
        }
        let change = |stored: &mut Agent| {
            (stored.binding, stored.native_id, stored.directory) = (binding, id.cloned(), directory.clone());
            stored.log = log.cloned().or(stored.log.take());
            if let Some(name) = name {
                stored.story.title.clone_from(name);
            }
        };
        tx.update_agent(&agent.id, change).map(drop)
    }

    /// A session that began without an id keeps its own when the runtime's becomes known.
    fn confirm(&self, tx: &Tx, id: Option<&String>, basis: Option<Basis>) -> Result<String> {
        let blank = self.holder.filter(|agent| agent.native_id.is_none());
        let known = match id {
            Some(_) if self.holder.is_some_and(|agent| agent.native_id.as_ref() == id) => self.holder.cloned(),
            Some(id) => tx.agent_by_native(runtime(self.pane), id)?,
            None => None,
        };
        let agent = match known.or_else(|| blank.cloned()) {
            Some(agent) => agent,
            None => tx.create_agent(runtime(self.pane), id.map(String::as_str), &self.process.cwd)?,
        };
        self.save(tx, &agent, id, confirmed(self.pane, self.process, basis, &agent.binding, tx.now))?;
        Ok(agent.id)
    }
}

pub fn store(tx: &Tx, placed: &[Agent], placements: &[Placement]) -> Result<()> {
    let mut kept = HashSet::new();
    let mut doubted: BTreeMap<&String, Vec<&Placement>> = BTreeMap::new();
    for placement in placements {
        match &placement.outcome {
            Outcome::Bound(id, basis) => kept.extend([placement.confirm(tx, Some(id), Some(*basis))?]),
            Outcome::Blank => kept.extend([placement.confirm(tx, None, None)?]),
            Outcome::Doubt(ids) => ids.iter().for_each(|id| doubted.entry(id).or_default().push(placement)),
        }
    }
    for (id, panes) in doubted {
        let agent = panes[0].session(tx, id)?;
        if kept.contains(&agent.id) {
            continue;
        }
        let is_only = matches!((&panes[..], &panes[0].outcome), ([_], Outcome::Doubt(ids)) if ids.len() == 1);
        // What made a pane the less likely is only a guess, so a person may still pick it.
        let is_possible = |other: &&Placement| {
            let is_alike = runtime(other.pane) == agent.runtime && other.process.cwd == agent.directory;
            is_alike && matches!(&other.outcome, Outcome::Doubt(ids) if !ids.contains(id))
        };
        let offered = panes.iter().copied().chain(placements.iter().filter(is_possible));
        let binding = Binding {
            association: if is_only { Association::Probable } else { Association::Ambiguous },
            candidates: offered.map(|placement| candidate(placement.pane)).collect(),
            since: agent.binding.since,
            ..Binding::default()
        };
        panes[0].save(tx, &agent, Some(id), binding)?;
        kept.insert(agent.id);
    }
    for agent in placed.iter().filter(|agent| !kept.contains(&agent.id)) {
        let still_runs = placements.iter().any(|placement| agent.binding.run.as_ref() == Some(&placement.process.run));
        if !still_runs && agent.binding.is_confirmed() {
            // The dialog went with the process, and the log will never say so.
            for open in tx.open_decisions(&agent.id)?.iter().filter(|open| open.verified) {
                tx.update_decision(&open.item.id, |decision| decision.item.set_status(DecisionStatus::Resolved))?;
            }
        }
        release(tx, agent, agent.binding.since, still_runs)?;
    }
    Ok(())
}

/// Takes a session off its pane. One that only stood in for the pane's real session is forgotten.
pub fn release(tx: &Tx, agent: &Agent, since: f64, replaced: bool) -> Result<()> {
    let has_prompts =
        || tx.value::<i64>("SELECT key FROM prompts WHERE agent = ?", [&agent.id]).map(|key| key.is_some());
    if replaced && agent.native_id.is_none() && tx.last_message(agent)?.is_none() && !has_prompts()? {
        return tx.remove_agent(&agent.id);
    }
    tx.update_agent(&agent.id, |agent| agent.binding = Binding { since, ..Binding::default() }).map(drop)
}

/// Without the broker, bindings stand but nothing is known of their panes.
pub fn lose_sight(tx: &Tx) -> Result<()> {
    for agent in tx.placed_agents()?.iter().filter(|agent| agent.binding.presence.is_some()) {
        tx.update_agent(&agent.id, |agent| (agent.binding.presence, agent.binding.composer_ready) = (None, false))?;
    }
    Ok(())
}
