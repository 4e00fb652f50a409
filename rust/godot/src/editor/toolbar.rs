//! The preview's controls, above the 3D view.

use godot::classes::node::AutoTranslateMode;
use godot::classes::{Button, EditorInterface, HBoxContainer, Label, OptionButton};
use godot::prelude::*;

pub struct Toolbar {
    pub node: Gd<HBoxContainer>,
    switch: Gd<Button>,
    pin: Gd<Button>,
    choice: Gd<OptionButton>,
    types: Vec<String>,
    status: Gd<Label>,
}

impl Toolbar {
    pub fn new() -> Self {
        let mut switch =
            toggle("Earshot", "Colour the floor by how strongly the sound is heard: yellow is strong, blue is faint.");
        switch.set_pressed(true);
        let mut pin = toggle("Pin", "Keep this preview while other nodes are selected.");
        if let Some(theme) = EditorInterface::singleton().get_editor_theme() {
            pin.set_button_icon(theme.get_icon("Pin", "EditorIcons").as_ref());
            pin.set_text("");
        }
        let mut choice = OptionButton::new_alloc();
        choice.set_name("Type");
        choice.set_flat(true);
        choice.set_fit_to_longest_item(false);
        choice.set_tooltip_text("The type of sound that the receiver listens for.");
        let mut status = Label::new_alloc();
        status.set_name("Status");
        let mut node = HBoxContainer::new_alloc();
        node.set_name("EarshotToolbar");
        node.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        node.add_child(&switch);
        node.add_child(&pin);
        node.add_child(&choice);
        node.add_child(&status);
        node.hide();
        Self { node, switch, pin, choice, types: Vec::new(), status }
    }

    pub fn is_on(&self) -> bool {
        self.switch.is_pressed()
    }

    pub fn is_pinned(&self) -> bool {
        self.pin.is_pressed()
    }

    pub fn unpin(&mut self) {
        self.pin.set_pressed(false);
    }

    /// Offers `types`, and returns the one that the user has chosen. The choice outlasts a change of the list.
    pub fn choose(&mut self, types: Vec<String>) -> Option<String> {
        if types != self.types {
            let chosen = self.chosen();
            self.choice.clear();
            for name in &types {
                self.choice.add_item(name);
            }
            if let Some(at) = types.iter().position(|name| Some(name) == chosen.as_ref()) {
                self.choice.select(at as i32);
            }
            self.types = types;
        }
        self.choice.set_visible(self.types.len() > 1);
        self.chosen()
    }

    pub fn say(&mut self, status: &str) {
        self.status.set_text(status);
        // It only grows: if the bar wrapped and unwrapped during a drag, the view would jump under the mouse.
        let width = if status.is_empty() { 0.0 } else { self.status.get_combined_minimum_size().x };
        self.status.set_custom_minimum_size(Vector2::new(width, 0.0));
    }

    fn chosen(&self) -> Option<String> {
        self.types.get(usize::try_from(self.choice.get_selected()).ok()?).cloned()
    }
}

fn toggle(name: &str, tooltip: &str) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_name(name);
    button.set_text(name);
    button.set_tooltip_text(tooltip);
    button.set_toggle_mode(true);
    button.set_theme_type_variation("FlatButton");
    button
}
