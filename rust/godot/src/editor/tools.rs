//! The menu Project > Tools > Hammerite Audio.

use godot::classes::editor_toaster::Severity;
use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin, PopupMenu};
use godot::prelude::*;

use super::check_panel::CheckPanel;
use super::convert::convert_players;
use super::fit::fit_portals;
use super::nodes::is_editable;
use crate::support::space::{self, Dimension};

const MENU: &str = "Hammerite Audio";
const FIT: &str = "Fit Portal to Door";
const CONVERT: &str = "Convert Audio Players";
const CHECK: &str = "Check Level";
const ITEMS: [&str; 3] = [FIT, CONVERT, CHECK];

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct HammeriteAudioTools {
    /// From the first check on.
    panel: Option<CheckPanel>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for HammeriteAudioTools {
    fn enter_tree(&mut self) {
        let mut menu = PopupMenu::new_alloc();
        menu.set_name("HammeriteAudioMenu");
        ITEMS.into_iter().for_each(|item| menu.add_item(item));
        menu.connect("index_pressed", &self.base().callable("run_item"));
        self.base_mut().add_tool_submenu_item(MENU, &menu);
    }

    fn exit_tree(&mut self) {
        self.base_mut().remove_tool_menu_item(MENU);
        if let Some(panel) = self.panel.take() {
            self.base_mut().remove_control_from_bottom_panel(&panel.list);
            panel.list.free();
        }
    }

    fn process(&mut self, _delta: f64) {
        if let Some(panel) = &mut self.panel {
            panel.follow();
        }
    }
}

#[godot_api]
impl HammeriteAudioTools {
    #[func(gd_self)]
    fn run_item(mut this: Gd<Self>, index: u32) {
        let editor = EditorInterface::singleton();
        let (Some(root), Some(mut history)) = (editor.get_edited_scene_root(), editor.get_editor_undo_redo()) else {
            return tell("Open a scene first.");
        };
        let selected = editor.get_selection().map(|selection| selection.get_selected_nodes()).unwrap_or_default();
        let selected: Vec<_> = selected.iter_shared().collect();
        let notes = match ITEMS.get(index as usize).copied() {
            Some(FIT) => fit_portals(&selected, &root, &mut history),
            Some(CONVERT) => {
                let outcome = convert_players(&selected, &root, &mut history);
                outcome.summary.inspect(|summary| toast(summary, Severity::INFO));
                outcome.notes
            }
            _ => return this.bind_mut().check_level(),
        };
        notes.iter().for_each(|note| tell(note));
    }

    #[func(gd_self)]
    fn go_to_row(this: Gd<Self>, row: u32) {
        let Some(id) = this.bind().panel.as_ref().and_then(|panel| panel.node_of(row as usize)) else { return };
        let mut editor = EditorInterface::singleton();
        let found = Gd::<Node>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree());
        let nearest_in_dock = found
            .zip(editor.get_edited_scene_root())
            .and_then(|(node, root)| space::lineage(node).find(|node| is_editable(node, &root)));
        let (Some(node), Some(mut selection)) = (nearest_in_dock, editor.get_selection()) else {
            return tell("That node is not in the open scene.");
        };
        editor.set_main_screen_editor(if Dimension::of(&node) == Dimension::Flat { "2D" } else { "3D" });
        selection.clear();
        selection.add_node(&node);
        editor.edit_node(&node);
        focus_on_selection();
    }
}

impl HammeriteAudioTools {
    fn check_level(&mut self) {
        let mut panel = self.panel.take().unwrap_or_else(|| self.new_panel());
        panel.check();
        self.base_mut().make_bottom_panel_item_visible(&panel.list);
        self.panel = Some(panel);
    }

    fn new_panel(&mut self) -> CheckPanel {
        let mut panel = CheckPanel::new();
        panel.list.connect("item_selected", &self.base().callable("go_to_row"));
        self.base_mut().add_control_to_bottom_panel(&panel.list, "Level Check");
        panel
    }
}

fn tell(note: &str) {
    toast(note, Severity::WARNING);
}

fn toast(text: &str, severity: Severity) {
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        toaster.push_toast_ex(text).severity(severity).done();
    }
}

/// The editor has no call for it, so this does what a double click on the node's icon in the scene dock does. If a later
/// Godot builds that dock otherwise, the node is only selected.
fn focus_on_selection() {
    let first_under = |node: Gd<Node>, class: &str| node.find_children_ex("*").type_(class).owned(false).done().front();
    let editor = EditorInterface::singleton().get_base_control().map(Gd::upcast);
    let dock = editor.and_then(|editor| first_under(editor, "SceneTreeDock"));
    if let Some(mut tree) = dock.and_then(|dock| first_under(first_under(dock, "SceneTreeEditor")?, "Tree")) {
        tree.emit_signal("item_icon_double_clicked", &[]);
    }
}
