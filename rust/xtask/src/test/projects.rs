//! The Godot projects that tests run in. Each is made ready when the first test needs it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use super::Setup;
use super::config::{self, Config};
use crate::{addon, demo, files};

#[derive(Default)]
pub struct Projects {
    tests: OnceLock<PathBuf>,
    threaded: OnceLock<PathBuf>,
    demo: OnceLock<PathBuf>,
}

impl Setup {
    /// The checkout's `tests` folder, or a copy of it for another platform.
    pub fn test_project(&self) -> Result<&Path> {
        self.ready(&self.projects.tests, || match self.options.platform {
            None => Ok(files::root().join("tests")),
            Some(_) => self.copy_of_tests(&config::DEFAULT),
        })
    }

    /// An export template reads its feature tags from the project, so there a configuration needs a copy of its own.
    pub fn test_project_for(&self, config: &Config) -> Result<&Path> {
        if self.options.platform.is_some() && config.name == config::THREADED.name {
            return self.ready(&self.projects.threaded, || self.copy_of_tests(config));
        }
        self.test_project()
    }

    /// A copy of the demo with the harness and the demo's suites in it, which keeps them out of the demo itself.
    pub fn demo_project(&self) -> Result<&Path> {
        self.ready(&self.projects.demo, || {
            let project = self.folder_for("demo-under-test");
            files::mirror(&demo::project(), &project, &["addons/", "harness/", "suites/"])?;
            for folder in ["harness", "suites/demo"] {
                files::mirror(&files::root().join("tests").join(folder), &project.join(folder), &[])?;
            }
            if self.options.platform.is_some() {
                suit_template(&project, &config::DEFAULT)?;
            }
            Ok(project)
        })
    }

    fn copy_of_tests(&self, config: &Config) -> Result<PathBuf> {
        let project = self.folder_for(&format!("tests-{}", config.name));
        files::mirror(&files::root().join("tests"), &project, &["addons/"])?;
        suit_template(&project, config)?;
        Ok(project)
    }

    fn folder_for(&self, name: &str) -> PathBuf {
        files::target_dir().join(self.options.platform.map_or("", |engine| engine.name())).join(name)
    }

    fn ready<'a>(&self, cell: &'a OnceLock<PathBuf>, make: impl FnOnce() -> Result<PathBuf>) -> Result<&'a Path> {
        if let Some(project) = cell.get() {
            return Ok(project);
        }
        let project = make()?;
        addon::install(&self.library, &project)?;
        if let Some((platform, library)) = &self.foreign_library {
            files::copy(library, &project.join(addon::FOLDER).join(platform.library()))?;
        }
        self.godot.import(&project)?;
        Ok(cell.get_or_init(|| project))
    }
}

/// The engines that are built for the tests cannot read WebP, which Godot would import pictures as.
fn suit_template(project: &Path, config: &Config) -> Result<()> {
    let path = project.join("project.godot");
    let (feature, settings) = (config.feature, files::read(&path)?);
    let png = "[rendering]\ntextures/lossless_compression/force_png=true\n";
    files::write(&path, format!("_custom_features=\"{feature}\"\n{settings}\n{png}"))
}
