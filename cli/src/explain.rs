//! `vmux explain`: why a pane has its status.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use vmux_proto::{Evidence, Explanation, PaneRequest, name_of, panes_client::PanesClient};
use vmux_shared::{Instance, paths::Socket, process, rpc};

use crate::{
    local,
    terminal::{harmless, print},
};

/// Print a pane's verdict and the evidence for it
#[derive(Args)]
pub struct Explain {
    /// A pane's id (%12) or target (work:1.0)
    pane: String,
    /// Save the screen as NAME.ansi, NAME.txt and NAME.json, for a bug report. Read them before you share them
    #[arg(long, value_name = "NAME")]
    save: Option<PathBuf>,
}

impl Explain {
    pub fn run(self, instance: &Instance) -> Result<()> {
        let request = local::request(instance, PaneRequest { id: self.pane })?;
        let explanation = process::block_on(async {
            let mut broker = PanesClient::new(rpc::channel(&instance.paths, Socket::Broker));
            Ok(broker.explain(request).await.map_err(local::in_words)?.into_inner())
        })?;
        let mut lines = describe(&explanation);
        if let Some(name) = self.save {
            let Explanation { fixture_ansi, fixture_text, fixture_label, .. } = explanation;
            for (extension, content) in [("ansi", fixture_ansi), ("txt", fixture_text), ("json", fixture_label)] {
                let path = name.with_added_extension(extension);
                fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
                lines.push(("saved", path.display().to_string()));
            }
        }
        let line =
            |(label, text): &(_, String)| format!("{label:<10}{}\n", harmless(text).replace('\n', "\n          "));
        print(lines.iter().map(line).collect::<String>())
    }
}

fn describe(explanation: &Explanation) -> Vec<(&'static str, String)> {
    let (Some(pane), Some(report)) = (&explanation.pane, &explanation.report) else { return Vec::new() };
    let evidence = |evidence: &Evidence| {
        let (authority, confidence) = (name_of(evidence.authority()), name_of(evidence.confidence()));
        format!("{}: {} ({authority}, {confidence} confidence)", name_of(evidence.state()), evidence.reason)
    };
    let mut lines = vec![
        ("pane", format!("{} {}", pane.id, pane.target)),
        (
            "kind",
            name_of(pane.kind())
                + &pane.agent.as_ref().map(|agent| format!(", read by the {agent} manifest")).unwrap_or_default(),
        ),
    ];
    lines.extend(
        report.identity.iter().map(|clue| ("because", format!("{} ({})", clue.reason, name_of(clue.authority())))),
    );
    lines.push(("status", name_of(pane.status())));
    lines.extend(report.winning_evidence.iter().map(|winner| ("because", evidence(winner))));
    lines.extend(report.rejected_evidence.iter().map(|loser| ("outranked", evidence(loser))));
    let texts = [("question", &pane.question), ("about", &pane.prompt_detail), ("draft", &pane.draft)];
    lines.extend(texts.into_iter().filter_map(|(label, text)| Some((label, text.clone()?))));
    lines.extend(pane.menu.iter().map(|option| {
        ("option", format!("{}{} {}", if option.selected { '>' } else { ' ' }, option.key, option.label))
    }));
    lines.extend(explanation.processes.iter().map(|process| ("process", process.clone())));
    lines
}
