//! Keeps each session bound to the pane that runs it: `gather` collects evidence, `decide` weighs it,
//! and `record` stores the result. Each is done again only when what it rests on has changed.

mod decide;
mod gather;
mod logs;
pub mod manual;
mod record;
pub mod report;
mod run;
mod shown;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    convert::Infallible,
    path::PathBuf,
    time::Duration,
};

use decide::{Held, Sighting};
use gather::Search;
use record::Placement;
use run::Run;
use tokio::time::{Instant, sleep_until};
use vmux_proto::AgentProcess;

use crate::{
    Observer,
    link::View,
    project::Agent,
    store::{self, Store, Tx},
    watches::{Change, Target, Watches},
};

/// A new outcome changes what is held and what is taken, so the next decision may differ again.
const FOLLOW_UP: Duration = Duration::from_millis(100);
/// The pause after the store has failed.
const RETRY: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Binder {
    runs: HashMap<String, Run>,
    library: logs::Library,
    watches: Watches<PathBuf>,
    watched: BTreeSet<PathBuf>,
    /// Each run's [`Run::own_log`].
    own_logs: HashSet<PathBuf>,
    /// When to decide again, even on the same evidence.
    decide_at: Option<Instant>,
}

pub async fn run(observer: &Observer, store: &Store) -> Infallible {
    let (mut binder, mut views) = (Binder::default(), observer.link.view.clone());
    binder.decide_at = Some(Instant::now());
    loop {
        let view = views.borrow_and_update().clone();
        if view.live {
            binder.pass(observer, store, &view).await;
        } else {
            // The store logs its failures.
            let _ = store.write(record::lose_sight);
            binder.decide_at = Some(Instant::now());
        }
        let due = binder.runs.values().filter_map(Run::next_look).chain(binder.decide_at).min().filter(|_| view.live);
        tokio::select! {
            _ = views.changed() => {}
            () = observer.rebind.notified() => binder.decide_at = Some(Instant::now()),
            () = binder.stirred(), if view.live => {}
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
        }
    }
}

fn holder<'a>(placed: &'a [Agent], process: &AgentProcess) -> Option<&'a Agent> {
    placed.iter().find(|agent| agent.binding.is_confirmed() && agent.binding.run.as_ref() == Some(&process.run))
}

impl Binder {
    async fn pass(&mut self, observer: &Observer, store: &Store, view: &View) {
        let now = Instant::now();
        let is_due = self.decide_at.is_some_and(|at| at <= now);
        let has_moved = self.follow(view);
        let has_news = self.look(observer, view).await;
        if is_due || has_moved || has_news {
            self.decide_at = store.write(|tx| self.place(tx, view)).unwrap_or(Some(now + RETRY));
            self.own_logs = self.runs.values().filter_map(Run::own_log).cloned().collect();
            // No event tells that a watched folder's parent was renamed.
            self.watch(has_moved);
        }
    }

    /// Brings the runs into line with the panes, and says whether more than a screen has changed.
    fn follow(&mut self, view: &View) -> bool {
        let (mut has_moved, mut count) = (false, 0);
        for (seen, process) in view.agents() {
            count += 1;
            match self.runs.get_mut(&process.run) {
                Some(run) => has_moved |= run.see(seen),
                None => {
                    self.runs.insert(process.run.clone(), Run::new(seen.clone()));
                    has_moved = true;
                }
            }
        }
        if self.runs.len() > count {
            let running: HashSet<&String> = view.agents().map(|(_, process)| &process.run).collect();
            self.runs.retain(|run, _| running.contains(run));
            self.stir_inexact();
            has_moved = true;
        }
        has_moved
    }

    /// Gathers evidence for the runs that are due, and says whether any of it is new.
    async fn look(&mut self, observer: &Observer, view: &View) -> bool {
        let now = Instant::now();
        let due: Vec<&mut Run> =
            self.runs.values_mut().filter(|run| run.next_look().is_some_and(|at| at <= now)).collect();
        if due.is_empty() {
            return false;
        }
        let named: HashSet<&str> = view.agents().filter_map(|(_, process)| process.session_id.as_deref()).collect();
        let mut has_news = false;
        for run in due {
            let (pane, Some(process)) = (&run.seen.pane, &run.seen.agent) else { continue };
            let search = Search { observer, library: &mut self.library, named: &named, pane, process };
            let evidence = search.evidence(run.held.as_ref()).await;
            has_news |= run.looked(evidence);
        }
        self.watch(false);
        has_news
    }

    /// Decides and stores every pane's binding. Returns when to do so again, if time can change it.
    fn place(&mut self, tx: &Tx, view: &View) -> store::Result<Option<Instant>> {
        let placed = tx.placed_agents()?;
        let agents: Vec<_> = view.agents().map(|(seen, process)| (seen, process, holder(&placed, process))).collect();
        let mut sightings = Vec::new();
        for (_, process, holder) in &agents {
            sightings.push(sighting(tx, &self.runs[&process.run], *holder)?);
        }
        let (mut placements, mut deadlines, mut has_changed) = (Vec::new(), Vec::new(), false);
        let outcomes = decide::decide(&sightings);
        for (((seen, process, holder), sighting), outcome) in agents.into_iter().zip(&sightings).zip(outcomes) {
            let run = self.runs.get_mut(&process.run).expect("each agent has its run");
            let held = holder.and_then(|agent| agent.native_id.clone().zip(agent.log.clone()));
            if held != run.held {
                (run.held, has_changed) = (held, true);
                run.stir(true);
            }
            let (outcome, until) = run.settled(outcome, sighting);
            has_changed |= run.acted_on.replace(outcome.clone()).as_ref() != Some(&outcome);
            deadlines.extend(until);
            placements.push(Placement {
                pane: &seen.pane,
                process,
                holder,
                outcome,
                paths: run.evidence.paths.clone(),
            });
        }
        record::store(tx, &placed, &placements)?;
        if has_changed {
            self.stir_inexact();
            deadlines.push(Instant::now() + FOLLOW_UP);
        }
        Ok(deadlines.into_iter().min())
    }

    /// They have not been following the logs that other panes had to themselves.
    fn stir_inexact(&mut self) {
        self.runs.values_mut().filter(|run| !run.evidence.is_exact).for_each(|run| run.stir(false));
    }

    /// Watches the folders that the evidence rests on.
    fn watch(&mut self, afresh: bool) {
        let folders: BTreeSet<&PathBuf> = self.runs.values().flat_map(|run| &run.evidence.sources.folders).collect();
        if afresh || !folders.iter().copied().eq(&self.watched) {
            self.watched = folders.into_iter().cloned().collect();
            let targets = self.watched.iter().map(|folder| (folder.clone(), Target::Folder(folder.clone())));
            let unseen = self.watches.follow(targets.collect());
            self.stir(unseen);
        }
    }

    /// Waits for a change on disk that some run has to look at. Safe to cancel.
    async fn stirred(&mut self) {
        loop {
            let changes = self.watches.changed().await;
            if self.stir(changes) {
                return;
            }
        }
    }

    fn stir(&mut self, mut changes: Vec<(PathBuf, Change)>) -> bool {
        changes.dedup();
        changes.retain(
            |(folder, change)| !matches!(change, Change::Written(name) if self.own_logs.contains(&folder.join(name))),
        );
        for (folder, change) in &changes {
            let concerned = self.runs.values_mut().filter(|run| run.evidence.sources.folders.contains(folder));
            concerned.for_each(|run| run.stir(*change == Change::Listing));
        }
        !changes.is_empty()
    }
}

/// The run's evidence, with what the store knows. A manual binding may have been made since the look.
fn sighting(tx: &Tx, run: &Run, holder: Option<&Agent>) -> store::Result<Sighting> {
    let mut sighting = run.evidence.sighting.clone();
    sighting.held = holder.map(|Agent { native_id, binding, .. }| Held {
        id: native_id.clone(),
        since: binding.since,
        manual: binding.manual.then(|| binding.signature.clone()),
    });
    for log in &mut sighting.logs {
        let known = tx.agent_by_native(gather::runtime(&run.seen.pane), &log.id)?;
        log.placed_before = known.is_some_and(|agent| agent.binding.since > 0.0);
    }
    Ok(sighting)
}
