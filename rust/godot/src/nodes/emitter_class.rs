//! The Godot side of an emitter class: each member hands over to its `Emitter`.

/// Declares an emitter class of either dimension: its own members, the shared ones, and then a table of further settings.
///
/// The class provides `fn own_notification(&mut self, what)` and `fn prepare(&mut self)`, which runs before it plays.
macro_rules! class_with_settings {
    (
        { base: $base:ident, interface: $interface:ident, notification: $notification:ident, route: $route:ident }
        { $($constants:tt)* }
        { $(#[$($class_doc:tt)*])* struct $class:ident { $($own_fields:tt)* } impl { $($own_methods:tt)* } }
        { $(#[$($area_mask_attribute:tt)*])* area_mask }
        $( $(#[$($attribute:tt)*])* $setting:ident: $kind:ident, $getter:ident, $setter:ident; )*
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            base: Base<$base>,
            // SAFETY: the emitter goes into a field of its own node.
            #[init(val = unsafe { $crate::audio::emitter::Emitter::new(base.to_init_gd().into()) })]
            pub(crate) emitter: $crate::audio::emitter::Emitter,
            $($own_fields)*
            /// The sound for the player's ears. With none, guards hear the emitter until [method stop].
            #[export]
            #[var(get = get_stream, set = set_stream)]
            stream: PhantomVar<Option<Gd<godot::classes::AudioStream>>>,
            /// Whether it plays. Setting it calls [method play] or [method stop], so it can be keyed in an animation.
            #[var(get = is_playing, set = set_playing, usage_flags = [EDITOR])]
            playing: PhantomVar<bool>,
            /// Holds the sound where it is. Guards do not hear it meanwhile.
            #[var(get = get_stream_paused, set = set_stream_paused, usage_flags = [EDITOR])]
            stream_paused: PhantomVar<bool>,
            /// [member volume_db] as a ratio.
            #[var(get = get_volume_linear, set = set_volume_linear)]
            volume_linear: PhantomVar<f32>,
            /// While it is not empty, the sound comes from these nodes and not from the emitter. A path is a line, a
            /// collision shape a volume, and any other node a point. There is one playback, which each ear hears from the
            /// parts with the cheapest routes, and no louder for their number.
            #[export]
            #[var(get = get_places, set = set_places)]
            places: $crate::support::arguments::List<Option<Gd<$base>>>,
            /// The [HammeriteAudioSoundType] that guards hear. Empty: the sound is for the player's ears only.
            #[export_group(name = "Hearing")]
            #[export]
            #[var(get = get_sound_type, set = set_sound_type)]
            sound_type: PhantomVar<StringName>,
            /// Multiplies the strength and the range with which guards hear the sound. For the player it moves the end of the
            /// sound's fade, while [member max_distance] is 0. His volume is [member volume_db].
            #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "×"))]
            #[var(get = get_loudness, set = set_loudness)]
            loudness: PhantomVar<f32>,
            /// How often guards hear again a sound that keeps playing. At 0 they hear only its start.
            #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "s"))]
            #[var(get = get_report_interval, set = set_report_interval)]
            report_interval: PhantomVar<f32>,
            /// Whether guards hear it the louder the louder its samples are, as for a voice. It needs no camera or audio
            /// device, and [member volume_db] makes no difference.
            #[export]
            #[var(get = is_loudness_following_signal, set = set_loudness_follows_signal)]
            loudness_follows_signal: PhantomVar<bool>,
            /// The level of the samples at which [member loudness_follows_signal] gives the whole [member loudness]. At
            /// 40 dB below it, such a signal is silent, and so is any generator or microphone.
            #[export(range = (-80.0, 0.0, 0.1, suffix = "dB"))]
            #[var(get = get_full_signal_db, set = set_full_signal_db)]
            full_signal_db: PhantomVar<f32>,
            /// The volume for the player, before attenuation. Guards do not hear a difference: see [member loudness].
            #[export_group(name = "Playback")]
            #[export(range = (-80.0, 80.0, 0.001, suffix = "dB"))]
            #[var(get = get_volume_db, set = set_volume_db)]
            volume_db: PhantomVar<f32>,
            /// Multiplies the pitch and the tempo.
            #[export(range = (0.01, 4.0, 0.01, or_greater))]
            #[var(get = get_pitch_scale, set = set_pitch_scale)]
            pitch_scale: PhantomVar<f32>,
            /// Plays whenever the node enters the scene tree.
            #[export]
            #[var(get = is_autoplay_enabled, set = set_autoplay)]
            autoplay: PhantomVar<bool>,
            /// How many sounds play at once. One more cuts off the oldest.
            #[export(range = (1.0, 32.0, 1.0, or_greater))]
            #[var(get = get_max_polyphony, set = set_max_polyphony)]
            max_polyphony: PhantomVar<i64>,
            /// Scales how far the sound is panned to one side.
            #[export(range = (0.0, 3.0, 0.01, or_greater))]
            #[var(get = get_panning_strength, set = set_panning_strength)]
            panning_strength: PhantomVar<f32>,
            /// How much of what is in the way counts for the player. At 0 the sound comes straight through everything, which
            /// suits dialogue that must not be missed. Guards do not hear a difference.
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(get = get_occlusion, set = set_occlusion)]
            occlusion: PhantomVar<f32>,
            /// The audio bus. Its effects apply after the muffling.
            #[export]
            #[var(get = get_bus, set = set_bus)]
            bus: PhantomVar<StringName>,
            $(#[$($area_mask_attribute)*])*
            #[var(get = get_area_mask, set = set_area_mask)]
            area_mask: PhantomVar<i64>,
            /// Kept for a converted player. An emitter always plays as a stream, since samples cannot be muffled.
            #[export(enum = (Default, Stream, Sample))]
            #[var(get = get_playback_type, set = set_playback_type)]
            playback_type: PhantomVar<i64>,
            $(
                $(#[$($attribute)*])*
                #[var(get = $getter, set = $setter)]
                $setting: PhantomVar<$kind>,
            )*
        }

        #[godot_dyn]
        impl $crate::audio::entry::Scheduled for $class {
            fn steps(&mut self) -> &mut dyn $crate::audio::entry::Steps {
                &mut self.emitter
            }

            fn places(
                &self,
                sound_type: &StringName,
                units: $crate::support::units::Units,
            ) -> Option<std::sync::Arc<hammerite_core::extent::Places>> {
                self.emitter.places_for(sound_type, units)
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: godot::classes::notify::$notification) {
                if self.emitter.dimension.is_entry(what.into()) {
                    // A script may have added to the array without ever setting the property.
                    self.emitter.watch_places(self.places.to_godot());
                }
                self.own_notification(what);
                self.emitter.on_notification(what.into());
            }

            fn on_get(&self, property: StringName) -> Option<Variant> {
                self.emitter.parameters.get(&property)
            }

            fn on_set(&mut self, property: StringName, value: Variant) -> bool {
                self.emitter.parameters.set(&property, &value)
            }

            fn on_get_property_list(&mut self) -> Vec<godot::register::info::PropertyInfo> {
                self.emitter.parameters.list()
            }

            fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                $crate::audio::settings::suggest_values(property);
                $crate::support::findings::suggest_sound_types(property);
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                $crate::support::findings::warnings_of(self.base().instance_id())
            }
        }

        #[godot_api]
        impl $class {
            $($constants)*

            /// A sound has played to its end. [method stop] does not emit it.
            #[signal]
            fn finished();

            /// Plays from [param from_position], in seconds. Guards hear it even with no stream, camera or audio device.
            #[func]
            pub fn play(&mut self, #[opt(default = 0.0)] from_position: f32) {
                self.prepare();
                self.emitter.play(from_position);
            }

            /// Jumps to [param to_position], in seconds, if it is playing.
            #[func]
            fn seek(&mut self, to_position: f32) {
                self.emitter.seek(to_position);
            }

            /// Stops the sound, for the player and for guards.
            #[func]
            fn stop(&mut self) {
                self.emitter.stop();
            }

            /// How far the newest sound has played, in seconds.
            #[func]
            fn get_playback_position(&self) -> f64 {
                self.emitter.position()
            }

            /// Whether [method get_stream_playback] has something to return.
            #[func]
            fn has_stream_playback(&self) -> bool {
                self.emitter.has_playback()
            }

            /// The stream's own playback, such as an [AudioStreamGeneratorPlayback], of the newest sound.
            #[func]
            fn get_stream_playback(&mut self) -> Option<Gd<godot::classes::AudioStreamPlayback>> {
                self.emitter.playback()
            }

            /// The cheapest route to a player's ear, never null. It is not reachable when there is no ear, or when the sound fades out before it.
            #[func]
            fn get_route(&self) -> Gd<$crate::results::route::$route> {
                let (route, units) = self.emitter.route();
                $crate::results::route::$route::wrap(route, units)
            }

            #[func]
            fn get_stream(&self) -> Option<Gd<godot::classes::AudioStream>> {
                self.emitter.stream()
            }

            #[func]
            pub fn set_stream(&mut self, stream: Option<Gd<godot::classes::AudioStream>>) {
                let finish = self.emitter.set_stream(stream);
                // This guard lifts the borrow, so that handlers may use the emitter.
                let mut base = self.base_mut();
                finish();
                base.notify_property_list_changed();
            }

            #[func]
            fn is_playing(&self) -> bool {
                self.emitter.is_playing()
            }

            #[func]
            fn set_playing(&mut self, enable: bool) {
                if enable { self.play(0.0) } else { self.stop() }
            }

            #[func]
            fn get_stream_paused(&self) -> bool {
                self.emitter.is_paused()
            }

            #[func]
            fn set_stream_paused(&mut self, pause: bool) {
                self.emitter.set_paused(pause);
            }

            #[func]
            fn get_volume_linear(&self) -> f32 {
                self.emitter.settings.volume_linear()
            }

            #[func]
            fn set_volume_linear(&mut self, volume_linear: f32) {
                self.emitter.change(|settings| settings.set_volume_linear(volume_linear));
            }

            #[func]
            fn get_sound_type(&self) -> StringName {
                self.emitter.settings.sound_type.clone()
            }

            #[func]
            fn set_sound_type(&mut self, sound_type: StringName) {
                self.emitter.change(|settings| settings.sound_type = sound_type);
            }

            #[func]
            fn get_loudness(&self) -> f32 {
                self.emitter.settings.loudness
            }

            #[func]
            fn set_loudness(&mut self, loudness: f32) {
                self.emitter.change(|settings| settings.loudness = loudness);
            }

            #[func]
            fn get_report_interval(&self) -> f32 {
                self.emitter.settings.report_interval
            }

            #[func]
            fn set_report_interval(&mut self, report_interval: f32) {
                self.emitter.change(|settings| settings.report_interval = report_interval);
            }

            #[func]
            fn is_loudness_following_signal(&self) -> bool {
                self.emitter.settings.loudness_follows_signal
            }

            #[func]
            fn set_loudness_follows_signal(&mut self, enable: bool) {
                self.emitter.change(|settings| settings.loudness_follows_signal = enable);
            }

            #[func]
            fn get_full_signal_db(&self) -> f32 {
                self.emitter.settings.full_signal_db
            }

            #[func]
            fn set_full_signal_db(&mut self, full_signal_db: f32) {
                self.emitter.change(|settings| settings.full_signal_db = full_signal_db);
            }

            #[func]
            fn get_places(&self) -> $crate::support::arguments::List<Option<Gd<$base>>> {
                self.places.clone()
            }

            #[func]
            fn set_places(&mut self, places: $crate::support::arguments::List<Option<Gd<$base>>>) {
                if self.emitter.watch_places(places.to_godot()) {
                    self.places = places;
                }
            }

            #[func]
            fn get_volume_db(&self) -> f32 {
                self.emitter.settings.volume_db
            }

            #[func]
            fn set_volume_db(&mut self, volume_db: f32) {
                self.emitter.change(|settings| settings.volume_db = volume_db);
            }

            #[func]
            fn get_pitch_scale(&self) -> f32 {
                self.emitter.settings.pitch_scale
            }

            #[func]
            fn set_pitch_scale(&mut self, pitch_scale: f32) {
                self.emitter.change(|settings| settings.pitch_scale = pitch_scale);
            }

            #[func]
            fn is_autoplay_enabled(&self) -> bool {
                self.emitter.settings.autoplay
            }

            #[func]
            fn set_autoplay(&mut self, autoplay: bool) {
                self.emitter.change(|settings| settings.autoplay = autoplay);
            }

            #[func]
            fn get_max_polyphony(&self) -> i64 {
                self.emitter.settings.max_polyphony
            }

            #[func]
            fn set_max_polyphony(&mut self, max_polyphony: i64) {
                self.emitter.change(|settings| settings.max_polyphony = max_polyphony);
            }

            #[func]
            fn get_panning_strength(&self) -> f32 {
                self.emitter.settings.panning_strength
            }

            #[func]
            fn set_panning_strength(&mut self, panning_strength: f32) {
                self.emitter.change(|settings| settings.panning_strength = panning_strength);
            }

            #[func]
            fn get_occlusion(&self) -> f32 {
                self.emitter.settings.occlusion
            }

            #[func]
            fn set_occlusion(&mut self, occlusion: f32) {
                self.emitter.change(|settings| settings.occlusion = occlusion);
            }

            #[func]
            fn get_bus(&self) -> StringName {
                self.emitter.settings.bus.clone()
            }

            #[func]
            fn set_bus(&mut self, bus: StringName) {
                self.emitter.change(|settings| settings.bus = bus);
            }

            #[func]
            fn get_area_mask(&self) -> i64 {
                self.emitter.settings.area_mask
            }

            #[func]
            fn set_area_mask(&mut self, area_mask: i64) {
                self.emitter.change(|settings| settings.area_mask = area_mask);
            }

            #[func]
            fn get_playback_type(&self) -> i64 {
                self.emitter.settings.playback_type
            }

            #[func]
            fn set_playback_type(&mut self, playback_type: i64) {
                self.emitter.change(|settings| settings.playback_type = playback_type);
            }

            $(
                #[func]
                fn $getter(&self) -> $kind {
                    self.emitter.settings.$setting
                }

                #[func]
                fn $setter(&mut self, $setting: $kind) {
                    self.emitter.change(|settings| settings.$setting = $setting);
                }
            )*

            $($own_methods)*
        }
    };
}

pub(crate) use class_with_settings;
