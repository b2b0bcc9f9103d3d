//! The loop that keeps the panes current: signals say when to look, and a sweep every two seconds finds
//! what they miss.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::time::{Instant, sleep_until};
use vmux_shared::process;

use super::{
    Engine,
    listener::Listener,
    pace::{Clock, Depth, SLOW_TICK},
    signals::Signal,
    slumber::Slumber,
};
use crate::tmux::Batch;

const SWEEP: Duration = SLOW_TICK.saturating_mul(3);
/// Where inotify is missing or exhausted, the sweep is all there is.
const BLIND_SWEEP: Duration = Duration::from_millis(100);
/// A server that we have left, so that it can exit, is asked again this often if no terminal opens.
const AWAY_SWEEP: Duration = Duration::from_secs(5);
/// The least time between sweeps while terminals open and close, which any program on the machine can cause.
const CHURN_SWEEP: Duration = Duration::from_millis(20);
/// Added to it for each pane, so that such sweeps take the same small share of tmux's time at any size.
const CHURN_PER_PANE: Duration = Duration::from_millis(2);
/// A quiet pane's program can change with no output. Each is looked at this often, a few to a sweep.
const REVISIT: Duration = Duration::from_secs(60);
/// Panes to a batch. tmux serves nobody else during one.
const BATCH: usize = 12;

pub struct Watch {
    engine: Arc<Engine>,
    listener: Listener,
    slumber: Slumber,
    origin: Instant,
    /// When the loop next has a capture, a review or a sweep to make.
    next_work: Instant,
    next_review: Instant,
    next_sweep: Instant,
    last_sweep: Instant,
    /// No terminal brings a sweep forward to before this.
    rested: Instant,
    /// A terminal opened or closed, which tmux is slower to show, so one more sweep should follow soon.
    churning: bool,
    /// A write to `/dev/tty` brought the next sweep forward.
    prompted: bool,
    server: (u32, u64),
    revisits: f64,
}

impl Watch {
    pub fn new(engine: Arc<Engine>) -> Self {
        let now = Instant::now();
        Self {
            engine,
            listener: Listener::new(),
            slumber: Slumber::default(),
            origin: now,
            next_work: now,
            next_review: now,
            next_sweep: now,
            last_sweep: now,
            rested: now,
            churning: false,
            prompted: false,
            server: (0, 0),
            revisits: 0.0,
        }
    }

    pub async fn run(mut self) {
        self.sweep().await;
        let panes = self.engine.state().panes.len();
        for _ in 0..panes.div_ceil(BATCH) {
            self.capture_due().await;
        }
        self.engine.open();
        process::release_freed_memory();
        let mut swept = false;
        loop {
            let due = self.engine.state().panes.values().filter_map(|pane| pane.pace.due).min();
            self.next_work = due.unwrap_or(self.next_sweep).min(self.next_sweep).min(self.next_review);
            if self.next_work > Instant::now() && std::mem::take(&mut swept) {
                self.slumber.begin(Instant::now());
            }
            self.await_work().await;
            if Instant::now() >= self.next_sweep {
                swept |= self.sweep().await;
            }
            self.capture_due().await;
            if Instant::now() >= self.next_review {
                let is_active = self.engine.review();
                self.next_review = if is_active { Clock::since(self.origin).next_slow_tick } else { self.next_sweep };
            }
        }
    }

    async fn await_work(&mut self) {
        loop {
            let wake = [self.listener.deadline(), self.slumber.settles];
            let wake = wake.into_iter().flatten().fold(self.next_work, Instant::min);
            let pause = async {
                if wake > Instant::now() {
                    sleep_until(wake).await;
                }
            };
            let has_lulled = tokio::select! {
                biased;
                signals = self.listener.signals.next() => {
                    self.heed(&signals);
                    false
                }
                () = self.engine.wake.notified() => return,
                () = pause => self.listener.keep_time(&mut self.engine.state(), Instant::now()),
            };
            let now = Instant::now();
            self.slumber.keep_time(|| self.engine.tmux.cpu_time(), now);
            if has_lulled || now >= self.next_work {
                return;
            }
        }
    }

    /// Goes on listening during a round trip, since a write that is heard late makes the next seem early.
    async fn listening<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            tokio::select! {
                biased;
                outcome = &mut work => return outcome,
                signals = self.listener.signals.next() => self.heed(&signals),
            }
        }
    }

    fn heed(&mut self, signals: &[Signal]) {
        let (clock, mut state) = (Clock::since(self.origin), self.engine.state());
        for signal in signals {
            if matches!(signal, Signal::Terminals | Signal::ControllingTerminal) {
                *if *signal == Signal::Terminals { &mut self.churning } else { &mut self.prompted } = true;
                self.next_sweep = self.next_sweep.min(self.rested.max(clock.now + CHURN_SWEEP));
            }
            let due = self.listener.heed(signal, &mut state, clock);
            self.next_work = self.next_work.min(due.unwrap_or(self.next_sweep)).min(self.next_sweep);
        }
    }

    /// Says whether tmux was asked.
    async fn sweep(&mut self) -> bool {
        self.listener.blind |= !self.listener.signals.start();
        // A program that keeps writing to `/dev/tty` gets no more than one extra sweep for each regular one.
        let prompted = std::mem::take(&mut self.prompted);
        if !prompted {
            self.listener.signals.watch_controlling_terminal();
        }
        let churned = std::mem::take(&mut self.churning);
        let asks = !self.slumber.continues(self.engine.tmux.cpu_time(), Instant::now());
        let away = asks && self.ask().await;

        let (clock, mut state) = (Clock::since(self.origin), self.engine.state());
        self.listener.renew(&mut state, clock.now);
        self.rested = clock.now + (CHURN_PER_PANE * state.panes.len() as u32).min(SLOW_TICK);
        self.next_sweep = match () {
            () if self.churning || self.prompted => self.rested.max(clock.now + CHURN_SWEEP),
            () if churned => self.rested.max(clock.now + 5 * CHURN_SWEEP),
            () if away && self.listener.signals.is_working() => clock.now + AWAY_SWEEP,
            () if !away && self.listener.blind => clock.now + BLIND_SWEEP,
            () if prompted => clock.next_slow_tick,
            // On a slow tick, so that busy panes and the sweep share a wake-up.
            () => clock.next_slow_tick + SWEEP - SLOW_TICK,
        };
        if asks {
            let elapsed = clock.now - std::mem::replace(&mut self.last_sweep, clock.now);
            let from = self.revisits as usize;
            self.revisits += state.order.len() as f64 * elapsed.min(REVISIT).div_duration_f64(REVISIT);
            for turn in from..self.revisits as usize {
                let id = state.order[turn % state.order.len()];
                state.panes.entry(id).and_modify(|pane| pane.pace.capture_by(clock.now, Depth::Processes));
            }
        }
        asks
    }

    /// Says whether we have left the server, so that it can exit.
    async fn ask(&mut self) -> bool {
        let engine = self.engine.clone();
        let Ok(contact) = self.listening(engine.sweep()).await else { return false };
        if std::mem::replace(&mut self.server, contact.server) != contact.server && engine.disable_auto_rename {
            let mut batch = Batch::default();
            batch.line("set -g automatic-rename off");
            let _ = engine.tmux.run(batch).await;
        }
        if contact.should_leave {
            engine.tmux.leave().await;
        }
        contact.should_leave
    }

    async fn capture_due(&mut self) {
        let (engine, now) = (self.engine.clone(), Instant::now());
        let due: Vec<_> = {
            let mut state = engine.state();
            let mut due: Vec<_> =
                state.panes.iter_mut().filter(|(_, pane)| pane.pace.due.is_some_and(|due| due <= now)).collect();
            due.sort_by_key(|(_, pane)| (!pane.is_eager(now), pane.pace.rank()));
            let begun = due.into_iter().take(BATCH).map(|(id, pane)| {
                // Watch first and capture second, or a write between the two would go unseen.
                self.listener.watch(*id, pane);
                (*id, pane.pace.begin_capture())
            });
            begun.collect()
        };
        if due.is_empty() {
            return;
        }
        let changes = self.listening(engine.capture(&due)).await.unwrap_or_default();
        let (clock, mut state) = (Clock::since(self.origin), engine.state());
        if changes.len() < due.len() {
            self.next_sweep = self.next_sweep.min(clock.now + CHURN_SWEEP);
        }
        for (id, change) in changes {
            let Some(pane) = state.panes.get_mut(&id) else { continue };
            pane.pace.captured(clock, change);
            self.listener.captured(id, pane, change, clock.now);
        }
    }
}
