//! "Convert Audio Players": puts an emitter in the place of each selected player, with its values and connections.

use godot::classes::object::ConnectFlags;
use godot::classes::{ClassDb, EditorUndoRedoManager};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::nodes::family_of;

const EMITTERS: [(&str, &str); 2] =
    [("AudioStreamPlayer3D", "HammeriteAudioEmitter3D"), ("AudioStreamPlayer2D", "HammeriteAudioEmitter2D")];

/// An exported variable of a script that holds a node.
struct Reference {
    holder: Gd<Node>,
    property: StringName,
    class: StringName,
    target: Gd<Node>,
}

/// Returns what the user should be told about the nodes that were left as they are.
pub fn convert_players(selected: &[Gd<Node>], root: &Gd<Node>, history: &mut Gd<EditorUndoRedoManager>) -> Vec<String> {
    let references = references_in(root);
    let (mut pairs, mut notes) = (Vec::new(), Vec::new());
    for player in selected {
        let Some((_, class)) = EMITTERS.into_iter().find(|(class, _)| player.is_class(*class)) else { continue };
        let emitter = match obstacle(player, class, root, &references) {
            Some(why) => Err(why),
            None => emitter_like(player, class).ok_or_else(|| format!("there is no class {class}.")),
        };
        match emitter {
            Ok(emitter) => pairs.push((player, emitter)),
            Err(why) => notes.push(format!("{} was not converted: {why}", player.get_name())),
        }
    }
    if pairs.is_empty() {
        if notes.is_empty() {
            notes.push("Select one or more AudioStreamPlayer3D or AudioStreamPlayer2D nodes, and try again.".into());
        }
        return notes;
    }
    history.create_action_ex("Convert Audio Players").custom_context(root).done();
    for (player, emitter) in pairs {
        // It also moves the children, the groups and the connections that lead to the node.
        history.add_do_method(player, "replace_by", vslice![emitter, true]);
        history.add_undo_method(&emitter, "replace_by", vslice![*player, true]);
        history.add_do_reference(&emitter);
        history.add_undo_reference(player);
        for Reference { holder, property, .. } in references.iter().filter(|it| it.target == *player) {
            history.add_do_property(holder, property, &emitter.to_variant());
            history.add_undo_property(holder, property, &player.to_variant());
        }
    }
    history.commit_action();
    notes
}

/// Why converting the player would lose something.
fn obstacle(player: &Gd<Node>, class: &str, root: &Gd<Node>, references: &[Reference]) -> Option<String> {
    if player == root {
        return Some("it is the scene's root. Use Change Type on it.".into());
    }
    if player.get_owner().as_ref() != Some(root)
        || !player.get_scene_file_path().is_empty()
        || is_inherited(player, root)
    {
        return Some("it comes from another scene. Open that scene, and convert it there.".into());
    }
    if player.get_script().is_some() {
        return Some(format!("it has a script. Make the script extend {class}, and use Change Type."));
    }
    let takes_emitter = |it: &Reference| ClassDb::singleton().is_parent_class(class, &it.class);
    let Reference { holder, property, .. } = references.iter().find(|it| it.target == *player && !takes_emitter(it))?;
    Some(format!("{}.{property} can hold only a player. Give that variable the type Node first.", holder.get_name()))
}

/// Whether the node belongs to a scene that the edited one inherits.
fn is_inherited(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    let saved = Some(root.get_scene_file_path()).filter(|path| godot::classes::FileAccess::file_exists(path));
    let state = saved.and_then(|path| try_load::<PackedScene>(&path).ok()?.get_state());
    let base = state.and_then(|state| state.get_node_instance(0)?.instantiate());
    base.is_some_and(|base| {
        let has_node = base.has_node(&root.get_path_to(node));
        base.free();
        has_node
    })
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
