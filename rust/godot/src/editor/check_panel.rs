//! The panel that lists what "Check Level" has found. While it shows, it follows the edits.

use std::time::{Duration, Instant};

use godot::classes::node::AutoTranslateMode;
use godot::classes::{EditorInterface, ItemList};
use godot::prelude::*;

use super::review::{Failure, review};
use super::watch::Watch;

/// Before the editor's own scale.
const HEIGHT: f32 = 140.0;
/// The level is checked again once there has been no edit for this long.
const SHORTEST_CALM: Duration = Duration::from_millis(300);
/// On a huge level it waits so many times as long as the last check took, which lets the user go on working.
const CALM_PER_CHECK: u32 = 5;

#[derive(PartialEq)]
struct Row {
    text: String,
    node: Option<InstanceId>,
}

pub struct CheckPanel {
    pub list: Gd<ItemList>,
    rows: Vec<Row>,
    /// The root of the scene that was open in the last frame.
    scene: Option<InstanceId>,
    edits: Watch,
    calm: Duration,
    /// When to check again. None while the rows are up to date.
    due: Option<Instant>,
}

impl CheckPanel {
    pub fn new() -> Self {
        let mut list = ItemList::new_alloc();
        list.set_name("LevelCheck");
        list.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        list.set_allow_reselect(true);
        list.set_custom_minimum_size(Vector2::new(0.0, HEIGHT * EditorInterface::singleton().get_editor_scale()));
        Self { list, rows: Vec::new(), scene: None, edits: Watch::of_edits(), calm: SHORTEST_CALM, due: None }
    }

    pub fn node_of(&self, row: usize) -> Option<InstanceId> {
        self.rows.get(row)?.node
    }

    /// For each frame.
    pub fn follow(&mut self) {
        if self.take_change() {
            self.due = Some(Instant::now() + self.calm);
        }
        if self.due.is_some_and(|due| Instant::now() >= due) && self.list.is_visible_in_tree() {
            self.check();
        }
    }

    pub fn check(&mut self) {
        self.take_change();
        let started = Instant::now();
        let rows = open_scene().ok_or(Failure::NoManager).and_then(|root| rows_for(&root));
        self.calm = (started.elapsed() * CALM_PER_CHECK).max(SHORTEST_CALM);
        self.due = matches!(rows, Err(Failure::NotReady)).then(|| Instant::now() + self.calm);
        let remark = |text: &str| vec![Row { text: text.into(), node: None }];
        self.show(match rows {
            Ok(rows) if rows.is_empty() => remark("Nothing was found."),
            Ok(rows) => rows,
            Err(Failure::NoManager) => remark("This scene has no manager. Open a level that has one, or add one."),
            Err(Failure::NotReady) => remark("Waiting for the navigation mesh."),
        });
    }

    /// Whether the scene has been edited, or another has been opened, since the last call.
    fn take_change(&mut self) -> bool {
        let scene = open_scene().map(|root| root.instance_id());
        let is_other_scene = std::mem::replace(&mut self.scene, scene) != scene;
        self.edits.take() || is_other_scene
    }

    /// The row that the user is working on stays selected.
    fn show(&mut self, rows: Vec<Row>) {
        if rows == self.rows {
            return;
        }
        let selected = self.list.get_selected_items().get(0).and_then(|at| self.rows.get(at as usize));
        self.list.clear();
        for row in &rows {
            let at = self.list.add_item_ex(&row.text).selectable(row.node.is_some()).done();
            if selected == Some(row) {
                self.list.select(at);
            }
        }
        self.rows = rows;
    }
}

fn open_scene() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_edited_scene_root().filter(|root| root.is_inside_tree())
}

fn rows_for(root: &Gd<Node>) -> Result<Vec<Row>, Failure> {
    let rows = review(root)?.into_iter().map(|surprise| Row {
        text: format!("{}: {}", root.get_path_to(&surprise.node), surprise.text),
        node: Some(surprise.node.instance_id()),
    });
    Ok(rows.collect())
}
