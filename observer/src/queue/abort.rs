//! Interrupting a session's turn.

use std::time::Duration;

use tonic::Status;
use vmux_proto::{InterruptRequest, MessageRole};
use vmux_shared::clock;

use super::readiness;
use crate::{
    Observer,
    delivery::{Caller, Changes, address, locate},
};

/// How long a turn that has begun may take to show on the screen.
const SHOWING_TIME: Duration = Duration::from_secs(2);

pub async fn abort(observer: &Observer, caller: Caller, agent_id: String) -> Result<(), Status> {
    let (store, grant) = (observer.store()?, Some(caller.grant));
    let _lane = observer.lanes.enter(&agent_id).await;
    let find = || store.read(|db| db.visible_agent(&grant, &agent_id));

    // The broker presses Escape only at a screen that shows a turn, so it would let an unseen one run on.
    let mut changes = Changes::new(observer, store);
    let shown = async {
        while let Ok(state) = find().and_then(|agent| store.read(|db| readiness(db, &observer.link.current(), &agent)))
            && state.is_ahead_of_screen(clock::now())
        {
            changes.next(None).await;
        }
    };
    let _ = tokio::time::timeout(SHOWING_TIME, shown).await;

    let (view, agent) = (observer.link.current(), find()?);
    let (pane, process) = locate(&view, &agent)?;
    let last = store.read(|db| db.last_message(&agent))?;
    let unanswered = last.filter(|last| last.role() == MessageRole::User && last.client_message_id.is_some());
    let request =
        InterruptRequest { to: Some(address(&agent, pane, process)), prompt: unanswered.map(|last| last.content) };
    observer.link.broker().interrupt(caller.token.request(request)).await.map(drop)
}
