//! The observer: the process that reads agent logs. It has no network and never talks to tmux.

mod binding;
mod delivery;
pub mod link;
mod observer;
pub mod project;
mod queue;
pub mod runtime;
pub mod service;
pub mod store;
pub mod tail;
#[cfg(test)]
mod tests;
mod text;
mod upkeep;
pub mod usage;
mod watcher;
mod watches;

use std::sync::Arc;

use anyhow::Result;
pub use observer::Observer;
use tonic::service::Routes;
use vmux_proto::{
    agents_server::AgentsServer, alerts_server::AlertsServer, events_server::EventsServer,
    sessions_server::SessionsServer,
};
use vmux_shared::{
    Instance,
    paths::Socket,
    process::{self, Role},
    rpc, sandbox,
};

pub fn run(instance: Instance) -> Result<()> {
    let _lock = process::claim(&instance.paths, Role::Observer)?;
    let listener = rpc::listen(&instance.paths, Socket::Observer)?;
    sandbox::enter(&instance, Role::Observer)?;
    process::block_on(async {
        let observer = Arc::new(Observer::new(instance));
        spawn(&observer, async |observer| observer.link.run().await);
        spawn(&observer, async |observer| observer.while_enabled(tail::run).await);
        spawn(&observer, async |observer| {
            observer.while_enabled(|store| upkeep::keep_deadlines(&observer, store)).await
        });
        spawn(&observer, async |observer| upkeep::expire(&observer).await);
        delivery::recover(&observer);
        spawn(&observer, async |observer| observer.while_enabled(|store| binding::run(&observer, store)).await);
        spawn(&observer, async |observer| observer.while_enabled(|store| delivery::run(&observer, store)).await);
        spawn(&observer, async |observer| observer.while_enabled(|store| queue::run(&observer, store)).await);
        tokio::spawn(observer.usage.clone().run(observer.link.view.clone()));
        let routes = Routes::new(AgentsServer::from_arc(observer.clone()))
            .add_service(SessionsServer::new(service::SessionControl(observer.clone())))
            .add_service(usage::service(&observer.usage))
            .add_service(AlertsServer::new(service::AlertFeed(observer.clone())))
            .add_service(EventsServer::new(service::EventLog(observer.clone())));
        tokio::select! {
            result = rpc::serve(listener, routes) => result,
            result = process::stop_requested() => result,
        }
    })
}

/// Each job is a task of its own, so that a wake-up polls no other.
fn spawn<F: Future<Output: Send> + Send + 'static>(observer: &Arc<Observer>, job: impl FnOnce(Arc<Observer>) -> F) {
    tokio::spawn(job(observer.clone()));
}
