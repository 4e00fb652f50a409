//! The editor plugin, which Godot starts by itself. Each frame it follows the user's edits.

use std::time::{Duration, Instant};

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::census::{Census, types_of};
use super::gizmo::HammeriteAudioPortalGizmo;
use super::preview::Preview;
use super::warnings;
use super::watch::Watch;
use crate::resources::sound_type_list::ProjectList;
use crate::support::findings::{self, Findings};
use crate::world::registry;

/// Not every cause of a warning sends a signal, so they are looked for this often.
const BETWEEN_SWEEPS: Duration = Duration::from_millis(250);
/// On a huge scene the sweeps come more rarely, so that they take at most one part in this many of the time.
const SWEEP_SHARE: u32 = 20;
const TOOLBAR: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct HammeriteAudioPlugin {
    work: Option<Work>,
    base: Base<EditorPlugin>,
}

struct Work {
    gizmo: Gd<HammeriteAudioPortalGizmo>,
    preview: Preview,
    census: Census,
    project: ProjectList,
    tree_changes: Watch,
    edits: Watch,
    needs_census: bool,
    next_sweep: Instant,
    /// Of the selected nodes. A drag is no edit until it ends.
    poses: Vec<(Gd<Node3D>, Transform3D)>,
}

#[godot_api]
impl IEditorPlugin for HammeriteAudioPlugin {
    fn enter_tree(&mut self) {
        let mut edits: Vec<(Gd<Object>, _)> = Vec::new();
        if let Some(history) = self.base_mut().get_undo_redo() {
            edits.extend(["history_changed", "version_changed"].map(|signal| (history.clone().upcast(), signal)));
        }
        edits.extend(EditorInterface::singleton().get_inspector().map(|it| (it.upcast(), "property_edited")));
        let work = Work {
            gizmo: HammeriteAudioPortalGizmo::new_gd(),
            preview: Preview::new(),
            census: Census::default(),
            project: ProjectList::default(),
            tree_changes: Watch::new(vec![(self.base().get_tree().upcast(), "tree_changed")]),
            edits: Watch::new(edits),
            needs_census: true,
            next_sweep: Instant::now(),
            poses: Vec::new(),
        };
        let mut base = self.base_mut();
        base.add_node_3d_gizmo_plugin(&work.gizmo);
        base.add_control_to_container(TOOLBAR, &work.preview.toolbar.node);
        base.add_child(&work.preview.node);
        drop(base);
        self.work = Some(work);
    }

    fn exit_tree(&mut self) {
        let Some(Work { gizmo, preview, .. }) = self.work.take() else { return };
        let mut base = self.base_mut();
        base.remove_node_3d_gizmo_plugin(&gizmo);
        base.remove_control_from_container(TOOLBAR, &preview.toolbar.node);
        preview.toolbar.node.free();
    }

    fn process(&mut self, delta: f64) {
        if let Some(work) = &mut self.work {
            work.follow(delta);
        }
    }
}

impl Work {
    fn follow(&mut self, delta: f64) {
        let editor = EditorInterface::singleton();
        if self.tree_changes.take() {
            self.census.drop_the_absent();
            self.needs_census = true;
        }
        let root = editor.get_edited_scene_root().filter(|root| root.is_inside_tree());
        let is_new_scene = root != self.census.root;
        let is_edited = self.edits.take() || is_new_scene;
        let started = Instant::now();
        let is_due = is_new_scene || started >= self.next_sweep;
        if is_due && std::mem::take(&mut self.needs_census) || is_new_scene {
            self.census = Census::take(root);
        }
        let selected = editor.get_selection().map(|selection| selection.get_selected_nodes()).unwrap_or_default();
        let selected: Vec<Gd<Node3D>> = selected.iter_shared().filter_map(|node| node.try_cast().ok()).collect();
        self.follow_level(&selected, is_edited);
        if is_due {
            self.sweep();
            self.next_sweep =
                Instant::now() + (started.elapsed() * SWEEP_SHARE).clamp(BETWEEN_SWEEPS, BETWEEN_SWEEPS * 8);
        }
        self.preview.follow(&self.census, &selected, delta);
    }

    fn follow_level(&mut self, selected: &[Gd<Node3D>], is_edited: bool) {
        let in_tree = selected.iter().filter(|node| node.is_inside_tree());
        // The map follows the addon's own nodes by itself.
        let holds_level =
            |node: &&Gd<Node3D>| node.get_child_count() > 0 || self.census.own_nodes().all(|own| own != **node);
        let poses: Vec<_> =
            in_tree.filter(holds_level).map(|node| (node.clone(), node.get_global_transform())).collect();
        let is_dragged = poses
            .iter()
            .zip(&self.poses)
            .any(|(now, was)| now.0.instance_id_unchecked() == was.0.instance_id_unchecked() && now.1 != was.1);
        self.poses = poses;
        if !is_edited && !is_dragged {
            return;
        }
        for map in registry::maps() {
            map.with(|map| {
                if let Some(level) = &mut map.host.level {
                    level.look_again();
                }
            });
        }
    }

    fn sweep(&mut self) {
        let project = self.project.sound_types();
        let mut names = self.census.defined_types(&project);
        names.extend(self.census.nodes_with_types().flat_map(|node| types_of(&node)));
        // A hint has no way to write a comma in a name.
        let names: Vec<_> = names.into_iter().filter(|name| !name.contains(',')).collect();
        publish(
            Findings { warnings: warnings::find(&self.census, &project), names: Some(names.join(",")) },
            &self.census,
        );
    }
}

/// Replaces the findings, and has the editor ask again the nodes for which they differ.
fn publish(new: Findings, census: &Census) {
    let old = findings::replace(new.clone());
    for mut node in census.own_nodes() {
        if old.warnings.get(&node.instance_id()) != new.warnings.get(&node.instance_id()) {
            node.update_configuration_warnings();
        }
    }
    if old.names != new.names {
        census.nodes_with_types().for_each(|mut node| node.notify_property_list_changed());
    }
}
