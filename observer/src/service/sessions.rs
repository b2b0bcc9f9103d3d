//! `Sessions`: checks each change's credential with the broker, and hands it on.

use std::sync::Arc;

use tonic::{Request, Response, Status};
use vmux_proto::{
    AbortRequest, AdoptRequest, AgentSession, Answered, BindRequest, BindingReport, CallState, ChatMessage,
    ChatRequest, ChildSession, Decision, DecisionReply, DropRequest, DropResult, Empty, EnqueueRequest, ItemQuery,
    OpenPermissions, PageQuery, PermissionReply, PromptQueue, QuestionSets, QuestionsReply, Scope, SessionState,
    SessionStates, SubagentChange, WaitRequest, WaitResult, sessions_server::Sessions,
};
use vmux_shared::{clock, credential::Token, rpc::Reply};

use crate::{
    Observer,
    binding::{manual, report},
    delivery::{Caller, Changes, chat, permissions, replies},
    link::View,
    project::Agent,
    queue,
    store::{self, Db, Tx},
    text::first_line,
};

/// How long an agent that was just started may take to come up.
const START_SECONDS: f64 = 60.0;

pub struct SessionControl(pub Arc<Observer>);

impl SessionControl {
    async fn caller<T>(&self, request: Request<T>, scope: Scope) -> Result<(Caller, T), Status> {
        let grant = self.0.link.authorize(&request, scope).await?;
        Ok((Caller { grant, token: Token::of(&request) }, request.into_inner()))
    }

    /// A delivery that has begun is seen through, and recorded, even if the caller hangs up.
    async fn deliver<T: Send + 'static, F>(&self, work: impl FnOnce(Arc<Observer>) -> F) -> Reply<T>
    where
        F: Future<Output = Result<T, Status>> + Send + 'static,
    {
        let done = tokio::spawn(work(self.0.clone())).await;
        done.map_err(|_| Status::unavailable("vmux is stopping"))?.map(Response::new)
    }

    fn read<T>(&self, work: impl FnOnce(Db, &View) -> store::Result<T>) -> Reply<T> {
        self.0.store()?.read(|db| work(db, &self.0.link.current())).map(Response::new)
    }

    fn write<T>(&self, work: impl FnOnce(&Tx, &View) -> store::Result<T>) -> Reply<T> {
        self.0.store()?.write(|tx| work(tx, &self.0.link.current())).map(Response::new)
    }
}

fn state(agent: &Agent, view: &View) -> SessionState {
    let children = agent.story.subagents.iter().map(|subagent| {
        let state = match subagent.ended_at {
            None => CallState::Running,
            Some(_) if subagent.failed => CallState::Error,
            Some(_) => CallState::Completed,
        };
        ChildSession {
            subagent: Some(SubagentChange {
                id: subagent.id.clone(),
                name: subagent.name.clone(),
                state: state.into(),
            }),
            started_at: subagent.started_at,
            updated_at: subagent.ended_at.unwrap_or(subagent.started_at),
        }
    });
    SessionState {
        session: Some(agent.session()),
        activity: agent.activity().into(),
        children: children.collect(),
        incarnation: view.running(&agent.binding).map(|(_, process)| process.incarnation.clone()),
    }
}

fn nothing(_: ()) -> Empty {
    Empty {}
}

#[tonic::async_trait]
impl Sessions for SessionControl {
    async fn bind(&self, request: Request<BindRequest>) -> Reply<AgentSession> {
        let (caller, request) = self.caller(request, Scope::Prompt).await?;
        let bound = self.write(|tx, view| manual::bind(tx, view, caller.grant, &request));
        self.0.rebind.notify_one();
        bound
    }

    async fn unbind(&self, request: Request<BindRequest>) -> Reply<AgentSession> {
        let (caller, request) = self.caller(request, Scope::Prompt).await?;
        let unbound = self.write(|tx, _| manual::unbind(tx, caller.grant, &request));
        self.0.rebind.notify_one();
        unbound
    }

    async fn list_bindings(&self, _: Request<Empty>) -> Reply<BindingReport> {
        if !self.0.enabled() {
            return Err(Status::failed_precondition("the agent workspace is off"));
        }
        self.read(|db, view| Ok(BindingReport { panes: report::panes(db, view)? }))
    }

    async fn adopt(&self, request: Request<AdoptRequest>) -> Reply<SessionState> {
        let (caller, request) = self.caller(request, Scope::Create).await?;
        let (store, deadline) = (self.0.store()?, clock::now() + START_SECONDS);
        let (mut changes, mut was_listed) = (Changes::new(&self.0, store), false);
        loop {
            let view = self.0.link.current();
            let is_there = |agent: &Agent| {
                view.running(&agent.binding).is_some_and(|(pane, _)| pane.id == request.pane_id)
                    && caller.grant.covers(&agent.directory)
            };
            if let Some(agent) = store.read(|db| db.placed_agents())?.into_iter().find(is_there) {
                let name =
                    |agent: &mut Agent| request.title.iter().for_each(|title| agent.story.title = first_line(title));
                return self.write(|tx, view| Ok(state(&tx.update_agent(&agent.id, name)?, view)));
            }
            let is_listed = view.panes.contains_key(&request.pane_id);
            if (was_listed && view.live && !is_listed) || clock::now() >= deadline {
                return Err(Status::unavailable("the agent did not start"));
            }
            was_listed |= is_listed;
            changes.next(Some(deadline)).await;
        }
    }

    async fn get_state(&self, request: Request<ItemQuery>) -> Reply<SessionState> {
        let query = request.into_inner();
        self.read(|db, view| Ok(state(&db.visible_agent(&query.grant, &query.id)?, view)))
    }

    async fn list_states(&self, request: Request<PageQuery>) -> Reply<SessionStates> {
        self.read(|db, view| {
            let (agents, next_cursor) = db.agents(request.get_ref())?;
            Ok(SessionStates { states: agents.iter().map(|agent| state(agent, view)).collect(), next_cursor })
        })
    }

    async fn wait(&self, request: Request<WaitRequest>) -> Reply<WaitResult> {
        queue::wait(&self.0, request.into_inner()).await.map(Response::new)
    }

    async fn send_chat(&self, request: Request<ChatRequest>) -> Reply<ChatMessage> {
        let (caller, request) = self.caller(request, Scope::Prompt).await?;
        self.deliver(async move |observer| chat::send(&observer, caller, request).await).await
    }

    async fn enqueue(&self, request: Request<EnqueueRequest>) -> Reply<Empty> {
        let (caller, request) = self.caller(request, Scope::Prompt).await?;
        queue::enqueue(&self.0, caller, request).await.map(nothing).map(Response::new)
    }

    async fn get_queue(&self, request: Request<ItemQuery>) -> Reply<PromptQueue> {
        let query = request.into_inner();
        self.read(|db, view| queue::show(db, view, &db.visible_agent(&query.grant, &query.id)?))
    }

    async fn drop_prompts(&self, request: Request<DropRequest>) -> Reply<DropResult> {
        let (caller, request) = self.caller(request, Scope::Prompt).await?;
        self.write(|tx, view| {
            queue::drop_prompts(tx, view, &tx.visible_agent(&Some(caller.grant), &request.agent_id)?, &request)
        })
    }

    async fn abort(&self, request: Request<AbortRequest>) -> Reply<Empty> {
        let (caller, request) = self.caller(request, Scope::Prompt).await?;
        self.deliver(async move |observer| queue::abort(&observer, caller, request.agent_id).await.map(nothing)).await
    }

    async fn reply_to_decision(&self, request: Request<DecisionReply>) -> Reply<Decision> {
        let (caller, request) = self.caller(request, Scope::Answer).await?;
        self.deliver(async move |observer| replies::reply(&observer, caller, request).await).await
    }

    async fn list_questions(&self, request: Request<PageQuery>) -> Reply<QuestionSets> {
        self.read(|db, _| Ok(QuestionSets { sets: replies::list(db, request.get_ref())? }))
    }

    async fn reply_to_questions(&self, request: Request<QuestionsReply>) -> Reply<Answered> {
        let (caller, request) = self.caller(request, Scope::Answer).await?;
        self.deliver(async move |observer| replies::reply_to_all(&observer, caller, request).await).await
    }

    async fn list_permissions(&self, request: Request<PageQuery>) -> Reply<OpenPermissions> {
        if !self.0.link.current().live {
            return Err(Status::unavailable("the broker is not running"));
        }
        self.read(|db, view| Ok(OpenPermissions { permissions: permissions::list(db, view, request.get_ref())? }))
    }

    async fn reply_to_permission(&self, request: Request<PermissionReply>) -> Reply<Answered> {
        let (caller, request) = self.caller(request, Scope::Answer).await?;
        self.deliver(async move |observer| permissions::reply(&observer, caller, request).await).await
    }
}
