//! Turns a stream's own loop on or off, on a copy.

use godot::classes::audio_stream_wav::LoopMode;
use godot::classes::{AudioStream, AudioStreamRandomizer, AudioStreamWav};
use godot::prelude::*;

/// `stream` itself when it is right already, or has no loop of its own. A copy shares the samples.
pub fn with_loop(stream: &Gd<AudioStream>, looped: bool) -> Gd<AudioStream> {
    let copy = match stream.clone().try_cast::<AudioStreamRandomizer>() {
        Ok(randomizer) => changed_randomizer(&randomizer, looped),
        Err(stream) => changed(&stream, looped),
    };
    copy.unwrap_or_else(|| stream.clone())
}

fn changed_randomizer(randomizer: &Gd<AudioStreamRandomizer>, looped: bool) -> Option<Gd<AudioStream>> {
    let mut copy = None;
    for index in 0..randomizer.get_streams_count() {
        if let Some(member) = randomizer.get_stream(index).and_then(|member| changed(&member, looped)) {
            copy.get_or_insert_with(|| randomizer.duplicate_resource()).set_stream(index, &member);
        }
    }
    copy.map(Gd::upcast)
}

fn changed(stream: &Gd<AudioStream>, looped: bool) -> Option<Gd<AudioStream>> {
    if let Ok(wav) = stream.clone().try_cast::<AudioStreamWav>() {
        return changed_wav(&wav, looped);
    }
    // Ogg Vorbis, MP3 and playlists.
    if stream.get("loop") != (!looped).to_variant() {
        return None;
    }
    let mut copy = stream.duplicate_resource();
    copy.set("loop", &looped.to_variant());
    Some(copy)
}

fn changed_wav(wav: &Gd<AudioStreamWav>, looped: bool) -> Option<Gd<AudioStream>> {
    let loops = wav.get_loop_mode() != LoopMode::DISABLED && wav.get_loop_end() > wav.get_loop_begin();
    let last_frame = (wav.get_length() * f64::from(wav.get_mix_rate())).round() as i32 - 1;
    if loops == looped || last_frame <= 0 {
        return None;
    }
    let mut copy = wav.duplicate_resource();
    copy.set_loop_mode(if looped { LoopMode::FORWARD } else { LoopMode::DISABLED });
    copy.set_loop_begin(0);
    copy.set_loop_end(last_frame);
    Some(copy.upcast())
}
