//! The loop that keeps the panes current: signals say when to look, and a sweep every two seconds finds
//! what they miss.

use std::{ops::RangeInclusive, sync::Arc, time::Duration};

use tokio::time::{Instant, sleep_until};
use vmux_shared::process;

use super::{
    Engine, hearing,
    listener::Stirs,
    pace::{Depth, SLOW_TICK},
    slumber::Slumber,
    state::State,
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
/// Screens to a batch, during which tmux serves nobody else. A round trip itself costs tmux more with every
/// pane that it has, so a batch is as large as half of them, within these bounds.
const BATCH: RangeInclusive<usize> = 36..=250;
/// So many lines of history take about as long as a screen.
const LINES_PER_SCREEN: usize = 100;

pub struct Watch {
    engine: Arc<Engine>,
    slumber: Slumber,
    next_review: Instant,
    next_sweep: Instant,
    last_sweep: Instant,
    /// No terminal brings a sweep forward to before this.
    rested: Instant,
    server: (u32, u64),
    revisits: f64,
}

impl Watch {
    pub fn new(engine: Arc<Engine>) -> Self {
        let now = Instant::now();
        Self {
            engine,
            slumber: Slumber::default(),
            next_review: now,
            next_sweep: now,
            last_sweep: now,
            rested: now,
            server: (0, 0),
            revisits: 0.0,
        }
    }

    pub async fn run(mut self) {
        self.sweep().await;
        let begun = Instant::now();
        while self.capture_due(begun).await {}
        self.engine.open();
        process::release_freed_memory();
        let mut swept = false;
        loop {
            let next_work = self.set_alarm();
            if next_work > Instant::now() {
                if std::mem::take(&mut swept) {
                    self.slumber.begin(Instant::now());
                }
                tokio::select! {
                    () = self.engine.wake.notified() => {}
                    () = sleep_until(self.slumber.settles.map_or(next_work, |settles| settles.min(next_work))) => {}
                }
            }
            self.slumber.keep_time(|| self.engine.tmux.cpu_time(), Instant::now());
            if Instant::now() >= self.next_sweep {
                swept |= self.sweep().await;
            }
            self.capture_due(Instant::now()).await;
            if Instant::now() >= self.next_review {
                let (is_active, clock) = (self.engine.review(), self.engine.state().listener.clock);
                self.next_review = if is_active { clock.at(Instant::now()).next(SLOW_TICK) } else { self.next_sweep };
            }
        }
    }

    /// When there is next a capture, a review or a sweep to make.
    fn set_alarm(&mut self) -> Instant {
        let State { listener, panes, .. } = &mut *self.engine.state();
        if listener.stirs != Stirs::default() {
            self.next_sweep = self.next_sweep.min(self.rested.max(Instant::now() + CHURN_SWEEP));
        }
        let captures = panes.values().filter_map(|pane| pane.pace.due);
        listener.alarm = captures.fold(self.next_sweep.min(self.next_review), Instant::min);
        listener.alarm
    }

    /// Says whether tmux was asked.
    async fn sweep(&mut self) -> bool {
        let (Stirs { churned, prompted }, blind) = {
            let listener = &mut self.engine.state().listener;
            listener.blind |= !listener.signals.start(|| hearing::start(self.engine.clone()));
            // A program that keeps writing to `/dev/tty` gets no more than one extra sweep for each regular one.
            if !listener.stirs.prompted {
                listener.signals.watch_controlling_terminal();
            }
            (std::mem::take(&mut listener.stirs), listener.blind)
        };
        // What a signal tells of may have happened just as the server's clock was read.
        let cpu_time = self.engine.tmux.cpu_time().filter(|_| !(churned || prompted || blind));
        let asks = !self.slumber.continues(cpu_time, Instant::now());
        let away = asks && self.ask().await;

        let State { listener, panes, order, .. } = &mut *self.engine.state();
        let clock = listener.clock.at(Instant::now());
        listener.renew(panes, clock.now);
        self.rested = clock.now + (CHURN_PER_PANE * panes.len() as u32).min(SLOW_TICK);
        self.next_sweep = match () {
            // tmux is slower to show a terminal than the kernel is, so one more sweep follows soon.
            () if churned => self.rested.max(clock.now + 5 * CHURN_SWEEP),
            () if away && listener.signals.is_working() => clock.now + AWAY_SWEEP,
            () if !away && listener.blind => clock.now + BLIND_SWEEP,
            () if prompted => clock.next(SLOW_TICK),
            // On a slow tick, so that busy panes and the sweep share a wake-up.
            () => clock.next(SLOW_TICK) + SWEEP - SLOW_TICK,
        };
        if asks {
            let elapsed = clock.now - std::mem::replace(&mut self.last_sweep, clock.now);
            let from = self.revisits as usize;
            self.revisits += order.len() as f64 * elapsed.min(REVISIT).div_duration_f64(REVISIT);
            for turn in from..self.revisits as usize {
                panes
                    .entry(order[turn % order.len()])
                    .and_modify(|pane| pane.pace.capture_by(clock.now, Depth::Processes));
            }
        }
        asks
    }

    /// Says whether we have left the server, so that it can exit.
    async fn ask(&mut self) -> bool {
        let engine = &self.engine;
        let Ok(contact) = engine.sweep().await else { return false };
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

    /// Captures one batch of the panes that were due by `now`, and says whether there were any.
    async fn capture_due(&mut self, now: Instant) -> bool {
        let due: Vec<_> = {
            let State { listener, panes, rules, .. } = &mut *self.engine.state();
            let history = rules.live.settings.capture_lines as usize / LINES_PER_SCREEN;
            let mut room = (panes.len() / 2).clamp(*BATCH.start(), *BATCH.end());
            let mut due: Vec<_> =
                panes.iter_mut().filter(|(_, pane)| pane.pace.due.is_some_and(|due| due <= now)).collect();
            due.sort_by_key(|(_, pane)| (!pane.is_eager(now), pane.pace.rank()));
            let begun = due.into_iter().map_while(|(id, pane)| {
                room = room.checked_sub(1)?;
                // Watch first and capture second, or a write between the two would go unseen.
                listener.watch(*id, pane);
                let depth = pane.pace.begin_capture();
                room = room.saturating_sub(if pane.wants_history(depth) { history } else { 0 });
                Some((*id, depth))
            });
            begun.collect()
        };
        if due.is_empty() {
            return false;
        }
        let changes = self.engine.capture(&due).await.unwrap_or_default();
        let State { listener, panes, .. } = &mut *self.engine.state();
        let clock = listener.clock.at(Instant::now());
        if changes.len() < due.len() {
            self.next_sweep = self.next_sweep.min(clock.now + CHURN_SWEEP);
        }
        for (id, change) in changes {
            let Some(pane) = panes.get_mut(&id) else { continue };
            pane.pace.captured(clock, change);
            listener.captured(id, pane, change, clock.now);
        }
        true
    }
}
