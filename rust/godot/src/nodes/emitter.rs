//! `HammeriteAudioEmitter3D`: a sound that the player and the guards both hear.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::emitter_settings::emitter_class;

emitter_class! {
    /// A sound that reaches the player and the guards by the same routes: round corners, through doors.
    ///
    /// It has the members of an [AudioStreamPlayer3D], so "Change Type" converts one. It sounds from the last doorway of
    /// its route, as loud as the route is long, and duller for each bend, door and wall. With no route it is silent; with
    /// no [HammeriteAudioManager] it is a plain player.
    ///
    /// With a [member sound_type], guards hear it when it starts and every [member report_interval], and it drowns
    /// weaker sounds for as long as it plays.
    struct HammeriteAudioEmitter3D {}
    impl {}
}

impl HammeriteAudioEmitter3D {
    fn own_notification(&mut self, _what: Node3DNotification) {}

    fn prepare(&mut self) {}
}
