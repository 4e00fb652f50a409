//! Finds the streams that Godot plays at one speed, whatever pitch it is asked for.

use godot::classes::{AudioStream, AudioStreamRandomizer, AudioStreamSynchronized};
use godot::prelude::*;

use crate::support::complain;

/// Streams can hold each other in a circle.
const MAX_STREAMS_SEARCHED: usize = 64;

/// Says it once, whether the loop is met in its file or on an emitter.
pub fn complain_if_fixed_pitch(stream: &Gd<AudioStream>) {
    if let Some(warning) = fixed_pitch_warning(stream) {
        complain::warning(warning);
    }
}

/// A warning for a loop that cannot follow the revs.
pub fn fixed_pitch_warning(stream: &Gd<AudioStream>) -> Option<String> {
    let mut unsearched = vec![stream.clone()];
    for _ in 0..MAX_STREAMS_SEARCHED {
        let member = unsearched.pop()?;
        if member.is_class("AudioStreamPlaylist") || member.is_class("AudioStreamInteractive") {
            let (path, class) = (stream.get_path(), member.get_class());
            let name = if path.is_empty() { String::new() } else { format!(" {path}") };
            return Some(format!(
                "The engine's loop{name} plays an {class}, whose pitch Godot cannot change. Use WAV, Ogg Vorbis or MP3 \
                 streams, and layers to fade between several."
            ));
        }
        unsearched.extend(members_of(member));
    }
    None
}

fn members_of(stream: Gd<AudioStream>) -> Vec<Gd<AudioStream>> {
    if let Ok(randomizer) = stream.clone().try_cast::<AudioStreamRandomizer>() {
        (0..randomizer.get_streams_count()).filter_map(|index| randomizer.get_stream(index)).collect()
    } else if let Ok(synchronized) = stream.try_cast::<AudioStreamSynchronized>() {
        (0..synchronized.get_stream_count()).filter_map(|index| synchronized.get_sync_stream(index)).collect()
    } else {
        Vec::new()
    }
}
