//! Runs other programs: to their end, or watched, with a limit on their time.

use std::io::{BufRead, BufReader};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use crate::files;

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(files::root());
    command
}

/// Runs `command` on our terminal. It must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(())
}

/// The standard output of `command`, which must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[derive(Debug)]
pub enum Ending {
    Exited(ExitStatus),
    /// Of an engine that is no process of ours, with its exit code.
    Returned(i32),
    Hung(Duration),
}

impl Ending {
    pub fn problem(&self) -> Option<String> {
        match self {
            Self::Exited(status) if status.success() => None,
            Self::Exited(status) => Some(format!("ended with {status}")),
            Self::Returned(0) => None,
            Self::Returned(code) => Some(format!("ended with code {code}")),
            Self::Hung(limit) => Some(format!("hung: stopped after {} s", limit.as_secs())),
        }
    }
}

/// Hands each line that `command` prints, on either stream and in order, to `on_line`, which says whether the line
/// shows progress. The program is killed when it makes none for `limit`.
pub fn watch(mut command: Command, limit: Duration, mut on_line: impl FnMut(&str) -> bool) -> Result<Ending> {
    let (reader, writer) = std::io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| cannot_start(&command))?;
    // The command holds our end of the pipe, which would never close.
    drop(command);

    let (sender, lines) = mpsc::sync_channel(1024);
    thread::spawn(move || BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|l| sender.send(l)));

    let mut deadline = Instant::now() + limit;
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        match lines.recv_timeout(left) {
            Ok(line) if on_line(String::from_utf8_lossy(&line).trim_end()) => deadline = Instant::now() + limit,
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => match child.try_wait()? {
                Some(status) => return Ok(Ending::Exited(status)),
                None => thread::sleep(Duration::from_millis(5)),
            },
        }
    }
    child.kill()?;
    child.wait()?;
    Ok(Ending::Hung(limit))
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}: is it installed and on the PATH?", command.get_program().display())
}
