//! One refresh: scan the logs, ask `usage.command`, and note how it went.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result, anyhow};
use tokio::time::Instant;
use vmux_proto::{Empty, quota_command_client::QuotaCommandClient};
use vmux_shared::{clock, process};

use super::{
    Prices, Usage,
    alerts::Levels,
    quota,
    record::Client,
    scan::{self, Home},
    store::Store,
};

const HOMES_NOTE: &str = "homes";
const LEVELS_NOTE: &str = "levels";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Reports,
    Quotas,
}

impl Usage {
    /// Returns when a refresh that began after the call has ended. Callers who waited together share
    /// one, and it is seen through even if they go away.
    pub(super) async fn refresh(self: &Arc<Self>, job: Job) {
        let (usage, asked) = (self.clone(), Instant::now());
        let _ = tokio::spawn(async move {
            let _turn = if job == Job::Reports { usage.scanning.lock().await } else { usage.asking.lock().await };
            if usage.state().outcome(job).began.is_none_or(|began| began < asked) {
                usage.attempt(job).await;
            }
        })
        .await;
    }

    async fn attempt(&self, job: Job) {
        self.state().outcome(job).began = Some(Instant::now());
        let result = match job {
            Job::Reports => self.scan(&[Client::Claude, Client::Codex]).await,
            Job::Quotas => self.update_quotas().await,
        };
        process::release_freed_memory();
        let mut state = self.state();
        let outcome = state.outcome(job);
        // Usage was switched off meanwhile.
        if outcome.began.is_none() {
            return;
        }
        if result.is_ok() {
            outcome.succeeded_at = Some(clock::now());
        }
        let problem = result.unwrap_or_else(|error| Some(format!("{error:#}")));
        if let Some(problem) = problem.as_ref().filter(|_| problem != outcome.problem) {
            tracing::warn!("usage: {problem}");
        }
        outcome.problem = problem;
        if job == Job::Reports {
            self.scanned.send_replace(true);
        }
    }

    /// Gives a problem that did not stop the scan, if there was one. The caller holds `scanning`.
    async fn scan(&self, clients: &'static [Client]) -> Result<Option<String>> {
        let (agents, paths) = (&self.instance.config.agents, &self.instance.paths);
        let configured = [(Client::Claude, &agents.claude_home), (Client::Codex, &agents.codex_home)];
        let configured: Vec<Home> = configured
            .iter()
            .flat_map(|(client, homes)| homes.iter().map(|home| (*client, paths.resolve(home))))
            .collect();
        let (followed, prices_path, schedule) =
            (self.state().followed.clone(), paths.prices(), self.schedule.subscribe());
        let was_on = schedule.borrow().is_some();
        let work = move |store: &mut Store| {
            let followed = remember(store, followed)?;
            let homes = configured.into_iter().chain(followed).filter(|(client, _)| clients.contains(client));
            let homes: BTreeSet<Home> =
                homes.filter_map(|(client, home)| Some((client, home.canonicalize().ok()?))).collect();
            let prices = Prices::load(&prices_path);
            let problem = prices.as_ref().err().map(|error| format!("{error:#}"));
            let prices = prices.unwrap_or_default();
            let unreadable =
                scan::scan(store, &prices, &Vec::from_iter(homes), || !was_on || schedule.borrow().is_some())?;
            Ok((
                prices,
                problem.or((unreadable > 0).then(|| format!("cannot read {unreadable} of the logs or their folders"))),
            ))
        };
        let (prices, problem) = self.with_store(work).await.context("cannot scan the logs")?;
        self.state().prices = Some(Arc::new(prices));
        Ok(problem)
    }

    async fn update_quotas(&self) -> Result<Option<String>> {
        let asked = self.ask_command().await;
        let _turn = self.scanning.lock().await;
        self.scan(&[Client::Codex]).await?;
        let Some(schedule) = *self.schedule.borrow() else { return Ok(None) };
        let reported = self.state().reported.clone();
        let work = move |store: &mut Store| {
            let (before, now): (Levels, _) = (store.note(LEVELS_NOTE)?, clock::now());
            let mut levels = before.clone();
            let alerts =
                levels.observe(&quota::combine(&store.limits()?, &reported, now), schedule.alert_threshold, now);
            if levels != before {
                store.set_note(LEVELS_NOTE, &levels)?;
            }
            Ok(alerts)
        };
        let alerts = self.with_store(work).await?;
        if self.schedule.borrow().is_some() {
            self.alerts.send_replace(alerts);
        }
        asked.map(|()| None)
    }

    /// After a failure, the last answer stays.
    async fn ask_command(&self) -> Result<()> {
        if !self.instance.config.usage.command.is_empty() {
            let output = QuotaCommandClient::new(self.broker.clone()).run(Empty {}).await;
            let output = output.map_err(|status| anyhow!("usage.command: {}", status.message()))?.into_inner();
            let mut state = self.state();
            state.command_path = Some(output.path);
            state.reported = quota::parse(&output.stdout).context("usage.command: its output is not a JSON list")?;
        }
        Ok(())
    }
}

/// A home that an agent once used is still read after that agent, or the observer, has gone.
fn remember(store: &Store, mut homes: BTreeSet<Home>) -> Result<BTreeSet<Home>> {
    let known: BTreeSet<Home> = store.note(HOMES_NOTE)?;
    homes.extend(known.iter().cloned());
    homes.retain(|(_, home)| home.exists());
    if homes != known {
        store.set_note(HOMES_NOTE, &homes)?;
    }
    Ok(homes)
}
