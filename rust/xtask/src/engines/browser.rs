//! Runs a project in the web engine, in a headless Chromium that gets it from a server on this machine.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use tiny_http::{Header, Request, Response, Server};
use walkdir::WalkDir;

use crate::platform::WEB;
use crate::process::Ending;
use crate::{addon, files};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --autoplay-policy=no-user-gesture-required";

pub struct Browser {
    chromium: PathBuf,
    engine: PathBuf,
}

/// What `page.html` tells the server.
enum News {
    Printed(String),
    Exited(i32),
}

impl Browser {
    /// `$CHROMIUM`, then the PATH.
    pub fn find() -> Result<PathBuf> {
        let on_path = || ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(files::find_on_path);
        let chosen = env::var_os("CHROMIUM").filter(|path| !path.is_empty()).map(PathBuf::from);
        chosen.or_else(on_path).context("the web's tests need Chromium: `apt-get install chromium`, or set $CHROMIUM")
    }

    pub fn new(chromium: PathBuf, engine: PathBuf) -> Self {
        Self { chromium, engine }
    }

    /// As `process::watch`, for Godot with these arguments.
    pub fn watch(
        &self,
        project: &Path,
        arguments: &[String],
        limit: Duration,
        on_line: impl FnMut(&str) -> bool,
    ) -> Result<Ending> {
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!("cannot serve the page: {error}"))?;
        let plan = json!({ "files": files_to_load(project), "library": library_name(), "args": arguments }).to_string();
        let profile = tempfile::tempdir()?;
        let mut command = Command::new(&self.chromium);
        command.args(FLAGS.split(' ')).arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium refuses to start its sandbox as root, as in a container.
        command.args(is_root(profile.path()).then_some("--no-sandbox"));
        // What it would leave in the system's folder when it is killed goes with the profile.
        command.env("TMPDIR", profile.path()).arg(format!("http://{}/", server.server_addr()));
        let mut chromium =
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().context("cannot start Chromium")?;

        let (sender, news) = mpsc::channel();
        let ending = thread::scope(|scope| {
            scope.spawn(|| {
                // The page says so itself if it misses an answer.
                server.incoming_requests().for_each(|request| drop(self.answer(request, project, &plan, &sender)));
            });
            let ending = follow(&news, limit, on_line);
            let _ = chromium.kill();
            server.unblock();
            ending
        });
        chromium.wait()?;
        Ok(ending)
    }

    fn answer(&self, mut request: Request, project: &Path, plan: &str, news: &Sender<News>) -> Result<()> {
        let name = request.url().trim_start_matches('/').to_owned();
        let typed = |kind: &str| Header::from_bytes("Content-Type", kind).expect("the types are ASCII");
        let path = match name.as_str() {
            "" => {
                let page = Response::from_data(include_str!("page.html"));
                return Ok(request.respond(page.with_header(typed("text/html")))?);
            }
            "plan" => return Ok(request.respond(Response::from_string(plan))?),
            "print" | "exit" => {
                let text = std::io::read_to_string(request.as_reader())?;
                news.send(if name == "exit" { News::Exited(text.parse()?) } else { News::Printed(text) })?;
                return Ok(request.respond(Response::empty(204))?);
            }
            _ if name.contains("..") => return Ok(request.respond(Response::empty(404))?),
            _ if name == library_name() => project.join(addon::FOLDER).join(WEB.library()),
            _ => name
                .strip_prefix("project/")
                .map_or_else(|| self.engine.join(&name), |name| project.join(format!("./{name}"))),
        };
        let kind = if name.ends_with(".js") { "text/javascript" } else { "application/wasm" };
        match File::open(path) {
            Ok(file) => Ok(request.respond(Response::from_file(file).with_header(typed(kind)))?),
            Err(_) => Ok(request.respond(Response::empty(404))?),
        }
    }
}

fn follow(news: &Receiver<News>, limit: Duration, mut on_line: impl FnMut(&str) -> bool) -> Ending {
    let mut deadline = Instant::now() + limit;
    while let Some(news) = deadline.checked_duration_since(Instant::now()).and_then(|left| news.recv_timeout(left).ok())
    {
        match news {
            News::Exited(code) => return Ending::Returned(code),
            News::Printed(text) => {
                for line in text.lines() {
                    if on_line(line) {
                        deadline = Instant::now() + limit;
                    }
                }
            }
        }
    }
    Ending::Hung(limit)
}

/// The web has no folders for libraries.
fn library_name() -> String {
    WEB.library().replace("bin/", "")
}

/// With what the editor has imported, and without libraries and pictures of the manual.
fn files_to_load(project: &Path) -> Vec<String> {
    let entries = WalkDir::new(project).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let names = entries.filter_map(|entry| Some(entry.path().strip_prefix(project).ok()?.to_str()?.to_owned()));
    names.filter(|name| !["/bin/", "/docs/images/", ".godot/editor/"].iter().any(|part| name.contains(part))).collect()
}

#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    own_file.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::uid(&file) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
