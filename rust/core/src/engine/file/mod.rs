//! Reads a vehicle's `.ini` file: bytes, then sections, then the values of the keys that are about sound.

mod engines;
mod float_values;
mod line;
mod problem;
mod sections;
mod tag;
mod text;
mod values;

pub use problem::Problem;
pub use tag::Tag;

use problem::{WorkLimit, listed, quoted};
use sections::{Section, Sections};

/// A hundred times the largest vehicle file that we know.
pub const MAX_FILE_BYTES: usize = 1 << 20;

pub struct VehicleFile {
    sections: Sections,
    encoding: &'static encoding_rs::Encoding,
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
        let (text, encoding) = text::decode(bytes);
        Ok(Self { sections: Sections::split(&text), encoding })
    }

    /// The names of the engine sounds, without `tag:`, in the order of the file.
    pub fn tag_names(&self) -> Vec<&str> {
        self.sound_sections().map(|section| section.name.as_str()).collect()
    }

    /// The engine sound called `name`, or the first one when `name` is empty.
    pub fn tag(&self, name: &str) -> Result<Tag, Problem> {
        let bare = name.strip_prefix("tag:").unwrap_or(name);
        match self.sound_sections().find(|section| name.is_empty() || section.name == bare) {
            Some(section) => self.read_tag(section, &mut WorkLimit::default()),
            None => Err(self.no_such_tag(bare)),
        }
    }

    /// Every engine sound, at least one; or the first problem.
    pub fn tags(&self) -> Result<Vec<Tag>, Problem> {
        let mut work = WorkLimit::default();
        let read = |section| self.read_tag(section, &mut work);
        let tags = self.sound_sections().map(read).collect::<Result<Vec<_>, _>>()?;
        if tags.is_empty() { Err(self.no_such_tag("")) } else { Ok(tags) }
    }

    fn read_tag(&self, section: &Section, work: &mut WorkLimit) -> Result<Tag, Problem> {
        let mut tag = Tag::read(&self.sections, section, work)?;
        let garbled = tag.names().find_map(|name| text::warn_if_garbled(name, self.encoding));
        if let Some(message) = garbled {
            tag.warnings.push(Problem::new(section.line, message));
        }
        Ok(tag)
    }

    fn sound_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.of_kind("tag").filter(|section| section.type_name() == "engine_sound")
    }

    fn no_such_tag(&self, name: &str) -> Problem {
        let Some(first) = self.sound_sections().next() else {
            let line = self.sections.of_kind("tag").next().map_or(1, |section| section.line);
            return Problem::new(
                line,
                "there is no engine sound. Add a [tag:NAME] section with type = \"engine_sound\".",
            );
        };
        let known = listed(self.tag_names());
        Problem::new(first.line, format!("there is no engine sound called {}. Use one of: {known}.", quoted(name)))
    }
}
