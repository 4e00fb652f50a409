//! `HammeriteAudioCaptions`: what a receiver hears, in words and arrows.

mod line;
mod wording;

use godot::classes::box_container::AlignmentMode;
use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::node::InternalMode;
use godot::classes::notify::ControlNotification;
use godot::classes::{Control, IControl, VBoxContainer};
use godot::prelude::*;

use crate::nodes::receiver::HammeriteAudioReceiver3D;
use crate::results::heard::HammeriteAudioHeard;
use crate::support::arguments::{self, Nullable};
use crate::support::script_value::release_later;
use line::Line;

const FADE_SECONDS: f64 = 0.4;

/// Tells the player what their receiver hears: "Billy hears a chainsaw revving!", with an arrow.
///
/// The arrow turns with the camera, and is as wrong as the sound is faint. Lines stand at the bottom centre of this
/// control. Style them with the theme type variations `HammeriteAudioCaption` (a `Label`) and
/// `HammeriteAudioCaptionPanel` (a `PanelContainer`).
#[derive(GodotClass)]
#[class(tool, base = Control)]
pub struct HammeriteAudioCaptions {
    /// Whose hearing is shown. Its `heard_types` decide what gets a caption.
    #[export]
    #[var(get, set)]
    receiver: PhantomVar<Nullable<HammeriteAudioReceiver3D>>,
    /// Who hears, as in "Billy hears…". Empty gives "You hear…".
    #[export]
    listener_name: GString,
    /// How long a line stays after its sound was last heard. At 0 it stays until `clear()`.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    line_seconds: f64,
    /// How many lines show at once. One more removes the one that was heard longest ago.
    #[export(range = (1.0, 12.0, 1.0, or_greater))]
    #[var(set)]
    max_lines: i64,
    receiver_id: Option<InstanceId>,
    column: Gd<VBoxContainer>,
    lines: Vec<Line>,
    base: Base<Control>,
}

#[godot_api]
impl IControl for HammeriteAudioCaptions {
    fn init(base: Base<Control>) -> Self {
        let (mut this, mut column) = (base.to_init_gd(), VBoxContainer::new_alloc());
        this.set_mouse_filter(MouseFilter::IGNORE);
        column.set_mouse_filter(MouseFilter::IGNORE);
        column.set_anchors_preset(LayoutPreset::FULL_RECT);
        column.set_alignment(AlignmentMode::END);
        this.add_child_ex(&column).internal(InternalMode::BACK).done();
        let (receiver, listener_name, lines) = Default::default();
        Self { receiver, listener_name, line_seconds: 3.0, max_lines: 4, receiver_id: None, column, lines, base }
    }

    fn on_notification(&mut self, what: ControlNotification) {
        if what == ControlNotification::INTERNAL_PROCESS {
            self.show_lines(self.base().get_process_delta_time());
        }
    }
}

#[godot_api]
impl HammeriteAudioCaptions {
    /// A sound got a caption. An emitter's repeat, which only keeps its line up, does not emit it.
    #[signal]
    fn captioned(text: GString, sound: Gd<HammeriteAudioHeard>);

    /// The lines that show now, from the top.
    #[func]
    fn get_lines(&self) -> PackedStringArray {
        self.lines.iter().map(|line| self.text_of(&line.sound)).collect()
    }

    /// Where each line's arrow points, in radians clockwise from up, which is the way that the camera faces.
    #[func]
    fn get_arrow_angles(&self) -> PackedFloat32Array {
        self.lines.iter().filter(|line| line.is_whole()).map(|line| line.arrow.get_rotation()).collect()
    }

    /// Removes all lines, such as before the next turn.
    #[func(gd_self)]
    fn clear(mut this: Gd<Self>) {
        let lines = std::mem::take(&mut this.bind_mut().lines);
        for line in lines {
            if line.is_whole() {
                line.panel.clone().free();
            }
        }
    }

    #[func]
    fn get_receiver(&self) -> Nullable<HammeriteAudioReceiver3D> {
        Nullable(self.receiver_id.and_then(|id| Gd::try_from_instance_id(id).ok()))
    }

    #[func]
    fn set_receiver(&mut self, receiver: Nullable<HammeriteAudioReceiver3D>) {
        let handler = self.base().callable("_on_heard");
        if let Some(mut old) = self.get_receiver().0.filter(|old| old.is_connected("heard", &handler)) {
            old.disconnect("heard", &handler);
        }
        self.receiver_id = receiver.0.as_ref().map(Gd::instance_id);
        if let Some(mut new) = receiver.0 {
            new.connect("heard", &handler);
        }
    }

    #[func]
    fn set_line_seconds(&mut self, seconds: f64) {
        if arguments::is_amount("the captions' line_seconds", seconds) {
            self.line_seconds = seconds;
        }
    }

    #[func]
    fn set_max_lines(&mut self, count: i64) {
        if arguments::is_up_to("the captions' max_lines", count as f64, 100.0) {
            self.max_lines = count;
        }
    }

    #[func(gd_self, rename = _on_heard)]
    fn on_heard(mut this: Gd<Self>, sound: Gd<HammeriteAudioHeard>) {
        if !this.is_inside_tree() {
            return;
        }
        this.set_process_internal(true);
        let has_line = this.bind_mut().renew_line(&sound);
        if !has_line {
            Self::add_line(&mut this, &sound);
        }
        this.bind_mut().show_lines(0.0);
        if !has_line || !sound.bind().perceived.perception.sound.is_repeat {
            let text = this.bind().text_of(&sound);
            this.emit_signal("captioned", &[text.to_variant(), sound.to_variant()]);
        }
    }
}

impl HammeriteAudioCaptions {
    /// Returns whether there is a line about the sound already.
    fn renew_line(&mut self, sound: &Gd<HammeriteAudioHeard>) -> bool {
        let Some(line) = self.lines.iter_mut().find(|line| line.is_about(sound)) else { return false };
        release_later(&line.sound);
        line.sound = sound.clone();
        line.age = 0.0;
        true
    }

    /// Not under a borrow, because a handler of `node_added` may use the captions.
    fn add_line(this: &mut Gd<Self>, sound: &Gd<HammeriteAudioHeard>) {
        let Some(mut column) = this.bind().column() else { return };
        let line = Line::new(sound.clone());
        column.add_child(&line.panel);
        this.bind_mut().lines.push(line);
    }

    /// None once a game has freed it, as it may any node.
    fn column(&self) -> Option<Gd<VBoxContainer>> {
        self.column.is_instance_valid().then(|| self.column.clone())
    }

    fn remove_surplus_lines(&mut self) {
        // Of lines that are as old, the last goes: a turn delivers its strongest sound first.
        while self.lines.len() as i64 > self.max_lines
            && let Some((stalest, _)) = self.lines.iter().enumerate().max_by(|(_, a), (_, b)| a.age.total_cmp(&b.age))
        {
            self.lines.remove(stalest);
        }
    }

    fn show_lines(&mut self, seconds: f64) {
        self.remove_surplus_lines();
        let lifetime = if self.line_seconds > 0.0 { self.line_seconds } else { f64::INFINITY };
        let right = self.screen_right();
        for mut line in std::mem::take(&mut self.lines).into_iter().filter(Line::is_whole) {
            line.age += seconds;
            if line.age >= lifetime {
                continue;
            }
            line.label.set_text(&self.text_of(&line.sound));
            let fade = (lifetime - line.age) / FADE_SECONDS.min(lifetime / 2.0);
            line.panel.set_modulate(Color::WHITE.with_alpha(fade.min(1.0) as f32));
            line.aim(right);
            self.lines.push(line);
        }
        if self.lines.is_empty() {
            self.base_mut().set_process_internal(false);
        }
    }

    fn text_of(&self, sound: &Gd<HammeriteAudioHeard>) -> GString {
        wording::sentence(
            &self.base().clone().upcast(),
            &self.listener_name,
            &sound.bind().perceived.perception.sound.sound_type,
        )
    }

    /// By the camera behind these captions, else the one in the receiver's viewport, else the receiver itself.
    fn screen_right(&self) -> Vector3 {
        let receiver = self.get_receiver().0.filter(|receiver| receiver.is_inside_tree());
        let viewports = [self.base().get_viewport(), receiver.as_ref().and_then(|receiver| receiver.get_viewport())];
        let camera = viewports.into_iter().flatten().find_map(|viewport| viewport.get_camera_3d());
        let eye: Option<Gd<Node3D>> = camera.map(Gd::upcast).or(receiver.map(Gd::upcast));
        eye.map_or(Vector3::RIGHT, |eye| eye.get_global_basis().col_a())
    }
}
