//! A stream's `parameters/…` properties, such as an interactive stream's `switch_to_clip`.
//!
//! Only a player can list them or pass them to a playback. So a second hidden player, which is never ticked and
//! therefore never heard, makes the playbacks of any stream that can have some.

use godot::classes::audio_server::PlaybackType;
use godot::classes::{AudioStream, AudioStreamPlayback, AudioStreamPlayer3D, AudioStreamWav};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

#[derive(Default)]
pub struct Parameters {
    holder: Option<Gd<AudioStreamPlayer3D>>,
}

impl Parameters {
    pub fn set_stream(&mut self, stream: Option<&Gd<AudioStream>>) {
        if self.holder.is_none() && stream.is_some_and(|stream| stream.clone().try_cast::<AudioStreamWav>().is_err()) {
            self.holder.insert(AudioStreamPlayer3D::new_alloc()).set_playback_type(PlaybackType::STREAM);
        }
        if let Some(mut holder) = self.holder() {
            holder.set_stream(stream);
        }
    }

    /// A playback that has the parameters' values, and follows them until the next one is made.
    pub fn instantiate(
        &self,
        stream: &Gd<AudioStream>,
        parent: &mut Gd<AudioStreamPlayer3D>,
    ) -> Option<Gd<AudioStreamPlayback>> {
        let holds_it = |holder: &Gd<AudioStreamPlayer3D>| holder.get_stream().as_ref() == Some(stream);
        let Some(mut holder) = self.holder().filter(|holder| parent.is_inside_tree() && holds_it(holder)) else {
            return stream.clone().instantiate_playback();
        };
        if holder.get_parent().is_none() {
            parent.add_child(&holder);
        }
        holder.stop();
        holder.play();
        holder.set_physics_process_internal(false);
        holder.has_stream_playback().then(|| holder.get_stream_playback())?
    }

    pub fn get(&self, property: &StringName) -> Option<Variant> {
        self.holder_of(property).map(|holder| holder.get(property)).filter(|value| !value.is_nil())
    }

    pub fn set(&self, property: &StringName, value: &Variant) -> bool {
        self.holder_of(property).map(|mut holder| holder.set(property, value)).is_some()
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

    fn holder(&self) -> Option<Gd<AudioStreamPlayer3D>> {
        self.holder.as_ref().filter(|holder| holder.is_instance_valid()).cloned()
    }

    fn holder_of(&self, property: &StringName) -> Option<Gd<AudioStreamPlayer3D>> {
        self.holder().filter(|_| property.begins_with(PREFIX))
    }
}

const PREFIX: &str = "parameters/";

impl Drop for Parameters {
    fn drop(&mut self) {
        if let Some(holder) = self.holder().filter(|holder| holder.get_parent().is_none()) {
            holder.free();
        }
    }
}
