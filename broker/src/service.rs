//! The broker's pane service to the gateway: checks each call's credential, and hands it on.

use std::sync::Arc;

use futures_util::{StreamExt, future::join_all, stream::BoxStream};
use tonic::{Code, Request, Response, Status};
use vmux_proto::{
    AcknowledgeRequest, BoardUpdate, BroadcastRequest, BroadcastResult, DraftRequest, Empty, Explanation, Grant,
    KeyRequest, LifecycleReport, LifecycleRequest, PaneRequest, Scope, ScreenUpdate, SelectRequest, Sequence,
    SettingsPatch, StarRequest, TextRequest, panes_server,
};
use vmux_shared::rpc::Reply;

use crate::{
    Broker,
    board::PaneView,
    engine::no_such_pane,
    explain::explain,
    feed,
    lifecycle::HISTORY_LIMIT,
    settings::patch::{self, Patch},
    tmux::MAX_JOINED,
};

const MAX_BROADCAST_PANES: usize = 1000;

pub struct Panes(pub Arc<Broker>);

impl Panes {
    fn visible(&self, name: &str, grant: &Grant) -> Result<Arc<PaneView>, Status> {
        let view = self.0.board.borrow().find(name).cloned().ok_or_else(no_such_pane)?;
        view.admit(grant)?;
        Ok(view)
    }

    fn patch(&self, make: impl FnOnce(&vmux_proto::Settings) -> Patch) -> Reply<Empty> {
        let mut store = self.0.settings.lock().expect("a panic ends the process");
        let patch = make(&store.live.settings);
        self.0.engine.apply_settings(store.patch(&patch)?);
        Ok(Response::new(Empty {}))
    }
}

impl Broker {
    /// Input that has begun is seen through, and recorded, even if the caller hangs up.
    pub async fn act<F>(self: &Arc<Self>, action: impl FnOnce(Arc<Broker>) -> F) -> Reply<Empty>
    where
        F: Future<Output = Result<(), Status>> + Send + 'static,
    {
        tokio::spawn(action(self.clone())).await.map_err(|_| Status::unavailable("vmux is stopping"))??;
        Ok(Response::new(Empty {}))
    }
}

#[tonic::async_trait]
impl panes_server::Panes for Panes {
    type WatchStream = BoxStream<'static, Result<BoardUpdate, Status>>;
    type WatchScreenStream = BoxStream<'static, Result<ScreenUpdate, Status>>;

    async fn watch(&self, _: Request<Empty>) -> Reply<Self::WatchStream> {
        Ok(Response::new(feed::board(self.0.board.clone()).boxed()))
    }

    async fn latest(&self, _: Request<Empty>) -> Reply<Sequence> {
        Ok(Response::new(Sequence { sequence: self.0.board.borrow().sequence }))
    }

    async fn watch_screen(&self, request: Request<PaneRequest>) -> Reply<Self::WatchScreenStream> {
        let grant = self.0.authority.check(&request, Scope::Read)?;
        let view = self.visible(&request.get_ref().id, &grant)?;
        let onlooker = self.0.engine.onlooker(view.incarnation).ok_or_else(no_such_pane)?;
        Ok(Response::new(feed::screen(self.0.board.clone(), view.incarnation, grant, onlooker).boxed()))
    }

    async fn send_key(&self, request: Request<KeyRequest>) -> Reply<Empty> {
        let (grant, KeyRequest { id, key }) = (self.0.authority.check(&request, Scope::Input)?, request.into_inner());
        self.0.act(async move |broker| broker.input.key(&grant, &id, &key).await).await
    }

    async fn send_text(&self, request: Request<TextRequest>) -> Reply<Empty> {
        let grant = self.0.authority.check(&request, Scope::Input)?;
        self.0.act(async move |broker| broker.input.text(&grant, request.get_ref()).await).await
    }

    async fn select(&self, request: Request<SelectRequest>) -> Reply<Empty> {
        let grant = self.0.authority.check(&request, Scope::Answer)?;
        self.0.act(async move |broker| broker.input.select(&grant, request.get_ref()).await).await
    }

    async fn resolve_draft(&self, request: Request<DraftRequest>) -> Reply<Empty> {
        let grant = self.0.authority.check(&request, Scope::Input)?;
        self.0.act(async move |broker| broker.input.resolve_draft(&grant, request.get_ref()).await).await
    }

    async fn broadcast(&self, request: Request<BroadcastRequest>) -> Reply<BroadcastResult> {
        let grant = self.0.authority.check(&request, Scope::Input)?;
        let BroadcastRequest { mut ids, text, enter } = request.into_inner();
        if ids.len() > MAX_BROADCAST_PANES {
            return Err(Status::invalid_argument(format!("a broadcast can name at most {MAX_BROADCAST_PANES} panes")));
        }
        // A pane that is named twice, perhaps by its id and its target, gets the text once.
        let (board, mut seen) = (self.0.board.borrow().clone(), std::collections::HashSet::new());
        ids.retain(|id| seen.insert(board.find(id).map_or(id, |view| &view.pane.id).clone()));

        let mut result = BroadcastResult { ok: true, ..BroadcastResult::default() };
        for ids in ids.chunks(MAX_JOINED) {
            let sends = ids.iter().map(|id| {
                let (grant, request) = (
                    grant.clone(),
                    TextRequest { id: id.clone(), text: text.clone(), enter, prompt_fingerprint: None },
                );
                self.0.act(async move |broker| broker.input.text(&grant, &request).await)
            });
            for (id, outcome) in ids.iter().zip(join_all(sends).await) {
                match outcome {
                    Ok(_) => result.sent += 1,
                    Err(error) if error.code() == Code::NotFound => result.errors.push(id.clone()),
                    Err(error) => result.errors.push(format!("{id}: {}", error.message())),
                }
            }
        }
        Ok(Response::new(result))
    }

    async fn get_lifecycle(&self, request: Request<LifecycleRequest>) -> Reply<LifecycleReport> {
        let LifecycleRequest { id, limit } = request.get_ref();
        let view = self.visible(id, &self.0.authority.check(&request, Scope::Read)?)?;
        self.0.engine.lifecycle(view.incarnation, *limit as usize).map(Response::new)
    }

    async fn acknowledge(&self, request: Request<AcknowledgeRequest>) -> Reply<LifecycleReport> {
        let AcknowledgeRequest { id, expected_revision } = request.get_ref();
        let view = self.visible(id, &self.0.authority.check(&request, Scope::Answer)?)?;
        let report = || self.0.engine.lifecycle(view.incarnation, HISTORY_LIMIT);
        if view.pane.lifecycle.as_ref().is_none_or(|lifecycle| lifecycle.revision != *expected_revision) {
            let current = serde_json::to_vec(&report()?).unwrap_or_default();
            return Err(Status::with_details(Code::Aborted, "the lifecycle has moved on", current.into()));
        }
        self.0.engine.acknowledge(view.incarnation);
        report().map(Response::new)
    }

    async fn explain(&self, request: Request<PaneRequest>) -> Reply<Explanation> {
        self.0.authority.check(&request, Scope::Admin)?;
        let view = self.0.engine.look(&request.get_ref().id).await?;
        explain(&self.0.tmux, &self.0.engine, &view).await.map(Response::new)
    }

    async fn patch_settings(&self, request: Request<SettingsPatch>) -> Reply<Empty> {
        self.0.authority.check(&request, Scope::Admin)?;
        let patch = serde_json::from_str(&request.get_ref().json)
            .map_err(|_| Status::invalid_argument("expected a JSON object"))?;
        self.patch(|_| patch)
    }

    async fn star(&self, request: Request<StarRequest>) -> Reply<Empty> {
        let (grant, StarRequest { target, starred }) =
            (self.0.authority.check(&request, Scope::Input)?, request.get_ref());
        if target.trim().is_empty() {
            return Err(Status::invalid_argument("target must not be empty"));
        }
        if !grant.directory_prefixes.is_empty() {
            self.visible(target, &grant)?;
        }
        self.patch(|settings| patch::star(settings, target, *starred))
    }
}
