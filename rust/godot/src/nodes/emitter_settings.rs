//! The settings that the 3D emitter classes have in common. A Rust class cannot inherit another, so a macro declares them.

/// Declares a 3D emitter class: the given fields and methods, then an `AudioStreamPlayer3D`'s members.
macro_rules! emitter_class {
    ($($class:tt)*) => {
        $crate::nodes::emitter_class::class_with_settings! {
            { base: Node3D, interface: INode3D, notification: Node3DNotification, route: HammeriteAudioRoute }
            {
                /// The volume falls with the distance.
                #[constant]
                const ATTENUATION_INVERSE_DISTANCE: i64 = 0;
                /// The volume falls with the square of the distance.
                #[constant]
                const ATTENUATION_INVERSE_SQUARE_DISTANCE: i64 = 1;
                /// The volume falls with the logarithm of the distance.
                #[constant]
                const ATTENUATION_LOGARITHMIC: i64 = 2;
                /// The volume falls only toward [member max_distance].
                #[constant]
                const ATTENUATION_DISABLED: i64 = 3;
                /// No Doppler shift.
                #[constant]
                const DOPPLER_TRACKING_DISABLED: i64 = 0;
                /// Doppler shift, for a node that moves in `_process`.
                #[constant]
                const DOPPLER_TRACKING_IDLE_STEP: i64 = 1;
                /// Doppler shift, for a node that moves in `_physics_process`.
                #[constant]
                const DOPPLER_TRACKING_PHYSICS_STEP: i64 = 2;
            }
            { $($class)* }
            {
                /// The layers of the [Area3D]s that may divert the sound or add reverb. A bus is taken from where the emitter is,
                /// and reverb from where the sound seems to be.
                #[export(flags_3d_physics)]
                area_mask
            }

            /// How the volume falls with the length of the route.
            #[export_group(name = "Attenuation")]
            #[export(enum = (Inverse, InverseSquare, Logarithmic, Disabled))]
            attenuation_model: i64, get_attenuation_model, set_attenuation_model;
            /// The distance at which the sound has its [member volume_db]. More makes it carry further.
            #[export(range = (0.1, 100.0, 0.01, or_greater, suffix = "m"))]
            unit_size: f32, get_unit_size, set_unit_size;
            /// Caps [member volume_db] and the gain of being near, together.
            #[export(range = (-24.0, 6.0, 0.001, suffix = "dB"))]
            max_db: f32, get_max_db, set_max_db;
            /// The length of route at which the sound has faded to silence. At 0 it fades over the last quarter of the way
            /// to where guards stop hearing it, or not at all when it has no [member sound_type].
            #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
            max_distance: f32, get_max_distance, set_max_distance;

            /// Dulls the sound where its route leaves outside a cone round the node's -Z.
            #[export_group(name = "Emission Angle", prefix = "emission_angle_")]
            #[export]
            emission_angle_enabled: bool, is_emission_angle_enabled, set_emission_angle_enabled;
            /// The angle from the cone's axis to its side.
            #[export(range = (0.1, 90.0, 0.1, degrees))]
            emission_angle_degrees: f32, get_emission_angle, set_emission_angle;
            /// What the highs lose outside the cone.
            #[export(range = (-80.0, 0.0, 0.1, suffix = "dB"))]
            emission_angle_filter_attenuation_db: f32,
                get_emission_angle_filter_attenuation_db, set_emission_angle_filter_attenuation_db;

            /// Distance dulls the sound above this frequency. Muffling by the route comes on top.
            #[export_group(name = "Attenuation Filter", prefix = "attenuation_filter_")]
            #[export(range = (1.0, 20500.0, 1.0, suffix = "Hz"))]
            attenuation_filter_cutoff_hz: f32, get_attenuation_filter_cutoff_hz, set_attenuation_filter_cutoff_hz;
            /// What the highs lose far away.
            #[export(range = (-80.0, 0.0, 0.1, suffix = "dB"))]
            attenuation_filter_db: f32, get_attenuation_filter_db, set_attenuation_filter_db;

            /// Shifts the pitch while the route grows or shrinks. Both kinds of tracking sample in physics ticks.
            #[export_group(name = "Doppler", prefix = "doppler_")]
            #[export(enum = (Disabled, Idle, Physics))]
            doppler_tracking: i64, get_doppler_tracking, set_doppler_tracking;
        }
    };
}

pub(crate) use emitter_class;
