//! The prompt queue. A prompt is ours once it is stored, and is typed when its session is ready.

mod abort;
mod gate;
mod rows;

use std::{convert::Infallible, sync::Arc};

pub use abort::abort;
use futures_util::FutureExt;
use gate::Readiness;
use tonic::{Code, Request, Status};
use vmux_proto::{
    AgentLifecycle, Association, DropRequest, DropResult, EnqueueRequest, PromptDelivery, PromptQueue, PromptState,
    SayRequest, WaitOutcome, WaitRequest, WaitResult,
};
use vmux_shared::clock;

use crate::{
    Observer,
    delivery::{Caller, Changes, Lane, address, chat},
    link::View,
    project::Agent,
    store::{self, Db, Store, Tx},
};

fn readiness(db: Db, view: &View, agent: &Agent) -> store::Result<Readiness> {
    let running = view.running(&agent.binding);
    Ok(Readiness {
        pane: running.map(|(pane, _)| pane.status()),
        has_draft: running.is_some_and(|(pane, _)| pane.draft.is_some()),
        composer_ready: running.is_some_and(|(_, process)| process.composer_ready),
        activity: agent.activity(),
        unobserved: db.last_unobserved(agent)?.map(|message| (message.status(), message.updated_at)),
    })
}

fn deliveries(waiting: &[rows::Entry]) -> Vec<PromptDelivery> {
    waiting.iter().map(|entry| entry.delivery).collect()
}

pub async fn run(observer: &Arc<Observer>, store: &Store) -> Infallible {
    let mut changes = Changes::new(observer, store);
    loop {
        let view = observer.link.current();
        let sessions = store.read(rows::sessions_with_prompts).unwrap_or_default();
        let free = sessions.iter().filter(|id| view.live && !observer.lanes.is_busy(id));
        // The store logs its failures, and the next pass starts afresh.
        let wake_at = free.filter_map(|id| advance(observer, store, &view, id).ok().flatten()).reduce(f64::min);
        changes.next(wake_at).await;
    }
}

/// Closes the prompts that have arrived or whose token is revoked, and takes back one that was refused.
fn tidy(tx: &Tx, view: &View, agent_id: &str) -> store::Result<()> {
    for entry in rows::open(**tx, agent_id)? {
        match entry.state(**tx, agent_id)? {
            None => entry.set_state(tx, agent_id, rows::CLOSED)?,
            Some(PromptState::Queued) if !view.principals.contains(&entry.principal) => {
                entry.set_state(tx, agent_id, rows::CLOSED)?;
            }
            Some(PromptState::Queued) if entry.state == rows::HANDED => entry.set_state(tx, agent_id, rows::QUEUED)?,
            _ => {}
        }
    }
    Ok(())
}

/// Starts on the session's next prompt if it may go. Otherwise says when to look again, if time matters.
fn advance(observer: &Arc<Observer>, store: &Store, view: &View, agent_id: &str) -> Result<Option<f64>, Status> {
    let next = store.write(|tx| {
        tidy(tx, view, agent_id)?;
        let (agent, mut waiting) = (tx.agent(agent_id)?, rows::waiting(**tx, agent_id)?);
        let next = readiness(**tx, view, &agent)?.next(&deliveries(&waiting), tx.now);
        Ok(next.map(|index| (agent, waiting.swap_remove(index))))
    })?;
    let (agent, entry) = match next {
        Ok(next) => next,
        Err((_, until)) => return Ok(until),
    };
    if let Some(((pane, process), lane)) =
        view.running(&agent.binding).zip(observer.lanes.enter(agent_id).now_or_never())
    {
        let text = store.read(|db| entry.text(db))?;
        let say = SayRequest {
            to: Some(address(&agent, pane, process)),
            utterance: Some(chat::utterance(&agent, text.clone())),
            idle_only: entry.delivery == PromptDelivery::Queue,
            principal: Some(entry.principal.clone()),
        };
        let message = store.write(|tx| {
            entry.set_state(tx, agent_id, rows::HANDED)?;
            tx.submit(agent_id, &entry.message_id, &text)
        })?;
        tokio::spawn(hand_over(observer.clone(), lane, entry, message, say));
    }
    Ok(None)
}

async fn hand_over(
    observer: Arc<Observer>,
    _lane: Lane,
    entry: rows::Entry,
    message: vmux_proto::ChatMessage,
    say: SayRequest,
) -> Result<(), Status> {
    let (_, failure) = chat::type_message(&observer, &message, Request::new(say)).await?;
    let is_hopeless = |failure: &Status| [Code::InvalidArgument, Code::PermissionDenied].contains(&failure.code());
    if failure.as_ref().is_some_and(is_hopeless) {
        observer.store()?.write(|tx| entry.set_state(tx, &message.agent_id, rows::FAILED))?;
    }
    Ok(())
}

pub async fn enqueue(observer: &Observer, caller: Caller, request: EnqueueRequest) -> Result<(), Status> {
    let (store, principal) = (observer.store()?, caller.grant.id.clone());
    let agent = store.read(|db| db.visible_agent(&Some(caller.grant), &request.agent_id))?;
    if store.read(|db| rows::is_repeat(db, &request))? {
        return Ok(());
    }
    observer.link.broker().vet(chat::utterance(&agent, request.text.clone())).await?;
    if agent.binding.association == Association::Unavailable {
        return Err(Status::failed_precondition("no pane runs this session"));
    }
    // The token may be newer than our list of them, and its prompt would be dropped as revoked.
    let mut views = observer.link.view.clone();
    let known = views.wait_for(|view| view.principals.contains(&principal)).map(|seen| seen.is_ok());
    if tokio::time::timeout(std::time::Duration::from_secs(2), known).await.is_err() {
        return Err(Status::unavailable("the observer has lost the broker; try again"));
    }
    store.write(|tx| match rows::is_repeat(**tx, &request)? {
        true => Ok(()),
        false => rows::insert(tx, &request, &principal),
    })
}

pub fn show(db: Db, view: &View, agent: &Agent) -> store::Result<PromptQueue> {
    let mut queue = PromptQueue::default();
    for entry in rows::open(db, &agent.id)? {
        queue.items.extend(entry.state(db, &agent.id)?.map(|state| entry.item(db, state)).transpose()?);
    }
    let waiting = deliveries(&rows::waiting(db, &agent.id)?);
    let hold = readiness(db, view, agent)?.next(&waiting, clock::now()).err().filter(|_| !waiting.is_empty());
    queue.reason = hold.map(|(reason, _)| reason.into());
    Ok(queue)
}

/// A prompt that is being typed cannot be taken back.
pub fn drop_prompts(tx: &Tx, view: &View, agent: &Agent, request: &DropRequest) -> store::Result<DropResult> {
    let mut removed = 0;
    let is_meant = |entry: &rows::Entry| request.message_id.as_ref().is_none_or(|id| *id == entry.message_id);
    for entry in rows::open(**tx, &agent.id)?.into_iter().filter(is_meant) {
        let goes = match entry.state(**tx, &agent.id)? {
            Some(PromptState::Queued) => !request.next_only || removed == 0,
            Some(PromptState::Unknown | PromptState::Failed) => !request.next_only,
            Some(PromptState::Sending) | None => false,
        };
        if goes {
            entry.set_state(tx, &agent.id, rows::CLOSED)?;
            removed += 1;
        }
    }
    Ok(DropResult { removed, queue: Some(show(**tx, view, agent)?) })
}

pub async fn wait(observer: &Observer, request: WaitRequest) -> Result<WaitResult, Status> {
    let (store, query) = (observer.store()?, request.session.unwrap_or_default());
    let (mut changes, deadline) = (Changes::new(observer, store), clock::now() + request.seconds);
    loop {
        let (view, now) = (observer.link.current(), clock::now());
        let (agent, readiness, has_waiting) = store.read(|db| {
            let agent = db.visible_agent(&query.grant, &query.id)?;
            let (readiness, waiting) = (readiness(db, &view, &agent)?, rows::waiting(db, &agent.id)?);
            Ok((agent, readiness, !waiting.is_empty()))
        })?;
        let outcome = match agent.lifecycle {
            AgentLifecycle::Offline => Some(WaitOutcome::Offline),
            _ if observer.lanes.is_busy(&agent.id) => None,
            // Which pane runs it is for a person to say.
            _ if !agent.binding.is_confirmed() && agent.activity() == vmux_proto::Activity::Idle => {
                Some(if has_waiting { WaitOutcome::Blocked } else { WaitOutcome::Idle })
            }
            lifecycle => readiness.rest(has_waiting, lifecycle == AgentLifecycle::Error, now),
        };
        if let Some(outcome) = outcome.or((now >= deadline).then_some(WaitOutcome::Timeout)) {
            return Ok(WaitResult { outcome: outcome.into(), activity: agent.activity().into() });
        }
        changes
            .next(Some(readiness.in_flight_until(PromptDelivery::Queue, now).unwrap_or(deadline).min(deadline)))
            .await;
    }
}
