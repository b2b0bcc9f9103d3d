//! The observer's connection to the broker: a mirror of the panes, and the checks and deliveries
//! that only the broker can make.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc, time::Duration};

use tokio::sync::watch;
use tonic::{Request, Status, transport::Channel};
use vmux_proto::{
    AgentProcess, AuthorizeRequest, Empty, Grant, ObservedUpdate, Pane, Scope, Settings,
    agent_panes_client::AgentPanesClient,
};
use vmux_shared::{
    credential::Token,
    paths::{Paths, Socket},
    rpc,
};

use crate::project::Binding;

const FIRST_RETRY: Duration = Duration::from_millis(20);
const SLOWEST_RETRY: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeenPane {
    pub pane: Pane,
    pub agent: Option<AgentProcess>,
}

/// What the broker last said.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// False while the broker is away. There are no panes then.
    pub live: bool,
    pub panes: BTreeMap<String, Arc<SeenPane>>,
    /// `None` until the broker has been heard from.
    pub settings: Option<Arc<Settings>>,
    /// The ids of the grants that are still valid.
    pub principals: Vec<String>,
}

impl View {
    /// The panes whose agent has a log that can be read.
    pub fn agents(&self) -> impl Iterator<Item = (&Arc<SeenPane>, &AgentProcess)> {
        self.panes.values().filter_map(|seen| Some((seen, seen.agent.as_ref()?)))
    }

    /// The pane of a confirmed binding, if it still has the same run of the agent.
    pub fn running(&self, binding: &Binding) -> Option<(&Pane, &AgentProcess)> {
        let seen = self.panes.get(binding.pane_id.as_ref().filter(|_| binding.is_confirmed())?)?;
        let process = seen.agent.as_ref().filter(|process| binding.run.as_ref() == Some(&process.run))?;
        Some((&seen.pane, process))
    }

    fn apply(&mut self, update: ObservedUpdate) {
        self.live = true;
        for id in &update.removed {
            self.panes.remove(id);
        }
        for observed in update.changed {
            let pane = observed.pane.unwrap_or_default();
            self.panes.insert(pane.id.clone(), Arc::new(SeenPane { pane, agent: observed.agent }));
        }
        if let Some(settings) = update.settings {
            self.settings = Some(Arc::new(settings));
        }
        if let Some(principals) = update.principals {
            self.principals = principals.ids;
        }
    }
}

pub struct Link {
    pub view: watch::Receiver<Arc<View>>,
    publisher: watch::Sender<Arc<View>>,
    channel: Channel,
}

impl Link {
    pub fn new(paths: &Paths) -> Self {
        let (publisher, view) = watch::channel(Arc::default());
        Self { view, publisher, channel: rpc::channel(paths, Socket::BrokerForObserver) }
    }

    pub fn broker(&self) -> AgentPanesClient<Channel> {
        AgentPanesClient::new(self.channel.clone()).max_decoding_message_size(rpc::MAX_MESSAGE_BYTES)
    }

    pub fn current(&self) -> Arc<View> {
        self.view.borrow().clone()
    }

    /// Asks the broker what the credential that came with `request` is allowed.
    pub fn authorize<T>(
        &self,
        request: &Request<T>,
        scope: Scope,
    ) -> impl Future<Output = Result<Grant, Status>> + use<T> {
        let (mut broker, request) =
            (self.broker(), Token::of(request).request(AuthorizeRequest { scope: scope.into() }));
        async move { Ok(broker.authorize(request).await?.into_inner()) }
    }

    /// Keeps the view current, through any number of broker restarts.
    pub async fn run(&self) -> Infallible {
        let mut pause = FIRST_RETRY;
        loop {
            if let Ok(updates) = self.broker().watch(Empty {}).await {
                let mut updates = updates.into_inner();
                while let Ok(Some(update)) = updates.message().await {
                    self.publisher.send_modify(|view| Arc::make_mut(view).apply(update));
                    pause = FIRST_RETRY;
                }
                self.publisher.send_modify(|view| {
                    *view = Arc::new(View { settings: view.settings.clone(), ..View::default() });
                });
            }
            tokio::time::sleep(pause).await;
            pause = SLOWEST_RETRY.min(pause * 2);
        }
    }
}
