//! What a notification says. Pure.

use std::path::Path;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ring::digest::{SHA256, digest};
use serde::Serialize;
use url::form_urlencoded::byte_serialize;
use vmux_proto::{Effect, MenuOption, Pane, PromptKind};

use super::notice::{Event, Notice};

// In characters. At six bytes of JSON each, they keep a payload under Web Push's 3,993 bytes.
const MAX_TITLE: usize = 80;
const MAX_BODY: usize = 300;
const MAX_LABEL: usize = 24;
/// Phones and desktops cut a notification's text at about this size.
const SHOWN_CHARS: usize = 160;
const SHOWN_LINES: usize = 4;
const SHOWN_ACTIONS: usize = 2;

/// The JSON of a Web Push message and of a webhook call.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload {
    pub event: Event,
    pub title: String,
    pub body: String,
    /// The collapse id: a later push with the same one replaces this.
    pub tag: String,
    /// Where the app opens, relative to its origin.
    pub url: String,
    pub timestamp: i64,
    pub instance_id: String,
    /// How many notices this push stands for.
    pub count: usize,
    /// How many agents are waiting for an answer.
    pub badge: usize,
    pub pane_id: Option<String>,
    pub prompt_fingerprint: Option<String>,
    pub agent_id: Option<String>,
    pub decision_id: Option<String>,
    pub actions: Vec<Action>,
}

#[derive(Debug, Serialize)]
pub struct Action {
    /// What `select` takes.
    pub key: String,
    pub title: String,
}

/// One push to one device.
pub struct Message {
    /// Most pressing first; never empty.
    pub notices: Vec<Notice>,
    pub instance_id: String,
    pub badge: usize,
    pub may_answer: bool,
}

impl Message {
    pub fn first(&self) -> &Notice {
        &self.notices[0]
    }

    pub fn only(&self) -> Option<&Notice> {
        (self.notices.len() == 1).then(|| self.first())
    }

    /// For a service that can read it: nothing about the work.
    pub fn generic(&self) -> Payload {
        let event = self.first().event;
        let pane = self.only().and_then(|notice| notice.pane.as_ref());
        let decision = self.only().and_then(|notice| notice.decision.as_ref());
        let escape = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
        let url = match (pane, decision, event) {
            (Some(pane), ..) => {
                let prompt = pane.prompt_fingerprint.as_ref().map(|prompt| format!("?prompt={}", escape(prompt)));
                format!("/#/pane/{}{}", escape(&pane.id), prompt.unwrap_or_default())
            }
            (_, Some(decision), _) => format!("/#/agent/{}", escape(&decision.agent_id)),
            (.., Event::Digest) => "/#/review".into(),
            (.., Event::Quota) => "/#/usage".into(),
            _ => "/".into(),
        };
        let subjects: Vec<_> = self.notices.iter().map(|notice| notice.subject.as_str()).collect();
        let tag = digest(&SHA256, format!("{} {subjects:?}", self.instance_id).as_bytes());
        Payload {
            event,
            title: "vmux".into(),
            body: self.only().map_or_else(|| self.summary(), |_| sentence(event).into()),
            // Web Push allows a topic of 32 characters.
            tag: BASE64_URL_SAFE_NO_PAD.encode(&tag.as_ref()[..24]),
            url,
            timestamp: vmux_shared::clock::millis(self.first().began) as i64,
            instance_id: self.instance_id.clone(),
            count: self.notices.len(),
            badge: self.badge,
            pane_id: pane.map(|pane| pane.id.clone()),
            prompt_fingerprint: pane.and_then(|pane| pane.prompt_fingerprint.clone()),
            agent_id: decision.map(|decision| decision.agent_id.clone()),
            decision_id: decision.map(|decision| decision.id.clone()),
            actions: Vec::new(),
        }
    }

    /// Names the project, the branch and the question.
    pub fn detailed(&self) -> Payload {
        let generic = self.generic();
        let Some(notice) = self.only() else {
            let projects: Vec<_> = self.notices.iter().filter_map(project).collect();
            return Payload { title: self.summary(), body: clip(&projects.join(", "), MAX_BODY), ..generic };
        };
        let text = details(notice).filter(|text| !text.is_empty()).unwrap_or_else(|| generic.body.clone());
        let answerable = notice.pane.as_ref().filter(|pane| self.may_answer && pane.prompt_fingerprint.is_some());
        Payload {
            title: project(notice).map_or_else(|| generic.title.clone(), |project| clip(&project, MAX_TITLE)),
            body: clip(&text, MAX_BODY),
            actions: answerable.map(|pane| actions(pane, &text)).unwrap_or_default(),
            ..generic
        }
    }

    fn summary(&self) -> String {
        let count = |events: &[Event]| self.notices.iter().filter(|notice| events.contains(&notice.event)).count();
        let counts = [
            (count(&[Event::NeedsInput, Event::Decision]), "waiting"),
            (count(&[Event::Error]), "failed"),
            (count(&[Event::Done]), "finished"),
        ];
        let parts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}"));
        format!("Agents: {}", parts.collect::<Vec<_>>().join(", "))
    }
}

fn sentence(event: Event) -> &'static str {
    match event {
        Event::NeedsInput => "An agent is waiting for you.",
        Event::Decision => "An agent needs a decision.",
        Event::Error => "A pane shows an error.",
        Event::Done => "An agent has finished.",
        Event::Digest => "There is work to review.",
        Event::Quota => "A usage quota is running low.",
        Event::Test => "Notifications reach this device.",
    }
}

fn project(notice: &Notice) -> Option<String> {
    let pane = notice.pane.as_ref();
    let path = pane.and_then(|pane| pane.repository.as_ref()).unwrap_or(&notice.directory);
    let name = Path::new(path).file_name().and_then(|name| name.to_str()).or(pane.map(|pane| pane.name.as_str()))?;
    Some(match pane.and_then(|pane| pane.branch.as_ref()) {
        Some(branch) => format!("{name} ({branch})"),
        None => name.to_owned(),
    })
}

fn details(notice: &Notice) -> Option<String> {
    if let Some(quota) = &notice.quota {
        return Some(format!("{} {}: {:.0}% left", quota.provider, quota.label, quota.remaining_percent));
    }
    let Some(pane) = &notice.pane else { return notice.decision.as_ref().map(|decision| decision.question.clone()) };
    Some(match notice.event {
        Event::Done => format!("{} has finished.", pane.name),
        Event::Error => format!("{} shows an error.", pane.name),
        _ => prompt(pane),
    })
}

/// A short command comes first, as a collapsed notification shows one line. A long diff or plan comes
/// last, or it would push the question out of sight.
fn prompt(pane: &Pane) -> String {
    let mut parts: Vec<_> = [&pane.prompt_detail, &pane.question].into_iter().flatten().map(String::as_str).collect();
    if !fits(&parts.join("\n")) {
        parts.reverse();
    }
    parts.join("\n")
}

fn fits(text: &str) -> bool {
    text.chars().count() <= SHOWN_CHARS && text.lines().count() <= SHOWN_LINES
}

/// The buttons that are safe to press with nothing but `text` in view.
fn actions(pane: &Pane, text: &str) -> Vec<Action> {
    let whole = fits(text) && !pane.prompt_clipped && !text.contains(is_invisible);
    let rows = || pane.menu.iter().filter(|option| !option.freeform);
    let offered: Vec<_> = if pane.prompt_kind() == PromptKind::Question {
        let answers: Vec<_> = rows().filter(|option| option.effect() == Effect::Choose).collect();
        let plain = |option: &&MenuOption| option.checked.is_none() && clip(&option.label, MAX_LABEL) == option.label;
        if whole && answers.len() <= SHOWN_ACTIONS && answers.iter().all(plain) { answers } else { Vec::new() }
    } else {
        let command_shown = whole && pane.prompt_detail.as_ref().is_some_and(|detail| !detail.is_empty());
        let approves = |option: &&MenuOption| option.effect() == Effect::AllowOnce;
        let approve = rows().find(approves).filter(|_| command_shown && pane.prompt_kind() != PromptKind::Plan);
        approve.into_iter().chain(rows().find(|option| option.effect() == Effect::Reject)).collect()
    };
    offered.iter().map(|option| Action { key: option.key.clone(), title: clip(&option.label, MAX_LABEL) }).collect()
}

/// Characters that hide or reorder the text around them.
fn is_invisible(character: char) -> bool {
    let format =
        matches!(character, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}');
    format || (character.is_control() && character != '\n')
}

fn clip(text: &str, limit: usize) -> String {
    vmux_shared::text::clip(text, limit).replace(is_invisible, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn permission(command: &str, effects: &[Effect]) -> Pane {
        let option = |(index, effect): (usize, &Effect)| MenuOption {
            key: (index + 1).to_string(),
            label: effect.as_str_name().into(),
            effect: (*effect).into(),
            ..MenuOption::default()
        };
        Pane {
            id: "%12".into(),
            repository: Some("/work/shop".into()),
            branch: Some("main".into()),
            question: Some("Do you want to proceed?".into()),
            prompt_kind: Some(PromptKind::Permission.into()),
            prompt_detail: Some(command.into()),
            prompt_fingerprint: Some("abc".into()),
            menu: effects.iter().enumerate().map(option).collect(),
            ..Pane::default()
        }
    }

    fn message(pane: Pane) -> Message {
        let notice = Notice { pane: Some(pane), ..Notice::new(Event::NeedsInput, "%12".into(), None, 0.0) };
        Message { notices: vec![notice], instance_id: "instance".into(), badge: 1, may_answer: true }
    }

    fn keys(pane: Pane) -> Vec<String> {
        message(pane).detailed().actions.into_iter().map(|action| action.key).collect()
    }

    const USUAL: [Effect; 3] = [Effect::AllowOnce, Effect::AllowAlways, Effect::Reject];

    #[test]
    fn approval_is_offered_only_beside_the_whole_command() {
        assert_eq!(keys(permission("touch x", &USUAL)), ["1", "3"]);
        for command in [&"x".repeat(SHOWN_CHARS), "a\nb\nc\nrm -rf .", "echo \u{202e}txt.hs", "ls\rrm x", ""] {
            assert_eq!(keys(permission(command, &USUAL)), ["3"], "{command:?}");
        }
        assert_eq!(keys(Pane { prompt_clipped: true, ..permission("touch x", &USUAL) }), ["3"]);
    }

    #[test]
    fn a_mode_switch_or_an_unknown_effect_is_never_offered() {
        assert_eq!(keys(permission("touch x", &[Effect::SwitchMode, Effect::Choose, Effect::Reject])), ["3"]);
    }

    #[test]
    fn a_question_gets_buttons_only_if_every_answer_fits() {
        let question = |count| Pane {
            prompt_kind: Some(PromptKind::Question.into()),
            ..permission("", &vec![Effect::Choose; count])
        };
        assert_eq!(keys(question(2)), ["1", "2"]);
        assert!(keys(question(3)).is_empty());
    }

    #[test]
    fn a_token_that_cannot_answer_gets_no_buttons() {
        assert!(Message { may_answer: false, ..message(permission("touch x", &USUAL)) }.detailed().actions.is_empty());
    }

    #[test]
    fn only_the_detailed_text_names_the_work() {
        let message = message(permission("touch x", &USUAL));
        let (generic, detailed) = (serde_json::to_string(&message.generic()).unwrap(), message.detailed());
        assert!(["shop", "main", "touch", "proceed"].iter().all(|word| !generic.contains(word)), "{generic}");
        assert_eq!((&*detailed.title, &*detailed.body), ("shop (main)", "touch x\nDo you want to proceed?"));
        assert_eq!(detailed.url, "/#/pane/%2512?prompt=abc");
    }

    #[test]
    fn a_long_diff_does_not_hide_the_question() {
        let body = message(permission(&"+ a line\n".repeat(100), &USUAL)).detailed().body;
        assert!(body.starts_with("Do you want to proceed?\n+ a line") && body.ends_with('…'), "{body}");
    }

    #[test]
    fn the_largest_payload_fits_one_web_push_record() {
        for filler in ["🎉", "\"", "\u{1}"].map(|text| text.repeat(10_000)) {
            let mut pane = Pane { repository: Some(filler.clone()), ..permission(&filler, &USUAL) };
            pane.menu.iter_mut().for_each(|option| option.label = filler.clone());
            assert!(serde_json::to_vec(&message(pane).detailed()).unwrap().len() <= 3993);
        }
    }
}
