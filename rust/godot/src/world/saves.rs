//! A map's state as a dictionary. The core has the format; this adds the nodes' paths and the sounds' data.

use godot::global::Error;
use godot::prelude::*;
use hammerite_core::hearing::{Loader, Perception, STATE_VERSION, SavedState, Saver};

use super::host::GodotHost;
use super::map::Map;
use super::map_handle::MapHandle;
use super::reporting;
use crate::results::heard;
use crate::results::perceived::{Clock, Perceived};
use crate::support::complain;
use crate::support::convert::{id_of, number_of, object_of};
use crate::support::plain_value::{from_json, plain_copy, to_json};
use crate::support::script_value::ScriptValue;
use crate::support::units::Units;

/// The key of the sounds' data, beside those of the core's format.
const DATA: &str = "data";
/// A message names so many of the nodes that are gone.
const MAX_NAMED: usize = 5;

struct Saving<'a> {
    manager: &'a Gd<Node>,
    data: VarArray,
    has_lost_data: bool,
}

struct Loading<'a> {
    manager: &'a Gd<Node>,
    data: AnyArray,
    clock: Clock,
    units: Units,
    has_lost_data: bool,
    missing_paths: Vec<String>,
    gone_count: u64,
}

/// Paths are relative to `manager`. Empty, with a message, if the map cannot be used.
pub fn get_state(map: &MapHandle, manager: &Gd<Node>) -> VarDictionary {
    reporting::empty_inbox();
    let mut saving = Saving { manager, data: VarArray::new(), has_lost_data: false };
    let save = |map: &mut Map| {
        if !map.check_in_world() {
            return None;
        }
        if map.hearing.has_unmeasured_sounds() && map.prepare_answer() && map.can_route() {
            map.hearing.finish_rounds(&mut map.host);
        }
        serde_json::to_value(map.hearing.save(&mut map.host, &mut saving)).ok()
    };
    let Some(state) = map.with(save).flatten() else { return VarDictionary::new() };
    if saving.has_lost_data {
        complain::warning(
            "get_state() saved the data of some sounds as null, since it holds an object, a callable, a signal or a RID. \
             Put only plain values in it, such as a node's path.",
        );
    }
    let mut state: VarDictionary = from_json(&state).try_to().unwrap_or_default();
    state.set(DATA, &saving.data);
    state
}

/// With an error, nothing has changed.
pub fn set_state(map: &MapHandle, manager: &Gd<Node>, state: &AnyDictionary) -> Result<(), Error> {
    let (state, data) = parse(state)?;
    // What threads have reported so far belongs to the game that is being replaced.
    reporting::empty_inbox();
    let load = |map: &mut Map| {
        if !map.check_in_world() {
            return Err(Error::ERR_UNCONFIGURED);
        }
        map.update_types();
        let (clock, units) = (map.clock.clone(), map.host.units);
        let mut loading =
            Loading { manager, data, clock, units, has_lost_data: false, missing_paths: Vec::new(), gone_count: 0 };
        map.hearing
            .load(&mut map.host, &mut loading, &state)
            .map_err(|part| refuse(&format!("a wrong number in its {part}")))?;
        map.clock.set(map.hearing.now());
        Ok(loading)
    };
    let loading = map.with(load).ok_or(Error::ERR_BUSY)??;
    loading.complain_of_losses();
    Ok(())
}

fn parse(state: &AnyDictionary) -> Result<(SavedState, AnyArray), Error> {
    let version = state.get("version").as_ref().and_then(to_json).and_then(|version| version.as_u64());
    if version.is_some_and(|version| version > STATE_VERSION.into()) {
        complain::error("set_state() got a state from a newer version of the addon, and refuses it. Update the addon.");
        return Err(Error::ERR_FILE_UNRECOGNIZED);
    }
    if version != Some(STATE_VERSION.into()) {
        return Err(refuse("no known version"));
    }
    let mut rest = state.duplicate_shallow();
    let data = rest.remove(DATA).and_then(|data| data.try_to().ok()).ok_or_else(|| refuse("no array of data"))?;
    let json = to_json(&rest.to_variant()).ok_or_else(|| refuse("a value of a type that no state holds"))?;
    Ok((serde_json::from_value(json).map_err(|error| refuse(&error.to_string()))?, data))
}

fn refuse(fault: &str) -> Error {
    // The fault may quote a text of any length.
    complain::error(format!(
        "set_state() got a broken state ({fault:.120}), and refuses it. Pass what get_state() returned, unchanged."
    ));
    Error::ERR_INVALID_DATA
}

impl Saver<GodotHost> for Saving<'_> {
    fn path_of(&mut self, node_number: u64) -> Option<String> {
        let node = object_of::<Node>(node_number)?;
        node.is_inside_tree().then(|| self.manager.get_path_to(&node).to_string())
    }

    fn store(&mut self, data: &ScriptValue) -> Option<usize> {
        if data.0.get_type() == VariantType::NIL {
            return None;
        }
        let copy = plain_copy(&data.0);
        self.has_lost_data |= copy.is_none();
        self.data.push(&copy?);
        Some(self.data.len() - 1)
    }

    fn perception_of(&mut self, remembered: &ScriptValue) -> Option<Perception<StringName, ScriptValue>> {
        heard::unwrap(&remembered.0).map(|perceived| perceived.perception)
    }
}

impl Loader<GodotHost> for Loading<'_> {
    fn data_count(&self) -> usize {
        self.data.len()
    }

    fn data(&mut self, index: usize) -> ScriptValue {
        let copy = self.data.get(index).as_ref().and_then(plain_copy);
        self.has_lost_data |= copy.is_none();
        ScriptValue(copy.unwrap_or_default())
    }

    fn name(&mut self, text: &str) -> StringName {
        text.into()
    }

    fn node_number(&mut self, path: Option<&str>, is_missed: bool) -> u64 {
        if let Some(path) = path {
            // No node's path has a colon, and Godot logs an error for some that do.
            if !path.contains(':')
                && let Some(node) = self.manager.get_node_or_null(path)
            {
                return number_of(&node);
            }
            if is_missed {
                self.missing_paths.push(path.into());
            }
        }
        // An instance id has a slot in its low 24 bits, and above them a count of the objects that were ever made.
        self.gone_count += 1;
        1 << 62 | self.gone_count << 24
    }

    fn remember(&mut self, perception: Perception<StringName, ScriptValue>, receiver: u64) -> ScriptValue {
        let receiver = id_of(receiver);
        ScriptValue(heard::wrap(Perceived { perception, receiver, clock: self.clock.clone(), units: self.units }))
    }
}

impl Loading<'_> {
    fn complain_of_losses(&self) {
        let mut losses = Vec::new();
        if !self.missing_paths.is_empty() {
            let named = self.missing_paths[..MAX_NAMED.min(self.missing_paths.len())].join(", ");
            losses.push(format!(
                "{} of the saved nodes ({named:.400}), which are not in the tree. Add them first, under the names that they had",
                self.missing_paths.len()
            ));
        }
        if self.has_lost_data {
            losses.push("the data of some sounds, which holds objects. Put only plain values in it".into());
        }
        if !losses.is_empty() {
            complain::warning(format!("set_state() loaded all but {}.", losses.join(". It also left out ")));
        }
    }
}
