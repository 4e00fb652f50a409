//! The editor plugin, which Godot starts by itself. Each frame it follows the user's edits.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{Control, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::census::{Census, types_of};
use super::gizmo::HammeriteAudioPortalGizmo;
use super::icons::{self, FlatIcons, HammeriteAudioIconGizmo};
use super::link_gizmo::HammeriteAudioLinkGizmo;
use super::nodes::{ask_portal, pose_of};
use super::preview::Preview;
use super::warnings;
use super::watch::Watch;
use crate::resources::sound_type_list::ProjectList;
use crate::support::findings::{self, Findings};
use crate::support::space::Dimension;
use crate::world::registry;

/// Not every cause of a warning sends a signal, so they are looked for this often.
const BETWEEN_SWEEPS: Duration = Duration::from_millis(250);
/// On a huge scene the sweeps come more rarely, so that they take at most one part in this many of the time.
const SWEEP_SHARE: u32 = 20;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct HammeriteAudioPlugin {
    work: Option<Work>,
    base: Base<EditorPlugin>,
}

struct Work {
    gizmo: Gd<HammeriteAudioPortalGizmo>,
    icon_gizmo: Gd<HammeriteAudioIconGizmo>,
    link_gizmo: Gd<HammeriteAudioLinkGizmo>,
    flat_icons: FlatIcons,
    previews: [Preview; 2],
    /// How open each portal was when it was last drawn.
    openness: BTreeMap<InstanceId, f64>,
    census: Census,
    project: ProjectList,
    tree_changes: Watch,
    edits: Watch,
    needs_census: bool,
    next_sweep: Instant,
    /// Of the selected nodes. A drag is no edit until it ends.
    poses: Vec<(Gd<Node>, Transform3D)>,
}

#[godot_api]
impl IEditorPlugin for HammeriteAudioPlugin {
    fn enter_tree(&mut self) {
        let work = Work {
            gizmo: HammeriteAudioPortalGizmo::new_gd(),
            icon_gizmo: HammeriteAudioIconGizmo::new_gd(),
            link_gizmo: HammeriteAudioLinkGizmo::new_gd(),
            flat_icons: FlatIcons::new(),
            previews: [Dimension::Solid, Dimension::Flat].map(Preview::new),
            openness: BTreeMap::new(),
            census: Census::default(),
            project: ProjectList::default(),
            tree_changes: Watch::new(vec![(self.base().get_tree().upcast(), "tree_changed")]),
            edits: Watch::of_edits(),
            needs_census: true,
            next_sweep: Instant::now(),
            poses: Vec::new(),
        };
        let mut base = self.base_mut();
        base.add_node_3d_gizmo_plugin(&work.gizmo);
        base.add_node_3d_gizmo_plugin(&work.icon_gizmo);
        base.add_node_3d_gizmo_plugin(&work.link_gizmo);
        base.set_force_draw_over_forwarding_enabled();
        for preview in &work.previews {
            base.add_control_to_container(toolbar_of(preview), &preview.toolbar.node);
        }
        let [solid, flat] = work.previews.each_ref().map(|preview| preview.overlay.node());
        base.add_child(&solid);
        match EditorInterface::singleton().get_editor_viewport_2d().and_then(|view| view.get_parent()) {
            Some(mut frame) => frame.add_child(&flat),
            None => base.add_child(&flat),
        }
        drop(base);
        self.work = Some(work);
    }

    fn exit_tree(&mut self) {
        let Some(Work { gizmo, icon_gizmo, link_gizmo, previews, .. }) = self.work.take() else { return };
        let mut base = self.base_mut();
        base.remove_node_3d_gizmo_plugin(&gizmo);
        base.remove_node_3d_gizmo_plugin(&icon_gizmo);
        base.remove_node_3d_gizmo_plugin(&link_gizmo);
        for preview in previews {
            base.remove_control_from_container(toolbar_of(&preview), &preview.toolbar.node);
            preview.overlay.node().free();
            preview.toolbar.node.free();
        }
    }

    fn process(&mut self, delta: f64) {
        if self.work.as_mut().is_some_and(|work| work.follow(delta)) {
            self.base().update_overlays();
        }
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let (Some(work), Some(mut overlay)) = (&self.work, overlay) {
            work.flat_icons.draw(&work.census, &mut overlay);
        }
    }
}

impl Work {
    /// Returns whether the icons in the 2D view may be out of date.
    fn follow(&mut self, delta: f64) -> bool {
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
        let icons_before = self.census.nodes_with_types().count();
        if is_due && std::mem::take(&mut self.needs_census) || is_new_scene {
            self.census = Census::take(root);
        }
        if is_new_scene {
            icons::restore_gizmos(&self.census);
        }
        let selected = editor.get_selection().map(|selection| selection.get_selected_nodes()).unwrap_or_default();
        let selected: Vec<Gd<Node>> = selected.iter_shared().filter(|node| pose_of(node).is_some()).collect();
        self.follow_level(&selected, is_edited);
        if is_due {
            self.sweep();
            self.follow_doors();
            self.next_sweep =
                Instant::now() + (started.elapsed() * SWEEP_SHARE).clamp(BETWEEN_SWEEPS, BETWEEN_SWEEPS * 8);
        }
        for preview in &mut self.previews {
            preview.follow(&self.census, &selected, delta);
        }
        is_edited || icons_before != self.census.nodes_with_types().count()
    }

    /// A portal is not told when its door swings.
    fn follow_doors(&mut self) {
        let before = std::mem::take(&mut self.openness);
        for portal in &self.census.portals {
            let Some(openness) = ask_portal(portal, |portal| portal.present_openness()) else { continue };
            self.openness.insert(portal.instance_id(), openness);
            if before.get(&portal.instance_id()) != Some(&openness) {
                godot::classes::match_class! { portal.clone(),
                    mut portal @ Node3D => portal.update_gizmos(),
                    mut portal @ Node2D => portal.queue_redraw(),
                }
            }
        }
    }

    fn follow_level(&mut self, selected: &[Gd<Node>], is_edited: bool) {
        // The map follows the addon's own nodes by itself.
        let holds_level =
            |node: &&Gd<Node>| node.get_child_count() > 0 || self.census.own_nodes().all(|own| own != **node);
        let poses: Vec<_> =
            selected.iter().filter(holds_level).filter_map(|node| Some((node.clone(), pose_of(node)?))).collect();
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

fn toolbar_of(preview: &Preview) -> CustomControlContainer {
    match preview.dimension {
        Dimension::Solid => CustomControlContainer::SPATIAL_EDITOR_MENU,
        Dimension::Flat => CustomControlContainer::CANVAS_EDITOR_MENU,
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
