//! The account of every pane's binding that `vmux doctor` prints.

use vmux_proto::{Association, Kind, PaneBinding};

use super::{gather::runtime, holder};
use crate::{
    link::{SeenPane, View},
    store::{Db, Result},
};

pub fn panes(db: Db, view: &View) -> Result<Vec<PaneBinding>> {
    let placed = db.placed_agents()?;
    let describe = |SeenPane { pane, agent: process }: &SeenPane| {
        let mut doubted = placed.iter().filter(|agent| agent.binding.candidates.iter().any(|it| it.pane_id == pane.id));
        let (association, explanation) = match (process.as_ref().map(|it| holder(&placed, it)), doubted.next()) {
            (None, _) => (Association::Unavailable, "its process and log are not on this machine"),
            (Some(Some(agent)), _) => (Association::Confirmed, agent.binding.method.as_str()),
            (_, Some(agent)) => (agent.binding.association, "its title and screen do not single out one log"),
            _ => (Association::Unavailable, "no log was found, or another pane has the same session"),
        };
        PaneBinding {
            pane_id: pane.id.clone(),
            target: pane.target.clone(),
            runtime: runtime(pane).into(),
            association: association.into(),
            explanation: explanation.into(),
        }
    };
    let agents = view.panes.values().filter(|seen| matches!(seen.pane.kind(), Kind::ClaudeCode | Kind::Codex));
    Ok(agents.map(|seen| describe(seen)).collect())
}
