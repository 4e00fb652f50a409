//! Turns a stream's own loop on or off, on a copy.

use godot::classes::audio_stream_interactive::AutoAdvanceMode;
use godot::classes::audio_stream_wav::LoopMode;
use godot::classes::{
    AudioStream, AudioStreamInteractive, AudioStreamRandomizer, AudioStreamSynchronized, AudioStreamWav,
};
use godot::prelude::*;

/// Streams are followed this deep into each other, since one may hold itself.
const MAX_DEPTH: usize = 8;

/// `stream` itself when it is right already, or has no loop of its own. A copy shares the samples.
pub fn with_loop(stream: &Gd<AudioStream>, looped: bool) -> Gd<AudioStream> {
    changed(stream, looped, 0).unwrap_or_else(|| stream.clone())
}

/// The seconds that an interactive stream's clips take in turn, after which it plays silence for ever. None for another
/// stream, or for a clip that does not know its length.
pub fn interactive_length(stream: &Gd<AudioStream>) -> Option<f64> {
    let stream = stream.clone().try_cast::<AudioStreamInteractive>().ok()?;
    let length = |clip| Some(stream.get_clip_stream(clip)?.get_length()).filter(|&length| length > 0.0);
    clips_in_turn(&stream).into_iter().map(length).sum()
}

fn changed(stream: &Gd<AudioStream>, looped: bool, depth: usize) -> Option<Gd<AudioStream>> {
    if depth == MAX_DEPTH {
        return None;
    }
    let member = |member: Option<Gd<AudioStream>>| changed(&member?, looped, depth + 1);
    if let Ok(wav) = stream.clone().try_cast::<AudioStreamWav>() {
        return changed_wav(&wav, looped);
    }
    if let Ok(randomizer) = stream.clone().try_cast::<AudioStreamRandomizer>() {
        let members = (0..randomizer.get_streams_count()).map(|index| member(randomizer.get_stream(index)));
        return with_members(&randomizer, members, |copy, index, member| copy.set_stream(index, member))
            .map(Gd::upcast);
    }
    if !looped && let Ok(group) = stream.clone().try_cast::<AudioStreamSynchronized>() {
        let members = (0..group.get_stream_count()).map(|index| member(group.get_sync_stream(index)));
        return with_members(&group, members, |copy, index, member| copy.set_sync_stream(index, member))
            .map(Gd::upcast);
    }
    if !looped && let Ok(music) = stream.clone().try_cast::<AudioStreamInteractive>() {
        let members = (0..music.get_clip_count()).map(|index| member(music.get_clip_stream(index)));
        let mut copy = with_members(&music, members, |copy, index, member| copy.set_clip_stream(index, member));
        if let Some(&last) = clips_in_turn(&music).last().filter(|&&last| next_clip(&music, last).is_some()) {
            copy.get_or_insert_with(|| music.duplicate_resource())
                .set_clip_auto_advance(last, AutoAdvanceMode::DISABLED);
        }
        return copy.map(Gd::upcast);
    }
    // Ogg Vorbis, MP3 and playlists.
    if stream.get("loop") != (!looped).to_variant() {
        return None;
    }
    let mut copy = stream.duplicate_resource();
    copy.set("loop", &looped.to_variant());
    Some(copy)
}

/// A copy with the members that are given. None if none is.
fn with_members<T: Inherits<Resource>>(
    stream: &Gd<T>,
    members: impl Iterator<Item = Option<Gd<AudioStream>>>,
    set: impl Fn(&mut Gd<T>, i32, &Gd<AudioStream>),
) -> Option<Gd<T>> {
    let mut copy = None;
    for (index, member) in (0..).zip(members) {
        if let Some(member) = member {
            set(copy.get_or_insert_with(|| stream.duplicate_resource()), index, &member);
        }
    }
    copy
}

/// From the first clip on, as they advance by themselves, and none twice.
fn clips_in_turn(stream: &Gd<AudioStreamInteractive>) -> Vec<i32> {
    let (mut clips, mut next) = (Vec::new(), Some(stream.get_initial_clip()));
    while let Some(clip) = next.filter(|clip| (0..stream.get_clip_count()).contains(clip) && !clips.contains(clip)) {
        clips.push(clip);
        next = next_clip(stream, clip);
    }
    clips
}

fn next_clip(stream: &Gd<AudioStreamInteractive>, clip: i32) -> Option<i32> {
    (stream.get_clip_auto_advance(clip) == AutoAdvanceMode::ENABLED)
        .then(|| stream.get_clip_auto_advance_next_clip(clip))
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
