//! From a vehicle's `.ini` file, through Godot's file system, to engine-sound resources.

use godot::classes::file_access::ModeFlags;
use godot::classes::{AudioStream, AudioStreamMp3, AudioStreamOggVorbis, AudioStreamWav, FileAccess, ResourceLoader};
use godot::prelude::*;
use hammerite_core::engine::{MAX_FILE_BYTES, Problem, Tag, VehicleFile};

use super::sound::HammeriteAudioEngineSound;

type Sound = Gd<HammeriteAudioEngineSound>;

pub fn has_extension(path: &GString) -> bool {
    path.right(4).to_lower() == ".ini"
}

/// Whether the file is ours: an `.ini` with an engine sound, broken or not.
pub fn is_vehicle(path: &GString) -> bool {
    let has_sound = |bytes: &[u8]| {
        VehicleFile::read(&bytes[..bytes.len().min(MAX_FILE_BYTES)]).is_ok_and(|file| !file.tag_names().is_empty())
    };
    has_extension(path) && bytes_of(path).is_ok_and(|bytes| has_sound(bytes.as_slice()))
}

/// Every read logs its own error: the designer who saves the same mistake twice must see it twice.
pub fn logged<T>(result: Result<T, String>) -> Option<T> {
    result.inspect_err(|message| godot_error!("Hammerite Audio: {message}")).ok()
}

pub fn tag_names(path: &GString) -> Result<PackedStringArray, String> {
    Ok(match exported(path) {
        Some(first) => HammeriteAudioEngineSound::family(&first).into_iter().map(|(tag, _)| tag).collect(),
        None => read(path, |file| Ok(file.tag_names().into_iter().map(GString::from).collect()))?,
    })
}

pub fn load_one(path: &GString, tag: &str) -> Result<Sound, String> {
    match exported(path) {
        Some(first) => HammeriteAudioEngineSound::with_tag(&first, tag).map_err(|why| format!("{path}: {why}")),
        None => Ok(resource_of(path, &read(path, |file| file.tag(tag))?)),
    }
}

/// The first sound, which holds the others.
pub fn load_all(path: &GString) -> Result<Sound, String> {
    let tags = read(path, VehicleFile::tags)?;
    let mut first = resource_of(path, &tags[0]);
    let others = tags[1..].iter().map(|tag| Some(resource_of(path, tag))).collect();
    first.bind_mut().other_sounds.0 = others;
    Ok(first)
}

/// The streams that the file names and that exist.
pub fn stream_paths(path: &GString) -> Vec<GString> {
    let tags = read(path, VehicleFile::tags).unwrap_or_default();
    tags.iter().filter_map(|tag| stream_path(path, tag)).filter(|path| FileAccess::file_exists(path)).collect()
}

/// Reads one byte past the limit at most, which is enough to refuse the file.
pub fn bytes_of(path: &GString) -> Result<PackedByteArray, String> {
    let mut file = FileAccess::open(path, ModeFlags::READ)
        .ok_or_else(|| format!("{path}: the file cannot be opened. Check its path and its letter case."))?;
    let length = file.get_length().min(MAX_FILE_BYTES as u64 + 1);
    Ok(file.get_buffer(length as i64))
}

fn read<T>(path: &GString, part: impl FnOnce(&VehicleFile) -> Result<T, Problem>) -> Result<T, String> {
    let file = VehicleFile::read(bytes_of(path)?.as_slice());
    file.and_then(|file| part(&file)).map_err(|problem| problem.in_file(&path.to_string()))
}

/// An exported game has the resource in place of the file.
fn exported(path: &GString) -> Option<Sound> {
    let is_remapped = !FileAccess::file_exists(path) && FileAccess::file_exists(&format!("{path}.remap"));
    let mut loader = ResourceLoader::singleton();
    let fresh = godot::classes::resource_loader::CacheMode::IGNORE;
    is_remapped.then(|| loader.load_ex(path).cache_mode(fresh).done())??.try_cast().ok()
}

fn resource_of(path: &GString, tag: &Tag) -> Sound {
    let warn = |problem: &Problem| godot_warn!("Hammerite Audio: {}", problem.in_file(&path.to_string()));
    tag.warnings.iter().for_each(warn);
    let stream = stream_path(path, tag).and_then(|stream_path| {
        let stream = load_stream(&stream_path);
        if stream.is_none() {
            let fix =
                "Put a WAV, Ogg Vorbis or MP3 file there, or correct string_values. Until then only guards hear it.";
            warn(&Problem { line: tag.stream_line, message: format!("there is no stream at {stream_path}. {fix}") });
        }
        stream
    });
    HammeriteAudioEngineSound::from_tag(tag, stream)
}

fn stream_path(file: &GString, tag: &Tag) -> Option<GString> {
    let name = GString::from(&tag.stream);
    let path = if name.is_absolute_path() { name } else { file.get_base_dir().path_join(&name) };
    (!tag.stream.is_empty()).then(|| path.simplify_path())
}

/// A mod's folder, or `user://`, holds files that were never imported.
fn load_stream(path: &GString) -> Option<Gd<AudioStream>> {
    let mut loader = ResourceLoader::singleton();
    if loader.exists_ex(path).type_hint("AudioStream").done() && !has_extension(path) {
        return loader.load(path)?.try_cast().ok();
    }
    match path.get_extension().to_lower().to_string().as_str() {
        _ if !FileAccess::file_exists(path) => None,
        "wav" => AudioStreamWav::load_from_file(path).map(Gd::upcast),
        "ogg" => AudioStreamOggVorbis::load_from_file(path).map(Gd::upcast),
        "mp3" => AudioStreamMp3::load_from_file(path).map(Gd::upcast),
        _ => None,
    }
}
