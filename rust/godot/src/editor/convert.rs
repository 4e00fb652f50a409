//! "Convert Audio Players": puts an emitter in the place of each player under the selected nodes, with its values and
//! connections.

use std::collections::BTreeMap;

use godot::classes::object::ConnectFlags;
use godot::classes::{ClassDb, EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::nodes::{emitter_class_for, family_of, instanced_scene_of};
use crate::support::space::lineage;

const SET_ROOT: &str = "set_edited_scene";

/// What the user should be told.
pub struct Outcome {
    /// None if nothing was converted.
    pub summary: Option<String>,
    /// Of the players that were left as they are.
    pub notes: Vec<String>,
}

/// An exported variable of a script that holds a node.
struct Reference {
    holder: Gd<Node>,
    property: StringName,
    class: StringName,
    target: Gd<Node>,
}

/// With nothing selected, it takes the whole scene.
pub fn convert_players(selected: &[Gd<Node>], root: &Gd<Node>, history: &mut Gd<EditorUndoRedoManager>) -> Outcome {
    let is_chosen = |node: &Gd<Node>| selected.is_empty() || lineage(node.clone()).any(|it| selected.contains(&it));
    let (references, inherited) = (references_in(root), inherited_nodes(root));
    let (mut pairs, mut refusals) = (Vec::new(), Vec::new());
    for player in family_of(root) {
        let Some(class) = emitter_class_for(&player, root).filter(|_| is_chosen(&player)) else { continue };
        let emitter = match obstacle(&player, class, root, &references, &inherited) {
            Some(why) => Err(why),
            None => emitter_like(&player, class).ok_or_else(|| format!("there is no class {class}.")),
        };
        match emitter {
            Ok(emitter) => pairs.push((player, emitter)),
            Err(why) => refusals.push((player.get_name(), why)),
        }
    }
    let mut notes = notes_on(&refusals);
    if pairs.is_empty() {
        if notes.is_empty() {
            let place = if selected.is_empty() { "in this scene" } else { "in or under the selected nodes" };
            notes.push(format!("There is no AudioStreamPlayer3D or AudioStreamPlayer2D {place}."));
        }
        return Outcome { summary: None, notes };
    }
    replace(&pairs, root, &references, history);
    if let Some(mut selection) = EditorInterface::singleton().get_selection() {
        for node in selected {
            let replaced = pairs.iter().find(|(player, _)| player == node);
            selection.add_node(replaced.map_or(node, |(_, emitter)| emitter));
        }
    }
    let converted = if pairs.len() == 1 { "1 player was".into() } else { format!("{} players were", pairs.len()) };
    let summary = format!("{converted} converted. Change the type of each script variable that holds one.");
    Outcome { summary: Some(summary), notes }
}

/// As one step of the history. Each pair is a player and its emitter.
fn replace(
    pairs: &[(Gd<Node>, Gd<Node>)],
    root: &Gd<Node>,
    references: &[Reference],
    history: &mut Gd<EditorUndoRedoManager>,
) {
    history.create_action_ex("Convert Audio Players").custom_context(root).done();
    for (player, emitter) in pairs {
        // The editor takes a new root only while that has no parent, so the old one leaves the editor first.
        let editor = editor_node().filter(|_| player == root);
        if let Some(editor) = &editor {
            history.add_do_method(editor, SET_ROOT, &[Variant::nil()]);
            history.add_undo_method(editor, SET_ROOT, &[Variant::nil()]);
        }
        // It also moves the children, the groups and the connections that lead to the node.
        history.add_do_method(player, "replace_by", vslice![*emitter, true]);
        history.add_undo_method(emitter, "replace_by", vslice![*player, true]);
        if let Some(editor) = &editor {
            history.add_do_method(editor, SET_ROOT, vslice![*emitter]);
            history.add_undo_method(editor, SET_ROOT, vslice![*player]);
        }
        history.add_do_reference(emitter);
        history.add_undo_reference(player);
        for Reference { holder, property, .. } in references.iter().filter(|it| it.target == *player) {
            history.add_do_property(holder, property, &emitter.to_variant());
            history.add_undo_property(holder, property, &player.to_variant());
        }
    }
    history.commit_action();
}

/// The editor has no public call that swaps a scene's root. Its scene dock uses this node's method, and so does this
/// tool. None in a Godot that has dropped it.
fn editor_node() -> Option<Gd<Node>> {
    let base = EditorInterface::singleton().get_base_control()?;
    lineage(base.upcast()).find(|node| node.is_class("EditorNode") && node.has_method(SET_ROOT))
}

/// One for each reason, since a level may have a hundred instances of one scene.
fn notes_on(refusals: &[(StringName, String)]) -> Vec<String> {
    let mut by_reason = BTreeMap::<&str, Vec<&StringName>>::new();
    for (name, why) in refusals {
        by_reason.entry(why).or_default().push(name);
    }
    let note = |(why, names): (&str, Vec<&StringName>)| match names.len() {
        1 => format!("{} was not converted: {why}", names[0]),
        count => format!("{} was not converted, nor were {} more like it: {why}", names[0], count - 1),
    };
    by_reason.into_iter().map(note).collect()
}

/// Why converting the player would lose something.
fn obstacle(
    player: &Gd<Node>,
    class: &str,
    root: &Gd<Node>,
    references: &[Reference],
    inherited: &[Gd<Node>],
) -> Option<String> {
    if let Some(scene) = instanced_scene_of(player, root) {
        return Some(format!("it comes from {scene}. Open that scene, and convert it there."));
    }
    if inherited.contains(player) {
        return Some("it comes from the scene that this one inherits. Open that scene, and convert it there.".into());
    }
    if player == root && editor_node().is_none() {
        return Some("it is the scene's root. Use Change Type on it.".into());
    }
    if player.get_script().is_some() {
        return Some(format!("it has a script. Make the script extend {class}, and use Change Type."));
    }
    let takes_emitter = |it: &Reference| ClassDb::singleton().is_parent_class(class, &it.class);
    let Reference { holder, property, .. } = references.iter().find(|it| it.target == *player && !takes_emitter(it))?;
    Some(format!("{}.{property} can hold only a player. Give that variable the type Node first.", holder.get_name()))
}

/// The nodes that belong to a scene that the edited one inherits.
fn inherited_nodes(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let saved = Some(root.get_scene_file_path()).filter(|path| godot::classes::FileAccess::file_exists(path));
    let state = saved.and_then(|path| try_load::<PackedScene>(&path).ok()?.get_state());
    let Some(base) = state.and_then(|state| state.get_node_instance(0)?.instantiate()) else { return Vec::new() };
    let nodes = family_of(root).into_iter().filter(|node| base.has_node(&root.get_path_to(node))).collect();
    base.free();
    nodes
}

fn emitter_like(player: &Gd<Node>, class: &str) -> Option<Gd<Node>> {
    let classes = ClassDb::singleton();
    let mut emitter: Gd<Node> = classes.class_exists(class).then(|| classes.instantiate(class))?.try_to().ok()?;
    emitter.set_name(&GString::from(&player.get_name()));
    for (property, _) in stored_properties(player) {
        emitter.set(&property, &player.get(&property));
    }
    for signal in player.get_signal_list().iter_shared().filter_map(|signal| signal.get("name")) {
        let signal = StringName::from(&signal.to_string());
        for connection in player.get_signal_connection_list(&signal).iter_shared() {
            let flags = connection.get_or_nil("flags");
            if flags.try_to::<ConnectFlags>().is_ok_and(|flags| flags.is_set(ConnectFlags::PERSIST)) {
                emitter.call("connect", vslice![signal, connection.get_or_nil("callable"), flags]);
            }
        }
    }
    Some(emitter)
}

fn references_in(root: &Gd<Node>) -> Vec<Reference> {
    let mut references = Vec::new();
    for holder in family_of(root).into_iter().filter(|node| node.get_script().is_some()) {
        for (property, info) in stored_properties(&holder) {
            if let Ok(target) = holder.get(&property).try_to() {
                let class = StringName::from(&info.get_or_nil("hint_string").to_string());
                references.push(Reference { holder: holder.clone(), property, class, target });
            }
        }
    }
    references
}

fn stored_properties(node: &Gd<Node>) -> Vec<(StringName, VarDictionary)> {
    let is_stored = |info: &VarDictionary| {
        info.get_or_nil("usage")
            .try_to::<PropertyUsageFlags>()
            .is_ok_and(|usage| usage.is_set(PropertyUsageFlags::STORAGE))
    };
    let named = |info: VarDictionary| (StringName::from(&info.get_or_nil("name").to_string()), info);
    node.get_property_list().iter_shared().filter(is_stored).map(named).collect()
}
