//! The Godot side of an emitter class: each member hands over to its `Emitter`.

macro_rules! class_with_settings {
    (
        { base: $base:ident, interface: $interface:ident, notification: $notification:ident, route: $route:ident }
        { $($constants:tt)* }
        { $(#[$($class_doc:tt)*])* struct $class:ident { $($own_fields:tt)* } impl { $($own_methods:tt)* } }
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
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: godot::classes::notify::$notification) {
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

            /// The route to the player's ear, never null. It is not reachable when there is no ear, or when the sound fades out before it.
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
                10.0_f32.powf(self.emitter.settings.volume_db / 20.0)
            }

            #[func]
            fn set_volume_linear(&mut self, volume_linear: f32) {
                self.set_volume_db(20.0 * volume_linear.log10());
            }

            $(
                #[func]
                fn $getter(&self) -> $kind {
                    self.emitter.settings.$setting.to_owned()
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
