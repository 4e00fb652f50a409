//! The Godot projects that tests run in. Each is made ready when the first test needs it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use super::Setup;
use crate::{addon, demo, files};

#[derive(Default)]
pub struct Projects {
    tests: OnceLock<PathBuf>,
    demo: OnceLock<PathBuf>,
}

impl Setup {
    /// The checkout's `tests` folder.
    pub fn test_project(&self) -> Result<&Path> {
        self.ready(&self.projects.tests, || Ok(files::root().join("tests")))
    }

    /// A copy of the demo with the harness and the demo's suites in it, which keeps them out of the demo itself.
    pub fn demo_project(&self) -> Result<&Path> {
        self.ready(&self.projects.demo, || {
            let project = files::target_dir().join("demo-under-test");
            files::mirror(&demo::project(), &project, &["addons/", "harness/", "suites/"])?;
            for folder in ["harness", "suites/demo"] {
                files::mirror(&files::root().join("tests").join(folder), &project.join(folder), &[])?;
            }
            Ok(project)
        })
    }

    fn ready<'a>(&self, cell: &'a OnceLock<PathBuf>, make: impl FnOnce() -> Result<PathBuf>) -> Result<&'a Path> {
        if let Some(project) = cell.get() {
            return Ok(project);
        }
        let project = make()?;
        addon::install(&self.library, &project)?;
        self.godot.import(&project)?;
        Ok(cell.get_or_init(|| project))
    }
}
