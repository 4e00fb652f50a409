//! The sentence of a caption, in the game's language.

use godot::prelude::*;
use hammerite_core::hearing::SoundType;

const NAMED: &str = "{listener} hears {sound}!";
const UNNAMED: &str = "You hear {sound}!";

/// `node` decides whether and how each piece is translated.
pub fn sentence(node: &Gd<Node>, listener: &GString, sound_type: &SoundType) -> GString {
    let translated = |text: &str| node.atr(text).to_string();
    let caption = if sound_type.caption.is_empty() { &sound_type.name.replace('_', " ") } else { &sound_type.caption };
    let (caption, name) = (translated(caption), translated(&listener.to_string()));
    let pattern = translated(if listener.is_empty() { UNNAMED } else { NAMED });
    // Piece by piece, so that a name with "{sound}" in it stays as it is.
    let pieces: Vec<String> = pattern.split("{sound}").map(|piece| piece.replace("{listener}", &name)).collect();
    GString::from(&pieces.join(&caption))
}
