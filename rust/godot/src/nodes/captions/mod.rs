//! `HammeriteAudioCaptions`: what a receiver hears, in words and arrows.

mod line;
mod topic;
mod wording;

use godot::classes::box_container::AlignmentMode;
use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::node::InternalMode;
use godot::classes::notify::ControlNotification;
use godot::classes::{Control, IControl, VBoxContainer};
use godot::prelude::*;

use crate::nodes::receiver::{HammeriteAudioReceiver2D, HammeriteAudioReceiver3D};
use crate::results::heard::{HammeriteAudioHeard, HammeriteAudioHeard2D};
use crate::support::arguments::{self, Nullable};
use crate::world::registry;
use line::Line;
use topic::{Topic, View};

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
    /// Whose hearing is shown in a 2D game, in place of `receiver`.
    #[export]
    #[var(get, set)]
    receiver_2d: PhantomVar<Nullable<HammeriteAudioReceiver2D>>,
    /// Who hears, as in "Billy hears…". Empty gives "You hear…".
    #[export]
    listener_name: GString,
    /// Puts the direction that the listener perceives into each line, for text games and screen readers. `WORDS_RELATIVE`
    /// says where the arrow points, as in "behind you". `WORDS_COMPASS` gives "to the north-east", with north along -Z in 3D
    /// and -Y in 2D.
    #[export(enum = (None = 0, Relative = 1, Compass = 2))]
    #[var(set)]
    direction_words: i64,
    /// How long a line stays after its sound was last heard. At 0 it stays until `clear()`.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    line_seconds: f64,
    /// How many lines show at once. One more removes the one that was heard longest ago.
    #[export(range = (1.0, 12.0, 1.0, or_greater))]
    #[var(set)]
    max_lines: i64,
    receiver_id: Option<InstanceId>,
    receiver_2d_id: Option<InstanceId>,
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
        let (receiver, receiver_2d, listener_name, lines) = Default::default();
        Self {
            receiver,
            receiver_2d,
            listener_name,
            direction_words: Self::WORDS_NONE,
            line_seconds: 3.0,
            max_lines: 4,
            receiver_id: None,
            receiver_2d_id: None,
            column,
            lines,
            base,
        }
    }

    fn on_notification(&mut self, what: ControlNotification) {
        if what == ControlNotification::INTERNAL_PROCESS {
            self.show_lines(self.base().get_process_delta_time());
        }
    }
}

#[godot_api]
impl HammeriteAudioCaptions {
    /// Only the arrow shows the direction.
    #[constant]
    const WORDS_NONE: i64 = 0;
    /// The line says where the arrow points, as in "behind you".
    #[constant]
    const WORDS_RELATIVE: i64 = 1;
    /// The line names a point of the compass, as in "to the north-east".
    #[constant]
    const WORDS_COMPASS: i64 = 2;

    /// A sound got a caption. An emitter's repeat emits it only if the direction in the line's words has changed.
    #[signal]
    fn captioned(text: GString, sound: Gd<HammeriteAudioHeard>);

    /// As `captioned`, for a sound that `receiver_2d` has heard.
    #[signal]
    fn captioned_2d(text: GString, sound: Gd<HammeriteAudioHeard2D>);

    /// The lines that show now, from the top.
    #[func]
    fn get_lines(&self) -> PackedStringArray {
        self.lines.iter().map(|line| self.text_of(&line.topic)).collect()
    }

    /// Where each line's arrow points, in radians clockwise from up. In 3D, up is the way that the camera faces.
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
        self.receiver_id = self.reconnect(self.receiver_id, receiver.0.map(Gd::upcast), "_on_heard");
    }

    #[func]
    fn get_receiver_2d(&self) -> Nullable<HammeriteAudioReceiver2D> {
        Nullable(self.receiver_2d_id.and_then(|id| Gd::try_from_instance_id(id).ok()))
    }

    #[func]
    fn set_receiver_2d(&mut self, receiver: Nullable<HammeriteAudioReceiver2D>) {
        self.receiver_2d_id = self.reconnect(self.receiver_2d_id, receiver.0.map(Gd::upcast), "_on_heard_2d");
    }

    #[func]
    fn set_line_seconds(&mut self, seconds: f64) {
        if arguments::is_amount(self.base().instance_id(), "the captions' line_seconds", seconds) {
            self.line_seconds = seconds;
        }
    }

    #[func]
    fn set_direction_words(&mut self, words: i64) {
        if arguments::is_up_to(
            self.base().instance_id(),
            "the captions' direction_words",
            words as f64,
            Self::WORDS_COMPASS as f64,
        ) {
            self.direction_words = words;
        }
    }

    #[func]
    fn set_max_lines(&mut self, count: i64) {
        if arguments::is_up_to(self.base().instance_id(), "the captions' max_lines", count as f64, 100.0) {
            self.max_lines = count;
        }
    }

    #[func(gd_self, rename = _on_heard)]
    fn on_heard(this: Gd<Self>, sound: Gd<HammeriteAudioHeard>) {
        let topic = Topic::of(&sound.bind().perceived);
        Self::caption(this, topic, "captioned", sound.to_variant());
    }

    #[func(gd_self, rename = _on_heard_2d)]
    fn on_heard_2d(this: Gd<Self>, sound: Gd<HammeriteAudioHeard2D>) {
        let topic = Topic::of(&sound.bind().perceived);
        Self::caption(this, topic, "captioned_2d", sound.to_variant());
    }
}

impl HammeriteAudioCaptions {
    /// Moves `handler` from one receiver's `heard` to another's, and returns the new one's id.
    fn reconnect(&self, old: Option<InstanceId>, new: Option<Gd<Node>>, handler: &str) -> Option<InstanceId> {
        let handler = self.base().callable(handler);
        let old = old.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        if let Some(mut old) = old.filter(|old| old.is_connected("heard", &handler)) {
            old.disconnect("heard", &handler);
        }
        let mut new = new?;
        new.connect("heard", &handler);
        Some(new.instance_id())
    }

    fn caption(mut this: Gd<Self>, topic: Topic, signal: &str, sound: Variant) {
        if !this.is_inside_tree() {
            return;
        }
        this.set_process_internal(true);
        let text_before = this.bind_mut().renew_line(&topic);
        if text_before.is_none() {
            Self::add_line(&mut this, &topic);
        }
        this.bind_mut().show_lines(0.0);
        let text = this.bind().text_of(&topic);
        if !topic.is_repeat || text_before.as_ref() != Some(&text) {
            this.emit_signal(signal, &[text.to_variant(), sound]);
        }
    }

    /// Returns what the line about the sound has said so far, if there is one.
    fn renew_line(&mut self, topic: &Topic) -> Option<GString> {
        let line = self.lines.iter_mut().find(|line| line.topic.is_same_as(topic))?;
        line.age = 0.0;
        let before = std::mem::replace(&mut line.topic, topic.clone());
        Some(self.text_of(&before))
    }

    /// Not under a borrow, because a handler of `node_added` may use the captions.
    fn add_line(this: &mut Gd<Self>, topic: &Topic) {
        let Some(mut column) = this.bind().column() else { return };
        let line = Line::new(topic.clone());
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
        let view = self.view();
        for mut line in std::mem::take(&mut self.lines).into_iter().filter(Line::is_whole) {
            line.age += seconds;
            if line.age >= lifetime {
                continue;
            }
            line.label.set_text(&self.text_of(&line.topic));
            let fade = (lifetime - line.age) / FADE_SECONDS.min(lifetime / 2.0);
            line.panel.set_modulate(Color::WHITE.with_alpha(fade.min(1.0) as f32));
            line.aim(&view);
            self.lines.push(line);
        }
        if self.lines.is_empty() {
            self.base_mut().set_process_internal(false);
        }
    }

    fn text_of(&self, topic: &Topic) -> GString {
        let bearing = match self.direction_words {
            Self::WORDS_NONE => None,
            words => topic.bearing(&self.view(), words == Self::WORDS_COMPASS),
        };
        wording::sentence(&self.base().clone().upcast(), &self.listener_name, &topic.sound_type, bearing)
    }

    fn view(&self) -> View {
        let manager = self.get_receiver_2d().0.and_then(|receiver| registry::manager_of(&receiver.upcast()));
        let manager = manager.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        let is_from_the_side = manager.is_some_and(|manager| manager.get("side_view").booleanize());
        View { right: self.screen_right(), canvas: self.canvas_transform(), is_from_the_side }
    }

    /// By the camera, or the `CanvasLayer`, with which the 2D receiver is drawn.
    fn canvas_transform(&self) -> Transform2D {
        let receiver = self.get_receiver_2d().0.filter(|receiver| receiver.is_inside_tree());
        receiver.map_or(Transform2D::IDENTITY, |receiver| receiver.get_canvas_transform())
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
