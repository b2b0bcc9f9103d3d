//! How each running agent is tied to its log.

use anyhow::Result;
use vmux_proto::{
    Association, Empty, PaneBinding, agents_client::AgentsClient, name_of, sessions_client::SessionsClient,
};
use vmux_shared::{
    paths::{Paths, Socket},
    process, rpc,
};

use super::Findings;

pub fn check(paths: &Paths, findings: &mut Findings) {
    // An observer that does not answer has been reported with the processes.
    let _ = process::block_on(ask_observer(paths, findings));
}

async fn ask_observer(paths: &Paths, findings: &mut Findings) -> Result<()> {
    let observer = rpc::channel(paths, Socket::Observer);
    if let Some(problem) = AgentsClient::new(observer.clone()).get_health(Empty {}).await?.into_inner().problem {
        let database = paths.data_dir(process::Role::Observer).join("observer.sqlite3*");
        findings.problem(
            problem,
            format!(
                "make room on its disk, and use the newest vmux; if it is damaged, stop vmux and move {} away",
                database.display()
            ),
        );
        return Ok(());
    }
    match SessionsClient::new(observer).list_bindings(Empty {}).await.map(|report| report.into_inner().panes) {
        Ok(panes) if panes.is_empty() => findings.ok("no Claude Code or Codex is running"),
        Ok(panes) => panes.iter().for_each(|pane| describe(pane, findings)),
        Err(off) if off.code() == tonic::Code::FailedPrecondition => findings.ok(off.message()),
        Err(status) => findings.problem(status.message(), "restart vmux"),
    }
    Ok(())
}

fn describe(pane: &PaneBinding, findings: &mut Findings) {
    let (runtime, association) = (name_of(pane.runtime()), name_of(pane.association()));
    let fact = format!("{runtime} in {} ({}) is {association}: {}", pane.target, pane.pane_id, pane.explanation);
    match pane.association() {
        Association::Confirmed => findings.ok(fact),
        Association::Probable | Association::Ambiguous => {
            findings
                .warning(fact, "open the session in the app and choose its pane, or send the agent another message");
        }
        Association::Unavailable => findings.warning(
            fact,
            "run the agent on this machine as this user, and send it a message; its pane can be answered meanwhile",
        ),
    }
}
