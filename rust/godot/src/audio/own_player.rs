//! A hidden `AudioStreamPlayer` for a sound that belongs to no emitter, such as a tail.

use std::sync::Arc;

use godot::classes::AudioStreamPlayer;
use godot::classes::audio_server::PlaybackType;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;

use super::program::Feed;
use super::shared_parameters::SharedParameters;
use super::voice::{HammeriteAudioHandover, Voice, play_shell};

/// Dropping it ends the sound.
pub struct OwnPlayer {
    player: Gd<AudioStreamPlayer>,
    _voice: Option<Voice>,
}

impl OwnPlayer {
    /// Under the manager, so that it ends with its level. It adds a node, so nothing may be borrowed.
    pub fn start(feed: Feed, shared: &Arc<SharedParameters>, bus: &StringName, manager: InstanceId) -> Option<Self> {
        let mut manager = Gd::<Node>::try_from_instance_id(manager).ok()?;
        let (mut player, handover) = (AudioStreamPlayer::new_alloc(), HammeriteAudioHandover::new_gd());
        // A pause lets the tail ring out, and the sounds that play during it ring too.
        player.set_process_mode(ProcessMode::ALWAYS);
        player.set_playback_type(PlaybackType::STREAM);
        player.set_stream(&handover);
        player.set_bus(bus);
        manager.add_child_ex(&player).internal(InternalMode::BACK).done();
        let mut own = Self { player, _voice: None };
        if own.is_in_tree() {
            let shell = play_shell(&handover, || own.player.play());
            own._voice = shell.map(|shell| Voice::new(None, feed, shell, shared, &handover, None));
        }
        Some(own)
    }

    /// The game may have freed it or taken it away.
    pub fn is_in_tree(&self) -> bool {
        self.player.is_instance_valid() && self.player.is_inside_tree()
    }
}

impl Drop for OwnPlayer {
    fn drop(&mut self) {
        if self.player.is_instance_valid() {
            self.player.stop();
            self.player.queue_free();
        }
    }
}
