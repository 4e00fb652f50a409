//! The preview's controls, above the 3D view or the 2D one.

use godot::classes::node::AutoTranslateMode;
use godot::classes::{Button, EditorInterface, HBoxContainer, Label, OptionButton};
use godot::prelude::*;

use crate::support::space::Dimension;

/// Which floors the preview shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Storey {
    /// The one that the subject is on.
    Own,
    /// The one at this height, in metres.
    At(f32),
    All,
}

pub struct Toolbar {
    pub node: Gd<HBoxContainer>,
    switch: Gd<Button>,
    pin: Gd<Button>,
    choice: Gd<OptionButton>,
    types: Vec<String>,
    storey_choice: Gd<OptionButton>,
    /// What the items of `storey_choice` stand for.
    storeys: Vec<Storey>,
    offers_storeys: bool,
    status: Gd<Label>,
}

impl Toolbar {
    pub fn new(dimension: Dimension) -> Self {
        let mut switch =
            toggle("Earshot", "Colour the floor by how strongly the sound is heard: yellow is strong, blue is faint.");
        switch.set_pressed(true);
        let mut pin = toggle("Pin", "Keep this preview while other nodes are selected.");
        if let Some(theme) = EditorInterface::singleton().get_editor_theme() {
            pin.set_button_icon(theme.get_icon("Pin", "EditorIcons").as_ref());
            pin.set_text("");
        }
        let choice = list("Type", "The type of sound that the receiver listens for.");
        let storey_choice = list("Storey", "The storey that is shown through whatever is above it.");
        let mut status = Label::new_alloc();
        status.set_name("Status");
        let mut node = HBoxContainer::new_alloc();
        let offers_storeys = dimension == Dimension::Solid;
        node.set_name(if offers_storeys { "EarshotToolbar" } else { "FlatEarshotToolbar" });
        node.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        node.add_child(&switch);
        node.add_child(&pin);
        node.add_child(&choice);
        node.add_child(&storey_choice);
        node.add_child(&status);
        node.hide();
        Self {
            node,
            switch,
            pin,
            choice,
            types: Vec::new(),
            storey_choice,
            storeys: Vec::new(),
            offers_storeys,
            status,
        }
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

    pub fn storey(&self) -> Storey {
        let chosen = usize::try_from(self.storey_choice.get_selected()).ok();
        chosen.and_then(|at| self.storeys.get(at).copied()).unwrap_or(Storey::Own)
    }

    /// A height that was chosen for one node means nothing for the next.
    pub fn forget_storey(&mut self) {
        if matches!(self.storey(), Storey::At(_)) {
            self.storey_choice.select(0);
        }
    }

    /// The choice outlasts a change of the list, if a storey is still near its height.
    pub fn offer_storeys(&mut self, heights: &[f32]) {
        let from_the_top = heights.iter().rev().map(|&height| Storey::At(height));
        let storeys: Vec<_> = [Storey::Own].into_iter().chain(from_the_top).chain([Storey::All]).collect();
        if !self.offers_storeys || storeys == self.storeys {
            return;
        }
        let chosen = self.storey();
        self.storey_choice.clear();
        for storey in &storeys {
            self.storey_choice.add_item(&match storey {
                Storey::Own => "Its storey".into(),
                Storey::At(height) => format!("At {height:.1} m"),
                Storey::All => "All in sight".into(),
            });
        }
        let is_chosen = |storey: &Storey| match (*storey, chosen) {
            (Storey::At(height), Storey::At(before)) => (height - before).abs() < 0.9,
            _ => *storey == chosen,
        };
        self.storey_choice.select(storeys.iter().position(is_chosen).unwrap_or(0) as i32);
        self.storey_choice.show();
        self.storeys = storeys;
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

fn list(name: &str, tooltip: &str) -> Gd<OptionButton> {
    let mut list = OptionButton::new_alloc();
    list.set_name(name);
    list.set_flat(true);
    list.set_fit_to_longest_item(false);
    list.set_tooltip_text(tooltip);
    list.hide();
    list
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
