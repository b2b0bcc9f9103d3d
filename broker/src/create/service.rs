//! Creation over gRPC.

use std::sync::Arc;

use tonic::{Request, Response, Status};
use vmux_proto::{
    BrowseRequest, CloseAgentRequest, CreateRequest, CreatedPane, CreationCapability, CreationOptions, CreationRuntime,
    DirectoryListing, Empty, Grant, Scope, StartAgentRequest, StartedAgent,
    creation_server::{Creation, CreationServer},
};
use vmux_shared::{Instance, rpc::Reply};

use super::{
    Creator, Made, Roots, Runtime,
    request::{self, Name, Place, Receipt, Wanted},
};
use crate::{Broker, engine::no_such_pane, outside::Logins};

/// The agents whose logs make a session, in the order in which one is chosen by default.
const AGENTS: [&str; 2] = ["claude", "codex"];

pub fn service(broker: &Arc<Broker>, instance: &Instance, logins: &Arc<Logins>) -> CreationServer<Service> {
    let config = &instance.config.creation;
    let roots = Roots::new(if config.enabled { &config.roots } else { &[] }, &instance.paths);
    let (broker, instance, logins) = (broker.clone(), instance.clone(), logins.clone());
    CreationServer::new(Service(Arc::new(Creator { broker, instance, roots, logins, turn: Default::default() })))
}

pub struct Service(Arc<Creator>);

impl Service {
    fn grant<T>(&self, request: &Request<T>) -> Result<Grant, Status> {
        self.0.broker.authority.check(request, Scope::Create)
    }

    /// Sees it through even if the caller goes away, so that no pane is left unrecorded.
    async fn make(&self, grant: Grant, wanted: Wanted) -> Result<Made, Status> {
        let creator = self.0.clone();
        let made = tokio::spawn(async move { creator.create(&grant, wanted).await }).await;
        made.map_err(|_| Status::unavailable("the broker is stopping"))?
    }

    async fn default_agent(&self) -> Result<Runtime, Status> {
        for id in AGENTS {
            if self.0.commands(Runtime::named(id)?).await.is_ok() {
                return Runtime::named(id);
            }
        }
        Runtime::named(AGENTS[0])
    }
}

#[tonic::async_trait]
impl Creation for Service {
    async fn capability(&self, _: Request<Empty>) -> Reply<CreationCapability> {
        let reason = self.0.obstacle();
        Ok(Response::new(CreationCapability { version: 1, supported: true, enabled: reason.is_none(), reason }))
    }

    async fn options(&self, request: Request<Empty>) -> Reply<CreationOptions> {
        let grant = self.grant(&request)?;
        let mut runtimes = Vec::new();
        for runtime in Runtime::ALL {
            let reason = self.0.commands(runtime).await.err().map(String::from);
            let Runtime { id, label, .. } = runtime;
            runtimes.push(CreationRuntime { id: id.into(), label: label.into(), available: reason.is_none(), reason });
        }
        let _ = self.0.broker.engine.sweep().await;
        let directories = self.0.broker.board.borrow().panes.iter().map(|view| view.pane.cwd.clone()).collect();
        let look = |roots: Roots| Ok((roots.recent(directories), roots.all().to_vec()));
        let ((recent_directories, roots), reason) = (self.0.with_roots(&grant, look).await?, self.0.obstacle());
        Ok(Response::new(CreationOptions { enabled: reason.is_none(), reason, roots, recent_directories, runtimes }))
    }

    async fn browse(&self, request: Request<BrowseRequest>) -> Reply<DirectoryListing> {
        let (grant, path) = (self.grant(&request)?, request.into_inner().path);
        self.0.require_enabled()?;
        self.0.with_roots(&grant, move |roots| roots.browse(&path)).await.map(Response::new)
    }

    async fn create(&self, request: Request<CreateRequest>) -> Reply<CreatedPane> {
        let Made { view, .. } = self.make(self.grant(&request)?, request::parse(&request.get_ref().json)?).await?;
        Ok(Response::new(CreatedPane { pane_id: view.pane.id.clone(), target: view.pane.target.clone() }))
    }

    async fn start_agent(&self, request: Request<StartAgentRequest>) -> Reply<StartedAgent> {
        let grant = self.grant(&request)?;
        let receipt = Receipt::of(&grant, request.get_ref());
        let StartAgentRequest { directory, agent, title, .. } = request.into_inner();
        let runtime = match agent.as_deref() {
            None => self.default_agent().await?,
            Some(id) if AGENTS.contains(&id) => Runtime::named(id)?,
            Some(_) => return Err(Status::invalid_argument(format!("the agent must be {}", AGENTS.join(" or ")))),
        };
        let name = title.filter(|title| !title.is_empty()).map_or(Name::FromDirectory, Name::FromTitle);
        let wanted = Wanted { place: Place::Session(name), cwd: directory, runtime, receipt };
        let Made { view, is_repeat: repeated } = self.make(grant, wanted).await?;
        Ok(Response::new(StartedAgent {
            pane_id: view.pane.id.clone(),
            incarnation: view.incarnation.to_string(),
            repeated,
        }))
    }

    async fn close_agent(&self, request: Request<CloseAgentRequest>) -> Reply<Empty> {
        let (grant, incarnation) = (self.grant(&request)?, request.into_inner().incarnation);
        let board = self.0.broker.board.borrow().clone();
        let view =
            board.panes.iter().find(|view| view.incarnation.to_string() == incarnation).ok_or_else(no_such_pane)?;
        view.admit(&grant)?;
        if view.created_by.is_none() {
            return Err(Status::permission_denied("only a pane that was created through the API can be closed"));
        }
        self.0.close(view.incarnation).await?;
        Ok(Response::new(Empty {}))
    }
}
