//! Creates sessions, windows and panes, within the configured roots and the caller's grant.

mod names;
mod place;
mod request;
mod roots;
mod runtimes;
mod service;

use std::{fs, sync::Arc, time::Duration};

use place::{Spot, Window};
use request::{Name, Place, Receipt, Wanted};
use roots::Roots;
use runtimes::Runtime;
pub use service::service;
use tokio::{sync::Mutex, time::sleep};
use tonic::Status;
use vmux_proto::Grant;
use vmux_shared::{
    Instance,
    ids::{Incarnation, PaneId},
};

use crate::{Broker, board::PaneView, outside::Logins};

/// Live panes created through the API, by all callers together.
const MAX_CREATED: usize = 500;
/// A change to the login `PATH` is noticed after this long.
const LOGIN_AGE: Duration = Duration::from_secs(60);
/// How long the login shell may take to hand over to the program.
const HANDOVER: Duration = Duration::from_secs(3);
/// A program that lasts this long has started.
const PROBATION: Duration = Duration::from_millis(300);

pub struct Creator {
    broker: Arc<Broker>,
    instance: Instance,
    roots: Roots,
    logins: Arc<Logins>,
    /// Held from looking at the names and the quota until the new pane counts against both.
    turn: Mutex<()>,
}

struct Made {
    view: Arc<PaneView>,
    /// An earlier request with the same receipt started it.
    is_repeat: bool,
}

impl Creator {
    /// Why nothing can be created, if that is so.
    fn obstacle(&self) -> Option<String> {
        if !self.instance.config.creation.enabled {
            Some("creation is switched off; set creation.enabled in the config".into())
        } else if self.roots.all().is_empty() {
            Some("the config has no usable creation.roots".into())
        } else {
            self.broker.board.borrow().info.tmux_problem.as_ref().map(|_| "tmux is unavailable".into())
        }
    }

    fn require_enabled(&self) -> Result<(), Status> {
        self.obstacle().map_or(Ok(()), |reason| Err(Status::unavailable(reason)))
    }

    /// Looks at the file system on another thread: a root can be on a slow mount.
    async fn with_roots<T: Send + 'static>(
        &self,
        grant: &Grant,
        look: impl FnOnce(Roots) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let roots = self.roots.within(grant);
        tokio::task::spawn_blocking(move || look(roots))
            .await
            .map_err(|_| Status::internal("the directory could not be read"))?
    }

    async fn admit(&self, grant: &Grant, path: String) -> Result<String, Status> {
        self.with_roots(grant, move |roots| Ok(roots.admit(&path)?.0)).await
    }

    /// What a pane may run for this runtime, best first: with the flags that bind it, then as configured,
    /// since a wrapper may refuse them. The shell's command is empty. The error says why there is none.
    async fn commands(&self, runtime: Runtime) -> Result<Vec<Vec<String>>, &'static str> {
        let Some(key) = runtime.key else { return Ok(vec![Vec::new()]) };
        let configured =
            self.instance.config.creation.runtimes.get(&key).map(|it| &it.0).filter(|argv| !argv.is_empty());
        let mut choices = vec![configured.ok_or("it is not set in creation.runtimes")?.clone(); 2];
        runtime.bind_exactly(&mut choices[0]);
        choices.dedup();
        let login = self.logins.newer_than(LOGIN_AGE).await;
        let command = |argv: &Vec<String>| Some(login.wrap(&login.resolve(argv, &self.instance.paths)?));
        choices.iter().map(command).collect::<Option<_>>().ok_or("its program was not found")
    }

    async fn create(&self, grant: &Grant, wanted: Wanted) -> Result<Made, Status> {
        self.require_enabled()?;
        let directory = self.admit(grant, wanted.cwd.clone()).await?;
        let unavailable = |why| Status::unavailable(format!("{} is unavailable: {why}", wanted.runtime.label));
        for command in self.commands(wanted.runtime).await.map_err(unavailable)? {
            if let Some(made) = self.launch(grant, &wanted, &directory, &command).await? {
                return Ok(made);
            }
            // If that was the server's only pane, the server is exiting, and would take the next one with it.
            sleep(PROBATION).await;
        }
        Err(Status::unavailable("the new pane's program exited at once"))
    }

    /// `None` if the program exits at once, which leaves no pane.
    async fn launch(
        &self,
        grant: &Grant,
        wanted: &Wanted,
        directory: &str,
        command: &[String],
    ) -> Result<Option<Made>, Status> {
        let Broker { tmux, engine, .. } = &*self.broker;

        let turn = self.turn.lock().await;
        let windows = place::windows(tmux).await?;
        let _ = engine.sweep().await;
        let (listed, receipt) = (windows.as_deref().unwrap_or_default(), wanted.receipt.as_ref());
        let earlier = made_earlier(receipt, listed)?;
        let pane = match earlier {
            Some(pane) => pane,
            None => {
                let spot = self.spot(grant, wanted.place.clone(), directory, listed)?;
                self.check_quota(grant)?;
                if windows.is_none() {
                    place::start_server(&tmux.server, &*self.logins.newer_than(LOGIN_AGE).await).await?;
                }
                // The waits above can be long, and tmux takes the home directory for one that has gone.
                let directory = self.admit(grant, directory.into()).await?;
                place::open(tmux, &spot, &directory, command, receipt).await?
            }
        };
        let pane = pane.to_string();
        let Ok(incarnation) = engine.look(&pane).await.map(|view| view.incarnation) else { return Ok(None) };
        engine.mark_created(incarnation, &grant.id);
        drop(turn);

        let _ = tokio::time::timeout(HANDOVER, handover(incarnation, command)).await;
        sleep(PROBATION).await;
        match engine.look(&pane).await.ok().filter(|view| view.incarnation == incarnation) {
            Some(view) if !view.facts.dead => Ok(Some(Made { view, is_repeat: earlier.is_some() })),
            Some(_) => self.close(incarnation).await.map(|()| None),
            None => Ok(None),
        }
    }

    async fn close(&self, incarnation: Incarnation) -> Result<(), Status> {
        // Closing the last pane can end the server before it answers, so only a fresh look tells.
        let answer = place::close(&self.broker.tmux, incarnation).await;
        match self.broker.engine.look(&incarnation.pane.to_string()).await {
            Ok(view) if view.incarnation == incarnation => {
                answer.and(Err(Status::aborted("tmux did not close the pane")))
            }
            _ => Ok(()),
        }
    }

    /// A parent that the grant does not cover is as good as absent.
    fn spot(&self, grant: &Grant, place: Place, directory: &str, windows: &[Window]) -> Result<Spot, Status> {
        let board = self.broker.board.borrow();
        let is_covered = |window: &&Window| {
            let pane = || board.panes.iter().find(|view| view.incarnation.pane == window.pane);
            grant.directory_prefixes.is_empty() || pane().is_some_and(|view| grant.covers(&view.pane.cwd))
        };
        let settle = |name, kind: &str, is_taken: &dyn Fn(&str) -> bool| match name {
            Name::Exactly(name) if is_taken(&name) => {
                Err(Status::already_exists(format!("a {kind} has that name already")))
            }
            Name::Exactly(name) => Ok(name),
            Name::FromDirectory => Ok(names::automatic(crate::naming::base_name(directory), kind, is_taken)),
            Name::FromTitle(title) => Ok(names::automatic(&title, kind, is_taken)),
        };
        Ok(match place {
            Place::Session(name) => {
                Spot::Session { name: settle(name, "session", &|name| windows.iter().any(|it| it.session == name))? }
            }
            Place::Window { session, name } => {
                let siblings = || windows.iter().filter(|window| window.session == session);
                let parent =
                    siblings().find(is_covered).ok_or_else(|| Status::not_found("there is no such session"))?;
                let name = settle(name, "window", &|name| siblings().any(|window| window.name == name))?;
                Spot::Window { session_id: parent.session_id, name }
            }
            Place::Pane { parent, stacked, percent } => {
                let window = windows.iter().filter(|window| window.pane == parent).find(is_covered);
                Spot::Split { parent, stacked, percent, zoomed: window.ok_or_else(crate::engine::no_such_pane)?.zoomed }
            }
        })
    }

    fn check_quota(&self, grant: &Grant) -> Result<(), Status> {
        let board = self.broker.board.borrow();
        let creators =
            || board.panes.iter().filter(|view| !view.facts.dead).filter_map(|view| view.created_by.as_ref());
        if grant.max_sessions.is_some_and(|most| creators().filter(|&id| *id == grant.id).count() >= most as usize) {
            return Err(Status::resource_exhausted("this token has as many live panes as it may create"));
        }
        if creators().count() >= MAX_CREATED {
            return Err(Status::resource_exhausted(format!("{MAX_CREATED} created panes are live already")));
        }
        Ok(())
    }
}

fn made_earlier(receipt: Option<&Receipt>, windows: &[Window]) -> Result<Option<PaneId>, Status> {
    let Some(ours) = receipt else { return Ok(None) };
    let mut receipts = windows.iter().filter_map(|window| Some((window.pane, window.receipt.as_ref()?)));
    match receipts.find(|(_, theirs)| theirs.request == ours.request) {
        Some((_, theirs)) if theirs.content != ours.content => {
            Err(Status::already_exists("that requestId has started a session with another directory, agent or title"))
        }
        found => Ok(found.map(|(pane, _)| pane)),
    }
}

/// Waits while the pane's process is still tmux's fork, or the login shell that starts the program.
async fn handover(incarnation: Incarnation, command: &[String]) {
    let command_line = |pid: u32| fs::read(format!("/proc/{pid}/cmdline")).ok();
    let early = [command_line(incarnation.server_pid).unwrap_or_default(), (command.join("\0") + "\0").into_bytes()];
    while command_line(incarnation.pane_pid).is_some_and(|line| early.contains(&line)) {
        sleep(Duration::from_millis(10)).await;
    }
}
