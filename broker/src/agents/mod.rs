//! The broker's service to the observer: agent panes, and guarded delivery to the agent in one.

mod answer;
mod codex;
mod feed;
mod process;
mod say;

use std::sync::Arc;

use futures_util::{StreamExt, stream::BoxStream};
use tonic::{Request, Response, Status};
use vmux_proto::{
    AgentAddress, AnswerRequest, AuthorizeRequest, Empty, Grant, InterruptRequest, LiveSessions, ObservedUpdate,
    SayRequest, Scope, Utterance, agent_panes_server,
};
use vmux_shared::{Instance, rpc::Reply};

use crate::{Broker, board::PaneView, engine::no_such_pane, input::Turn};

pub struct AgentPanes {
    pub broker: Arc<Broker>,
    pub instance: Instance,
}

impl AgentPanes {
    /// The grant of a queued prompt, if it has not been revoked and may still prompt.
    fn principal(&self, id: &str) -> Result<Grant, Status> {
        let access = self.broker.board.borrow().access.clone();
        let mut grants = access.credentials.iter().filter_map(|credential| credential.grant.as_ref());
        let grant = grants.find(|grant| grant.id == id && grant.allows(Scope::Prompt));
        grant.cloned().ok_or_else(|| Status::unauthenticated("the prompt's token has been revoked"))
    }
}

/// Refuses a pane that runs anything but the agent and session that the caller means.
fn is_addressee(view: &PaneView, to: &AgentAddress) -> Result<(), Status> {
    let named = view.status.as_ref().and_then(|status| status.session_id.as_ref());
    let other_session = named.zip(to.session_id.as_ref()).is_some_and(|(named, meant)| named != meant);
    if process::run(view).as_ref() != Some(&to.run) || other_session {
        return Err(Status::aborted("the pane no longer runs this session"));
    }
    Ok(())
}

async fn turn_with<'a>(broker: &'a Broker, grant: &'a Grant, to: &AgentAddress) -> Result<Turn<'a>, Status> {
    let mut turn = broker.input.turn(grant, &to.pane_id).await?;
    turn.settle().await?;
    is_addressee(&turn.view, to)?;
    Ok(turn)
}

#[tonic::async_trait]
impl agent_panes_server::AgentPanes for AgentPanes {
    type WatchStream = BoxStream<'static, Result<ObservedUpdate, Status>>;

    async fn watch(&self, _: Request<Empty>) -> Reply<Self::WatchStream> {
        Ok(Response::new(feed::updates(self.broker.board.clone()).boxed()))
    }

    async fn list_live(&self, request: Request<AgentAddress>) -> Reply<LiveSessions> {
        let view = self.broker.board.borrow().find(&request.get_ref().pane_id).cloned().ok_or_else(no_such_pane)?;
        Ok(Response::new(process::live_sessions(&view).unwrap_or_default()))
    }

    async fn authorize(&self, request: Request<AuthorizeRequest>) -> Reply<Grant> {
        self.broker.authority.check(&request, request.get_ref().scope()).map(Response::new)
    }

    async fn vet(&self, request: Request<Utterance>) -> Reply<Empty> {
        say::vet(request.get_ref()).map(|_| Response::new(Empty {}))
    }

    async fn say(&self, request: Request<SayRequest>) -> Reply<Empty> {
        let grant = match &request.get_ref().principal {
            Some(id) => self.principal(id)?,
            None => self.broker.authority.check(&request, Scope::Prompt)?,
        };
        let (request, uploads) = (request.into_inner(), self.instance.paths.uploads());
        self.broker.act(async move |broker| say::say(&broker, &grant, request, &uploads).await).await
    }

    async fn answer(&self, request: Request<AnswerRequest>) -> Reply<Empty> {
        let grant = self.broker.authority.check(&request, Scope::Answer)?;
        self.broker.act(async move |broker| answer::answer(&broker, &grant, request.into_inner()).await).await
    }

    async fn interrupt(&self, request: Request<InterruptRequest>) -> Reply<Empty> {
        let grant = self.broker.authority.check(&request, Scope::Prompt)?;
        self.broker.act(async move |broker| say::interrupt(&broker, &grant, request.into_inner()).await).await
    }
}
