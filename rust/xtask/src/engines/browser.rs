//! Runs a project in the web engine, in a headless Chromium that gets it from a server on this machine.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::json;
use walkdir::WalkDir;

use super::server::{Response, Server};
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

/// What the page gets of a project.
struct Site {
    /// Godot's arguments, and the name and size of each file.
    plan: String,
    /// Those files one after the other, since a request for each would take seconds.
    contents: Vec<u8>,
    library: PathBuf,
    engine: PathBuf,
}

impl Site {
    /// With what the editor has imported, and without other libraries or the manual's pictures.
    fn of(project: &Path, engine: &Path, arguments: &[String]) -> Result<Self> {
        let (mut files, mut contents) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(project).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let name = entry.path().strip_prefix(project)?.to_string_lossy().into_owned();
            if !["/bin/", "/docs/images/", ".godot/editor/"].iter().any(|part| name.contains(part)) {
                let bytes = fs::read(entry.path())?;
                files.push((name, bytes.len()));
                contents.extend(bytes);
            }
        }
        let plan = json!({ "files": files, "library": library_name(), "args": arguments }).to_string();
        Ok(Self { plan, contents, library: project.join(addon::FOLDER).join(WEB.library()), engine: engine.to_owned() })
    }

    fn answer(&self, path: &str, body: String, news: &Sender<News>) -> Option<Response> {
        let tell = |what| news.send(what).ok().map(|()| ("text/plain", Vec::new()));
        match path {
            "" => Some(("text/html", include_bytes!("page.html").into())),
            "plan" => Some(("application/json", self.plan.clone().into())),
            "contents" => Some(("application/octet-stream", self.contents.clone())),
            "print" => tell(News::Printed(body)),
            "exit" => tell(News::Exited(body.parse().ok()?)),
            _ if path.contains('/') => None,
            _ if path == library_name() => Some(("application/wasm", fs::read(&self.library).ok()?)),
            _ => {
                let kind = if path.ends_with(".js") { "text/javascript" } else { "application/wasm" };
                Some((kind, fs::read(self.engine.join(path)).ok()?))
            }
        }
    }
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
        let (site, (sender, news)) = (Site::of(project, &self.engine, arguments)?, mpsc::channel());
        let server = Server::start(move |path, body| site.answer(path, body, &sender))?;
        let profile = tempfile::tempdir()?;
        let mut command = Command::new(&self.chromium);
        command.args(FLAGS.split(' ')).arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium refuses to start its sandbox as root, as in a container.
        command.args(is_root(profile.path()).then_some("--no-sandbox"));
        // What it would leave in the system's folder when it is killed goes with the profile.
        command.env("TMPDIR", profile.path()).arg(format!("http://{}/", server.address));
        let mut chromium =
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().context("cannot start Chromium")?;

        let ending = follow(&news, limit, on_line);
        chromium.kill()?;
        chromium.wait()?;
        Ok(ending)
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

#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    own_file.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::uid(&file) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
