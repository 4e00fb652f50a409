//! `HammeriteAudioEmitter2D`: a sound in a 2D level that the player and the guards both hear.

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;

use super::emitter_class::class_with_settings;

class_with_settings! {
    { base: Node2D, interface: INode2D, notification: CanvasItemNotification, route: HammeriteAudioRoute2D }
    {}
    {
        /// A sound in a 2D level that reaches the player and the guards by the same routes: round corners, through doors.
        ///
        /// It has the members of an [AudioStreamPlayer2D], so "Change Type" converts one. The player hears it at the
        /// [AudioListener2D], else at the centre of the screen. It sounds from the last doorway of its route, as loud as
        /// the route is long, and duller for each bend, door and wall. With no route it is silent; with no
        /// [HammeriteAudioManager2D] it is a plain player.
        ///
        /// With a [member sound_type], guards hear it when it starts and every [member report_interval], and it drowns
        /// weaker sounds for as long as it plays.
        struct HammeriteAudioEmitter2D {}
        impl {}
    }
    {
        /// The layers of the [Area2D]s that may divert the sound to another bus. They are looked for where the emitter is.
        #[export(flags_2d_physics)]
        area_mask
    }

    /// The length of route, in pixels, at which the sound has faded to silence. At 0 that is where guards stop hearing it,
    /// or 2000 pixels when it has no [member sound_type].
    #[export_group(name = "Attenuation")]
    #[export(range = (0.0, 4096.0, 1.0, or_greater, suffix = "px"))]
    max_distance: f32, get_max_distance, set_max_distance;
    /// The curve by which the volume falls along the route. At 1 it falls evenly, and above 1 it falls sooner.
    #[export(exp_easing = (attenuation))]
    attenuation: f32, get_attenuation, set_attenuation;
}

impl HammeriteAudioEmitter2D {
    fn own_notification(&mut self, _what: CanvasItemNotification) {}

    fn prepare(&mut self) {}
}
