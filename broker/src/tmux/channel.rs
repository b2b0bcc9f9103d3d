//! Runs batches in order, and keeps a client going while servers come, go and hang.

use std::{
    io::ErrorKind::{ConnectionRefused, NotFound},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicI32, Ordering},
    },
    time::Duration,
};

use nix::{time::ClockId, unistd::Pid};
use tokio::{
    net::UnixStream,
    sync::{mpsc, oneshot},
    task::JoinHandle,
    time::timeout,
};

use super::{
    Batch, Reply, Server, TmuxError,
    client::{self, Client},
};

/// A server that takes longer over a batch counts as hung.
pub const PATIENCE: Duration = Duration::from_secs(4);
/// tmux serves nobody else during a round trip, so no more batches join one that has reached either of these.
pub const MAX_JOINED: usize = 128;
const MAX_JOINED_BYTES: usize = 64 << 10;

type Caller = oneshot::Sender<Result<Reply, TmuxError>>;

enum Job {
    Run(Batch, Caller),
    Leave(oneshot::Sender<()>),
}

/// A batch that was begun is seen through, even if its caller goes away.
#[derive(Clone)]
pub struct Tmux {
    pub server: Server,
    jobs: mpsc::UnboundedSender<Job>,
    /// The pid of the server that our client is connected to, or 0.
    connected_to: Arc<AtomicI32>,
}

impl Tmux {
    pub fn start(server: Server, folder: PathBuf) -> Self {
        client::release_all(&folder);
        let (jobs, queue) = mpsc::unbounded_channel();
        let tmux = Self { server: server.clone(), jobs, connected_to: Arc::default() };
        let connected_to = tmux.connected_to.clone();
        let channel = Channel { server, folder, client: None, connected_to, leaving: None, fifo_unseen: false };
        tokio::spawn(channel.serve(queue));
        tmux
    }

    /// How long the server has run for. Unknown without a client, and for a server in another pid namespace.
    pub fn cpu_time(&self) -> Option<Duration> {
        let pid = Some(self.connected_to.load(Ordering::Relaxed)).filter(|pid| *pid > 0)?;
        ClockId::pid_cpu_clock_id(Pid::from_raw(pid)).and_then(ClockId::now).ok().map(Duration::from)
    }

    pub async fn run(&self, batch: Batch) -> Result<Reply, TmuxError> {
        let (reply, replied) = oneshot::channel();
        let _ = self.jobs.send(Job::Run(batch, reply));
        replied.await.unwrap_or(Err(TmuxError::Unresponsive))
    }

    /// Runs a batch through a client of its own. The user's hooks on a new pane can block, and must not
    /// hold up the watching of the others.
    pub async fn run_apart(&self, batch: Batch) -> Result<Reply, TmuxError> {
        let output = timeout(2 * PATIENCE, client::run_alone(&self.server, &batch)).await;
        let output = output.map_err(|_| TmuxError::Unresponsive)?;
        Ok(Reply::new(batch, &output.map_err(|_| TmuxError::Unusable("the connection to tmux was lost".into()))?))
    }

    /// Disconnects until the next batch. Any client, attached or not, keeps a server from exiting.
    pub async fn leave(&self) {
        let (done, left) = oneshot::channel();
        let _ = self.jobs.send(Job::Leave(done));
        let _ = left.await;
    }
}

struct Channel {
    server: Server,
    /// Where the clients' FIFOs go.
    folder: PathBuf,
    client: Option<Client>,
    connected_to: Arc<AtomicI32>,
    /// The last client, until it has exited. It cannot while the server hangs, and none is added meanwhile.
    leaving: Option<JoinHandle<String>>,
    /// The server is in another mount namespace.
    fifo_unseen: bool,
}

impl Channel {
    async fn serve(mut self, mut queue: mpsc::UnboundedReceiver<Job>) {
        let mut next = None;
        while let Some(job) = if next.is_some() { next.take() } else { queue.recv().await } {
            match job {
                Job::Run(batch, reply) => {
                    let mut waiting = vec![(batch, reply)];
                    while waiting.len() < MAX_JOINED
                        && waiting.iter().map(|(batch, _)| batch.size()).sum::<usize>() < MAX_JOINED_BYTES
                    {
                        match queue.try_recv() {
                            Ok(Job::Run(batch, reply)) => waiting.push((batch, reply)),
                            other => {
                                next = other.ok();
                                break;
                            }
                        }
                    }
                    self.run_together(waiting).await;
                }
                Job::Leave(done) => {
                    self.retire().await;
                    let _ = done.send(());
                }
            }
            if let Some(client) = &mut self.client
                && (client.is_spent() || !matches!(timeout(PATIENCE, client.prepare()).await, Ok(Ok(()))))
            {
                self.retire().await;
            }
        }
    }

    /// A round trip costs tmux several polls of every pane, so the batches that are waiting share one.
    async fn run_together(&mut self, waiting: Vec<(Batch, Caller)>) {
        let (batches, callers): (Vec<_>, Vec<_>) =
            waiting.into_iter().filter(|(_, caller)| !caller.is_closed()).unzip();
        if batches.is_empty() {
            return;
        }
        let outcomes = match self.run(&Batch::joining(&batches)).await {
            Ok(output) => Reply::split(batches, &output).into_iter().map(Ok).collect(),
            Err(error) => batches.iter().map(|_| Err(error.clone())).collect::<Vec<_>>(),
        };
        for (caller, outcome) in callers.into_iter().zip(outcomes) {
            let _ = caller.send(outcome);
        }
    }

    async fn run(&mut self, batch: &Batch) -> Result<Vec<u8>, TmuxError> {
        if self.leaving.as_ref().is_some_and(|leaving| !leaving.is_finished()) {
            return Err(TmuxError::Unresponsive);
        }
        if self.client.is_none() {
            let server_pid = self.server_pid().await.inspect_err(|_| self.fifo_unseen = false)?;
            if !self.fifo_unseen {
                self.connect(server_pid).await?;
            }
        }
        let outcome = match &mut self.client {
            Some(client) => timeout(PATIENCE, client.run(batch)).await,
            None => timeout(PATIENCE, client::run_alone(&self.server, batch)).await,
        };
        let error = match outcome {
            Ok(Ok(output)) => return Ok(output),
            Ok(Err(_)) => {
                self.server_pid().await.err().unwrap_or(TmuxError::Unusable("the connection to tmux was lost".into()))
            }
            Err(_) => TmuxError::Unresponsive,
        };
        self.retire().await;
        Err(error)
    }

    async fn connect(&mut self, server_pid: i32) -> Result<(), TmuxError> {
        let client = Client::spawn(&self.server, &self.folder);
        let client = client.map_err(|error| TmuxError::Unusable(format!("cannot run tmux: {error}")))?;
        if matches!(timeout(PATIENCE, self.client.insert(client).prepare()).await, Ok(Ok(()))) {
            self.connected_to.store(server_pid, Ordering::Relaxed);
            return Ok(());
        }
        let complaint = self.retire().await.ok_or(TmuxError::Unresponsive)?;
        self.fifo_unseen = complaint.contains(&*self.folder.to_string_lossy());
        if self.fifo_unseen {
            return Ok(());
        }
        self.server_pid().await?;
        // A client of another version is dropped with no better word than "server exited unexpectedly".
        let theirs = std::fs::read_link(format!("/proc/{server_pid}/exe")).ok();
        Err(TmuxError::Unusable(
            match theirs.filter(|theirs| Some(theirs) != self.server.binary.canonicalize().ok().as_ref()) {
                Some(theirs) => {
                    format!("tmux version mismatch: the server runs {}; set tmux.binary to it", theirs.display())
                }
                None => format!("tmux refused the connection: {complaint}"),
            },
        ))
    }

    /// Ends the client. Gives its last complaint, unless it is slow to exit.
    async fn retire(&mut self) -> Option<String> {
        self.connected_to.store(0, Ordering::Relaxed);
        let leaving = self.leaving.insert(tokio::spawn(self.client.take()?.finish()));
        let complaint = timeout(Duration::from_secs(1), leaving).await.ok()?;
        self.leaving = None;
        complaint.ok()
    }

    /// A socket file outlives its server, so only connecting tells.
    async fn server_pid(&self) -> Result<i32, TmuxError> {
        match UnixStream::connect(&self.server.socket).await.and_then(|stream| stream.peer_cred()) {
            Ok(server) => Ok(server.pid().unwrap_or_default()),
            Err(error) if matches!(error.kind(), NotFound | ConnectionRefused) => Err(TmuxError::NoServer),
            Err(error) => Err(TmuxError::Unusable(format!("cannot reach tmux: {error}"))),
        }
    }
}
