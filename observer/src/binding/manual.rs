//! Binding by hand.

use tonic::Status;
use vmux_proto::{AgentSession, BindRequest, Grant};

use super::{decide::Basis, gather::runtime, holder, record};
use crate::{
    delivery::check_binding_revision,
    link::View,
    store::{Result, Tx, conflict},
};

pub fn bind(tx: &Tx, view: &View, grant: Grant, request: &BindRequest) -> Result<AgentSession> {
    let seen = view.panes.get(&request.pane_id).filter(|seen| grant.covers(&seen.pane.cwd));
    let agent = tx.visible_agent(&Some(grant), &request.agent_id)?;
    check_binding_revision(&agent, request.expected_binding_revision)?;
    let (pane, process) = seen
        .and_then(|seen| Some((&seen.pane, seen.agent.as_ref()?)))
        .ok_or_else(|| Status::not_found("no agent runs in that pane"))?;
    let is_offered = agent.binding.candidates.iter().any(|candidate| candidate.pane_id == pane.id);
    let problem = match () {
        () if runtime(pane) != agent.runtime => Some("the pane runs another kind of agent"),
        () if process.cwd != agent.directory && !is_offered => Some("the pane is in another directory"),
        () if agent.native_id.is_none() => Some("the session has no log to bind"),
        () => None,
    };
    if let Some(problem) = problem {
        return Err(conflict(problem, &agent.session()).into());
    }
    if let Some(other) = holder(&tx.placed_agents()?, process).filter(|other| other.id != agent.id) {
        record::release(tx, other, 0.0, true)?;
    }
    let binding = record::confirmed(pane, process, Some(Basis::Manual), &agent.binding, tx.now);
    Ok(tx.update_agent(&agent.id, |agent| agent.binding = binding)?.session())
}

pub fn unbind(tx: &Tx, grant: Grant, request: &BindRequest) -> Result<AgentSession> {
    let agent = tx.visible_agent(&Some(grant), &request.agent_id)?;
    check_binding_revision(&agent, request.expected_binding_revision)?;
    record::release(tx, &agent, 0.0, false)?;
    Ok(tx.agent(&agent.id)?.session())
}
