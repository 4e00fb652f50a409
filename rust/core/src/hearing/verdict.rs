//! What becomes of a sound at one listener, in figures and in words.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::perception::ListenerId;
use super::sound::SoundType;
use crate::route::Route;

/// The step that stopped a sound, or that none did. `arrival` and `left` are strengths before and after masking.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Nowhere,
    NotSubscribed { name: String },
    Own,
    IgnoredGroup,
    OutOfRange { distance: f32, reach: f32 },
    Covered { strength: f32, cover: String, cover_strength: f32 },
    NoRoute,
    RouteTooLong { distance: f32, length: f32, reach: f32 },
    Drowned { arrival: f32, masker: String, masker_strength: f32 },
    TooWeak { arrival: f32, left: f32, min_strength: f32 },
    Heard { arrival: f32, left: f32, distance: f32, reach: f32 },
}

/// One entry of the trace.
pub struct Outcome {
    pub listener: ListenerId,
    pub sound_type: Arc<SoundType>,
    pub emitter: Option<u64>,
    pub sound: Vec3,
    pub ear: Vec3,
    pub verdict: Verdict,
    pub route: Option<Arc<Route>>,
    /// The direction that the listener was given, if it heard.
    pub perceived: Option<Vec3>,
}

impl Verdict {
    /// For a sound that was in range in a straight line, and has no route within its `reach`.
    pub(super) fn not_arrived(route: Option<&Route>, reach: f32) -> Self {
        match route {
            Some(route) => Self::RouteTooLong { distance: route.distance, length: route.length, reach },
            None => Self::NoRoute,
        }
    }

    /// Whether a route was found, long or short.
    pub fn has_route(&self) -> bool {
        matches!(self, Self::RouteTooLong { .. } | Self::Drowned { .. } | Self::TooWeak { .. } | Self::Heard { .. })
    }

    /// In a few words, for a label in the level.
    pub fn brief(&self) -> String {
        match self {
            Self::Nowhere => "not listening".into(),
            Self::NotSubscribed { .. } => "not in heard_types".into(),
            Self::Own => "own sound".into(),
            Self::IgnoredGroup => "ignored group".into(),
            Self::OutOfRange { distance, reach } => format!("out of range, {distance:.1} of {reach:.1} m"),
            Self::Covered { strength, cover, cover_strength } => {
                format!("{strength:.0} covered by {cover} ({cover_strength:.0})")
            }
            Self::NoRoute => "no route".into(),
            Self::RouteTooLong { distance, reach, .. } => format!("route too long, {distance:.1} of {reach:.1} m"),
            Self::Drowned { arrival, masker, masker_strength } => {
                format!("{arrival:.0} drowned by {masker} ({masker_strength:.0})")
            }
            Self::TooWeak { left, min_strength, .. } => format!("{left:.0} is under min_strength ({min_strength:.0})"),
            Self::Heard { left, .. } => format!("heard at {left:.0}"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nowhere => write!(f, "not listening: the receiver has no finite position"),
            Self::NotSubscribed { name } => write!(f, "not subscribed: {name} is not in the receiver's heard_types"),
            Self::Own => write!(f, "own sound: the emitter is the receiver, its body, or under its body"),
            Self::IgnoredGroup => {
                write!(f, "ignored: the emitter, or an ancestor of it, is in one of the ignored_groups")
            }
            Self::OutOfRange { distance, reach } => {
                write!(f, "out of range: {distance:.1} m away in a straight line, and the reach is {reach:.1} m")
            }
            Self::Covered { strength, cover, cover_strength } => {
                write!(f, "covered: made at {strength:.0}, under half of {cover} ({cover_strength:.0}) at that place")
            }
            Self::NoRoute => {
                write!(f, "no route: neither the air nor the navigation mesh leads from the sound to the ear")
            }
            Self::RouteTooLong { distance, length, reach } => write!(
                f,
                "too far: the route is {distance:.1} m ({length:.1} m long, {:.1} m of losses), and the reach is {reach:.1} m",
                distance - length
            ),
            Self::Drowned { arrival, masker, masker_strength } => {
                write!(f, "drowned: arrives at {arrival:.0}, under half of {masker} ({masker_strength:.0})")
            }
            Self::TooWeak { arrival, left, min_strength } => {
                write!(
                    f,
                    "drowned: arrives at {arrival:.0}, and {left:.0} is left, under min_strength ({min_strength:.0})"
                )
            }
            Self::Heard { arrival, left, distance, reach } => write!(
                f,
                "heard: arrives at {arrival:.0} after {distance:.1} m of a reach of {reach:.1} m, and {left:.0} is left after masking"
            ),
        }
    }
}
