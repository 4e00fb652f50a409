//! A stream's `parameters/…` properties, such as an interactive stream's `switch_to_clip`.
//!
//! Only a player can list them or pass them to a playback. So a second hidden player, which is never ticked and
//! therefore never heard, makes the playbacks of any stream that can have some. It is a 2D player for every emitter,
//! since an engine may be built without 3D.

use godot::classes::audio_server::PlaybackType;
use godot::classes::{AudioStream, AudioStreamPlayback, AudioStreamPlayer2D, AudioStreamWav};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

const PREFIX: &str = "parameters/";

#[derive(Default)]
pub struct StreamParameters {
    holder: Option<Gd<AudioStreamPlayer2D>>,
}

impl StreamParameters {
    pub fn set_stream(&mut self, stream: Option<&Gd<AudioStream>>) {
        if self.holder.is_none() && stream.is_some_and(|stream| stream.clone().try_cast::<AudioStreamWav>().is_err()) {
            self.holder.insert(AudioStreamPlayer2D::new_alloc()).set_playback_type(PlaybackType::STREAM);
        }
        if let Some(mut holder) = self.holder() {
            holder.set_stream(stream);
        }
    }

    /// The holder, while it has yet to be put under the emitter's hidden player.
    pub fn unattached_holder(&self) -> Option<Gd<AudioStreamPlayer2D>> {
        self.holder().filter(|holder| holder.get_parent().is_none())
    }

    /// A playback that has the parameters' values, and follows them until the next one is made.
    pub fn instantiate(&self, stream: &Gd<AudioStream>) -> Option<Gd<AudioStreamPlayback>> {
        let can_play_it =
            |holder: &Gd<AudioStreamPlayer2D>| holder.is_inside_tree() && holder.get_stream().as_ref() == Some(stream);
        let Some(mut holder) = self.holder().filter(can_play_it) else {
            return stream.clone().instantiate_playback();
        };
        holder.stop();
        holder.play();
        holder.set_physics_process_internal(false);
        if holder.has_stream_playback() { holder.get_stream_playback() } else { None }
    }

    pub fn get(&self, property: &StringName) -> Option<Variant> {
        self.holder_of(property).map(|holder| holder.get(property)).filter(|value| !value.is_nil())
    }

    pub fn set(&self, property: &StringName, value: &Variant) -> bool {
        let Some(mut holder) = self.holder_of(property) else { return false };
        holder.set(property, value);
        true
    }

    pub fn list(&self) -> Vec<PropertyInfo> {
        let all = self.holder().map(|holder| holder.get_property_list()).unwrap_or_default();
        let info_of = |entry: VarDictionary| {
            let name = entry.get("name")?.try_to::<GString>().ok().filter(|name| name.begins_with(PREFIX))?;
            Some(PropertyInfo {
                variant_type: entry.get("type")?.try_to().ok()?,
                class_name: StringName::default(),
                property_name: StringName::from(&name),
                hint_info: PropertyHintInfo {
                    hint: entry.get("hint")?.try_to::<PropertyHint>().ok()?,
                    hint_string: entry.get("hint_string")?.try_to().ok()?,
                },
                usage: entry.get("usage")?.try_to::<PropertyUsageFlags>().ok()?,
            })
        };
        all.iter_shared().filter_map(info_of).collect()
    }

    fn holder(&self) -> Option<Gd<AudioStreamPlayer2D>> {
        self.holder.as_ref().filter(|holder| holder.is_instance_valid()).cloned()
    }

    fn holder_of(&self, property: &StringName) -> Option<Gd<AudioStreamPlayer2D>> {
        if property.begins_with(PREFIX) { self.holder() } else { None }
    }
}

impl Drop for StreamParameters {
    fn drop(&mut self) {
        if let Some(holder) = self.unattached_holder() {
            holder.free();
        }
    }
}
