//! The three processes, their sandboxes and their units.

use std::{fs, io::ErrorKind, time::Duration};

use anyhow::{Context, Result};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use vmux_proto::{Empty, health_client::HealthClient};
use vmux_shared::{
    Instance, VERSION,
    paths::{Paths, Socket},
    process::{self, Report, Role},
    rpc,
};

use super::Findings;
use crate::service::systemd;

const ANSWER_TIME: Duration = Duration::from_secs(5);
const RESTART: &str = "run `vmux service install` again, or restart `vmux`";

pub fn check(Instance { paths, .. }: &Instance, findings: &mut Findings) {
    let reports = Role::ALL.map(|role| (role, process::running(paths, role)));
    if reports.iter().all(|(_, report)| report.is_none()) {
        let fact = format!("vmux is not running on {}", paths.state_dir.display());
        return findings.problem(fact, "run `vmux service install`, or `vmux` in a terminal");
    }
    for (role, report) in &reports {
        let Some(report) = report else {
            let fix = format!("see why in `journalctl --user -u {}` or vmux's terminal", systemd::unit_name(*role));
            findings.problem(format!("the {} is not running", role.name()), fix);
            continue;
        };
        check_one(paths, *role, report, findings);
        if *role != Role::Broker {
            check_sandbox(*role, report, findings);
        }
    }
    if reports.iter().filter_map(|(_, report)| report.as_ref()).any(|report| report.predates_config(paths)) {
        findings.warning("the config has changed since vmux started", RESTART);
    }
}

fn check_one(paths: &Paths, role: Role, report: &Report, findings: &mut Findings) {
    let who = format!("the {} (pid {}, version {})", role.name(), report.pid, report.version);
    if report.version != VERSION {
        return findings.problem(format!("{who} differs from this vmux {VERSION}"), RESTART);
    }
    let answer = async { tokio::time::timeout(ANSWER_TIME, ping(paths, role, report)).await.context("it is stuck")? };
    match process::block_on(answer) {
        Ok(()) => findings.ok(format!("{who} answers")),
        Err(error) => findings.problem(
            format!("{who} does not answer: {error}"),
            format!("run `kill -9 {}`; it is started again", report.pid),
        ),
    }
    if fs::read_link(report.executable()).is_ok_and(|path| !path.exists()) {
        findings.warning(format!("the {}'s binary has been replaced since it started", role.name()), RESTART);
    }
}

async fn ping(paths: &Paths, role: Role, report: &Report) -> Result<()> {
    let socket = match role {
        Role::Broker => Socket::Broker,
        Role::Observer => Socket::Observer,
        Role::Gateway => {
            let server = report.server.as_ref().context("it has not started to listen")?;
            let mut stream = TcpStream::connect((server.bare_host(), server.port)).await?;
            stream.write_all(b"GET /v2/health HTTP/1.0\r\n\r\n").await?;
            // Over TLS the answer is an alert or a hang-up, which shows life just as well.
            return match stream.read(&mut [0]).await {
                Err(error) if error.kind() != ErrorKind::ConnectionReset => Err(error.into()),
                _ => Ok(()),
            };
        }
    };
    HealthClient::new(rpc::channel(paths, socket)).check(Empty {}).await.map_err(crate::local::in_words)?;
    Ok(())
}

/// The kernel shows a seccomp filter, but not Landlock; for that there is only the process's word.
fn check_sandbox(role: Role, report: &Report, findings: &mut Findings) {
    let status = fs::read_to_string(format!("/proc/{}/status", report.pid)).unwrap_or_default();
    match report.sandbox.as_ref().filter(|_| status.contains("Seccomp:\t2")) {
        Some(sandbox) => findings.ok(format!("the {}'s sandbox is in force: {sandbox}", role.name())),
        None => findings.warning(
            format!("the {} has no sandbox", role.name()),
            "remove `server.sandbox: false` from the config, and restart vmux",
        ),
    }
}

pub fn check_service(paths: &Paths, findings: &mut Findings) {
    let Ok(units) = Role::ALL.into_iter().map(|role| Ok((role, systemd::state(role)?))).collect::<Result<Vec<_>>>()
    else {
        return findings.ok("there is no systemd user manager, so vmux runs only as plain `vmux`");
    };
    let runs_elsewhere = units.iter().any(|(role, unit)| {
        unit.pid.is_some() && process::running(paths, *role).is_some_and(|report| Some(report.pid) != unit.pid)
    });
    if runs_elsewhere || units.iter().all(|(_, unit)| !unit.enabled && unit.pid.is_none()) {
        return findings.ok("this instance is not a service; `vmux service install` makes it one");
    }
    for (role, unit) in units {
        let fact = format!("{} is {}", systemd::unit_name(role), unit.activity);
        match (unit.active, unit.enabled) {
            (true, true) => findings.ok(fact),
            (true, false) => findings.warning(format!("{fact}, but not enabled"), "run `vmux service install`"),
            (false, _) => findings.problem(fact, "run `vmux service install`, which says why if it fails"),
        }
    }
    if systemd::lingers() {
        findings.ok("lingering is on");
    } else {
        findings.warning(systemd::LINGERING_IS_OFF, systemd::ENABLE_LINGERING);
    }
}
