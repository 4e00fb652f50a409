//! The sentence of a caption, in the game's language.

use std::f32::consts::TAU;

use godot::prelude::*;
use hammerite_core::hearing::SoundType;

const NAMED: &str = "{listener} hears {sound}!";
const UNNAMED: &str = "You hear {sound}!";
const NAMED_WITH_DIRECTION: &str = "{listener} hears {sound} {direction}!";
const UNNAMED_WITH_DIRECTION: &str = "You hear {sound} {direction}!";

/// Clockwise from north.
const COMPASS: [&str; 8] = [
    "to the north",
    "to the north-east",
    "to the east",
    "to the south-east",
    "to the south",
    "to the south-west",
    "to the west",
    "to the north-west",
];

/// The words for "You hear", and those for a listener with a name.
type Words = [&'static str; 2];

const ABOVE: Words = ["above you", "above"];
const BELOW: Words = ["below you", "below"];
const RIGHT: Words = ["to your right", "to the right"];
const LEFT: Words = ["to your left", "to the left"];
/// Both clockwise from the screen's up.
const ROUND: [Words; 8] = [
    ["ahead of you", "ahead"],
    ["ahead and to your right", "ahead and to the right"],
    RIGHT,
    ["behind you and to your right", "behind and to the right"],
    ["behind you", "behind"],
    ["behind you and to your left", "behind and to the left"],
    LEFT,
    ["ahead and to your left", "ahead and to the left"],
];
const FROM_THE_SIDE: [Words; 8] = [
    ABOVE,
    ["above you and to your right", "above and to the right"],
    RIGHT,
    ["below you and to your right", "below and to the right"],
    BELOW,
    ["below you and to your left", "below and to the left"],
    LEFT,
    ["above you and to your left", "above and to the left"],
];

/// A direction that there are words for. Angles are in radians, clockwise.
#[derive(Clone, Copy)]
pub enum Bearing {
    Compass(f32),
    /// From straight ahead.
    Round(f32),
    /// From the screen's up, in a level that is seen from the side.
    FromTheSide(f32),
    Above,
    Below,
}

impl Bearing {
    fn words(self) -> Words {
        let eighth = |angle: f32| ((angle / TAU * 8.0).round() as i32).rem_euclid(8) as usize;
        match self {
            Self::Compass(angle) => [COMPASS[eighth(angle)]; 2],
            Self::Round(angle) => ROUND[eighth(angle)],
            Self::FromTheSide(angle) => FROM_THE_SIDE[eighth(angle)],
            Self::Above => ABOVE,
            Self::Below => BELOW,
        }
    }
}

/// `node` decides whether and how each piece is translated.
pub fn sentence(node: &Gd<Node>, listener: &GString, sound_type: &SoundType, bearing: Option<Bearing>) -> GString {
    let translated = |text: &str| node.atr(text).to_string();
    let caption = if sound_type.caption.is_empty() { &sound_type.name.replace('_', " ") } else { &sound_type.caption };
    let (caption, name) = (translated(caption), translated(&listener.to_string()));
    let person = usize::from(!listener.is_empty());
    let pattern = match bearing {
        Some(bearing) => translated([UNNAMED_WITH_DIRECTION, NAMED_WITH_DIRECTION][person])
            .replace("{direction}", &translated(bearing.words()[person])),
        None => translated([UNNAMED, NAMED][person]),
    };
    // Piece by piece, so that a name with "{sound}" in it stays as it is.
    let pieces: Vec<String> = pattern.split("{sound}").map(|piece| piece.replace("{listener}", &name)).collect();
    GString::from(&pieces.join(&caption))
}
