//! Reads a vehicle's `.ini` file: bytes, then sections, then the values of the keys that are about sound.

mod engines;
mod float_values;
mod line;
mod named_keys;
mod numbers;
mod problem;
mod read_tag;
mod sections;
mod spelling;
mod tag;
mod text;
mod values;

pub use problem::Problem;
pub use tag::{StreamPath, Tag};

use rustc_hash::FxHashSet;

use problem::{WorkLimit, listed, quoted};
use sections::{Section, Sections};

/// A hundred times the largest vehicle file that we know.
pub const MAX_FILE_BYTES: usize = 1 << 20;

pub struct VehicleFile {
    sections: Sections,
}

impl VehicleFile {
    /// Fails only on size: whatever else is wrong matters once a sound needs it.
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Problem::new(
                1,
                "the file is over the limit of 1 MiB. Move its engines and sound tags to a file of their own.",
            ));
        }
        Ok(Self { sections: Sections::split(&text::decode(bytes)) })
    }

    /// A tag whose type is misspelt counts, so that the file is read and the mistake is named.
    pub fn has_engine_sound(&self) -> bool {
        self.sound_sections().next().is_some() || self.misspelt_tag("").is_some()
    }

    /// The names of the engine sounds, without `tag:`, in the order of the file.
    pub fn tag_names(&self) -> Vec<&str> {
        self.sound_sections().map(|section| section.name.as_str()).collect()
    }

    /// The engine sound called `name`, or the first one when `name` is empty.
    pub fn tag(&self, name: &str) -> Result<Tag, Problem> {
        let bare = name.strip_prefix("tag:").unwrap_or(name);
        let section = self
            .sound_sections()
            .find(|section| name.is_empty() || section.name == bare)
            .ok_or_else(|| self.no_such_tag(bare))?;
        let mut tag = read_tag::read(&self.sections, section, &mut WorkLimit::default())?;
        tag.warnings.extend(self.misspelt_tag(bare));
        Ok(tag)
    }

    /// Every engine sound, at least one; or the first problem.
    pub fn tags(&self) -> Result<Vec<Tag>, Problem> {
        let mut work = WorkLimit::default();
        let read = |section| read_tag::read(&self.sections, section, &mut work);
        let mut tags = self.sound_sections().map(read).collect::<Result<Vec<_>, _>>()?;
        // Sounds that share an engine find the same mistakes in it.
        let mut seen = FxHashSet::default();
        for tag in &mut tags {
            tag.warnings.retain(|warning| seen.insert(warning.clone()));
        }
        let first = tags.first_mut().ok_or_else(|| self.no_such_tag(""))?;
        first.warnings.extend(self.misspelt_tag(""));
        Ok(tags)
    }

    /// A warning for the first tag that is nearly an engine sound and is called `name`, or anything when that is empty.
    fn misspelt_tag(&self, name: &str) -> Option<Problem> {
        let mut tags = self.sections.of_kind("tag").filter(|tag| name.is_empty() || tag.name == name);
        tags.find_map(spelling::check_tag_type)
    }

    fn sound_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.of_kind("tag").filter(|section| section.type_name() == "engine_sound")
    }

    fn no_such_tag(&self, name: &str) -> Problem {
        if let Some(problem) = self.misspelt_tag(name) {
            return problem;
        }
        let Some(first) = self.sound_sections().next() else {
            let line = self.sections.of_kind("tag").next().map_or(1, |section| section.line);
            return Problem::new(
                line,
                "there is no engine sound. Add a [tag:NAME] section with type = \"engine_sound\". If the file has one, \
                 its encoding cannot be read: save it as UTF-8.",
            );
        };
        let known = listed(self.tag_names());
        Problem::new(first.line, format!("there is no engine sound called {}. Use one of: {known}.", quoted(name)))
    }
}
