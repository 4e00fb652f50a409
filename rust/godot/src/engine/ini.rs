//! Reads a vehicle's `.ini` file, and the streams that it names, through Godot's file system.

use godot::classes::file_access::ModeFlags;
use godot::classes::resource_loader::CacheMode;
use godot::classes::{AudioStream, AudioStreamMp3, AudioStreamOggVorbis, AudioStreamWav, FileAccess, ResourceLoader};
use godot::prelude::*;
use hammerite_core::engine::{MAX_FILE_BYTES, Problem, StreamPath, VehicleFile};

pub fn has_extension(path: &GString) -> bool {
    path.right(4).to_lower() == ".ini"
}

/// Whether the file is ours: an `.ini` with an engine sound, broken or not.
pub fn is_vehicle(path: &GString) -> bool {
    let has_sound = |bytes: &[u8]| {
        VehicleFile::read(&bytes[..bytes.len().min(MAX_FILE_BYTES)]).is_ok_and(|file| file.has_engine_sound())
    };
    has_extension(path) && bytes_of(path).is_ok_and(|bytes| has_sound(bytes.as_slice()))
}

/// Every read logs its own error: the designer who saves the same mistake twice must see it twice.
pub fn logged<T>(result: Result<T, String>) -> Option<T> {
    result.inspect_err(|message| godot_error!("Hammerite Audio: {message}")).ok()
}

pub fn warn(file: &GString, problem: &Problem) {
    godot_warn!("Hammerite Audio: {}", problem.in_file(&file.to_string()));
}

/// The streams that the file names and that exist.
pub fn stream_paths(file: &GString) -> Vec<GString> {
    let tags = read(file, VehicleFile::tags).unwrap_or_default();
    let paths = tags.iter().flat_map(|tag| tag.stream_paths()).map(|path| beside(file, path));
    paths.filter(|path| FileAccess::file_exists(path)).collect()
}

/// Reads one byte past the limit at most, which is enough to refuse the file.
pub fn bytes_of(path: &GString) -> Result<PackedByteArray, String> {
    let mut file = FileAccess::open(path, ModeFlags::READ)
        .ok_or_else(|| format!("{path}: the file cannot be opened. Check its path and its letter case."))?;
    let length = file.get_length().min(MAX_FILE_BYTES as u64 + 1);
    Ok(file.get_buffer(length as i64))
}

pub fn read<T>(path: &GString, part: impl FnOnce(&VehicleFile) -> Result<T, Problem>) -> Result<T, String> {
    let file = VehicleFile::read(bytes_of(path)?.as_slice());
    file.and_then(|file| part(&file)).map_err(|problem| problem.in_file(&path.to_string()))
}

/// The resource that an exported game has in place of the file.
pub fn exported<T: Inherits<Resource>>(path: &GString) -> Option<Gd<T>> {
    if FileAccess::file_exists(path) || !FileAccess::file_exists(&format!("{path}.remap")) {
        return None;
    }
    ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE).done()?.try_cast().ok()
}

/// The stream that `key` names in `file`. A missing one is a warning.
pub fn stream(file: &GString, key: &str, stream: &StreamPath) -> Option<Gd<AudioStream>> {
    let path = beside(file, &stream.path);
    let loaded = load_stream(&path);
    if loaded.is_none() {
        let fix = format!("Put a WAV, Ogg Vorbis or MP3 file there, or correct {key}. Until then it is not heard.");
        warn(file, &Problem { line: stream.line, message: format!("there is no stream at {path}. {fix}") });
    }
    loaded
}

fn beside(file: &GString, path: &str) -> GString {
    let path = GString::from(path);
    if path.is_absolute_path() { path.simplify_path() } else { file.get_base_dir().path_join(&path).simplify_path() }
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
