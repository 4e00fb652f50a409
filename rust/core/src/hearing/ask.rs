//! Questions about sounds that are not made. They change nothing that a game can see.

use std::fmt;

use glam::Vec3;

use super::masking::{Din, Masker, mask};
use super::{Ears, Hearing, Host, ListenerId, Report, SoundType};
use crate::route::{Ear, Request, Route};

/// What becomes of a sound at one listener.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Nowhere,
    NotSubscribed { name: String },
    Own,
    IgnoredGroup,
    OutOfRange { distance: f32, reach: f32 },
    NoRoute,
    RouteTooLong { distance: f32, length: f32, reach: f32 },
    Drowned { arrival: f32, masker: String, masker_strength: f32 },
    TooWeak { arrival: f32, left: f32, min_strength: f32 },
    Heard { arrival: f32, left: f32, distance: f32, reach: f32 },
}

impl<H: Host> Hearing<H> {
    /// In the order in which they were added.
    pub fn who_would_hear(&mut self, host: &mut H, report: &Report<()>) -> Vec<H::Node> {
        self.moment += 1;
        let mut ids: Vec<_> = self.types[report.type_id.0 as usize].subscribers.iter().copied().collect();
        ids.sort_by_key(|id| self.listeners[id.0 as usize].as_ref().map(|listener| listener.serial));
        let in_range = ids.into_iter().filter_map(|id| Some((id, self.ear_for(host, report, id).ok()?)));
        let (ids, ears): (Vec<_>, Vec<_>) = in_range.unzip();
        let routes = host.routes(&[Request { sound: report.position, ears: ears.clone() }]);
        let mut hearers = Vec::new();
        for ((id, ear), route) in ids.into_iter().zip(ears).zip(routes) {
            if matches!(self.judge(host, report, id, ear.limit, route), Verdict::Heard { .. }) {
                hearers.extend(self.listeners[id.0 as usize].as_ref().map(|listener| listener.node.clone()));
            }
        }
        hearers
    }

    pub fn explain(&mut self, host: &mut H, report: &Report<()>, id: ListenerId) -> Verdict {
        self.moment += 1;
        match self.ear_for(host, report, id) {
            Ok(ear) => {
                let route = route_to(host, report.position, Ear { limit: f32::INFINITY, ..ear });
                self.judge(host, report, id, ear.limit, route)
            }
            Err(verdict) => verdict,
        }
    }

    /// The strength with which such ears would hear a sound at the end of a route, against the ambient noise alone.
    pub fn strength_after(&self, distance: f32, sound_type: &SoundType, loudness: f32, ears: &Ears) -> Option<f32> {
        let arrival = sound_type.arrival_strength(loudness, sound_type.reach(loudness, ears.sensitivity), distance)?;
        mask(arrival, self.ambient_noise).filter(|&left| left >= ears.min_strength)
    }

    pub fn ears(&self, id: ListenerId) -> Option<&Ears> {
        self.listeners[id.0 as usize].as_ref().map(|listener| &listener.ears)
    }

    /// The strongest of what masks for the listener now.
    pub fn noise_level(&mut self, host: &mut H, id: ListenerId) -> f32 {
        self.moment += 1;
        self.din_now(host, id).against(None).strength
    }

    /// The steps that need no route.
    pub(super) fn ear_for(&mut self, host: &mut H, report: &Report<()>, id: ListenerId) -> Result<Ear, Verdict> {
        let sound_type = &self.types[report.type_id.0 as usize].sound_type;
        let listener = self.listeners[id.0 as usize].as_mut().ok_or(Verdict::Nowhere)?;
        let position = listener.position.get(self.moment, || host.position(&listener.node)).ok_or(Verdict::Nowhere)?;
        let distance = position.distance(report.position);
        let reach = sound_type.reach(report.loudness, listener.ears.sensitivity);
        if !listener.types.contains(&report.type_id) {
            Err(Verdict::NotSubscribed { name: sound_type.name.clone() })
        } else if listener.ears.owns(&report.origin) {
            Err(Verdict::Own)
        } else if listener.ears.ignores(&report.origin) {
            Err(Verdict::IgnoredGroup)
        } else if distance >= reach {
            Err(Verdict::OutOfRange { distance, reach })
        } else {
            Ok(Ear { position, limit: reach })
        }
    }

    fn judge(
        &mut self,
        host: &mut H,
        report: &Report<()>,
        id: ListenerId,
        reach: f32,
        route: Option<Route>,
    ) -> Verdict {
        let Some(Route { distance, length, .. }) = route else { return Verdict::NoRoute };
        let Some(arrival) = self.sound_type(report.type_id).arrival_strength(report.loudness, reach, distance) else {
            return Verdict::RouteTooLong { distance, length, reach };
        };
        let masker = self.din_now(host, id).against(None).clone();
        let min_strength = self.listeners[id.0 as usize].as_ref().map_or(0.0, |listener| listener.ears.min_strength);
        verdict_on_arrival(arrival, &masker, min_strength, distance, reach)
    }

    /// As on a turn, and so with the sounds of this tick too, which are still to be measured.
    fn din_now(&mut self, host: &mut H, id: ListenerId) -> Din {
        let Some(listener) = self.listeners[id.0 as usize].as_mut() else { return Din::default() };
        let mut din = listener.din(self.ambient_noise, self.now);
        let position = listener.position.get(self.moment, || host.position(&listener.node));
        if let Some(position) = position.filter(|_| !listener.ears.is_manual && self.speed_of_sound == 0.0) {
            for sound in &self.reports {
                let Report { type_id, loudness, origin, position: from, .. } = &sound.report;
                let limit = sound.sound_type.reach(*loudness, listener.ears.sensitivity);
                if listener.minds(*type_id, &sound.sound_type)
                    && !listener.ears.ignores(origin)
                    && from.distance(position) < limit
                    && let Some(route) = route_to(host, *from, Ear { position, limit })
                    && let Some(strength) = sound.sound_type.arrival_strength(*loudness, limit, route.distance)
                {
                    din.add(strength, &sound.sound_type, sound.source);
                }
            }
        }
        self.add_sources(host, id, &mut din);
        din
    }
}

pub(super) fn verdict_on_arrival(
    arrival: f32,
    masker: &Masker,
    min_strength: f32,
    distance: f32,
    reach: f32,
) -> Verdict {
    match mask(arrival, masker.strength) {
        Some(left) if left < min_strength => Verdict::TooWeak { arrival, left, min_strength },
        Some(left) => Verdict::Heard { arrival, left, distance, reach },
        None => {
            let name = masker.sound_type.as_ref().map_or("the ambient noise", |masker| &masker.name);
            Verdict::Drowned { arrival, masker: name.into(), masker_strength: masker.strength }
        }
    }
}

pub(super) fn route_to(host: &mut impl Host, sound: Vec3, ear: Ear) -> Option<Route> {
    host.routes(&[Request { sound, ears: vec![ear] }]).pop()?
}

impl Verdict {
    /// In a few words, for a label in the level.
    pub fn brief(&self) -> String {
        match self {
            Self::Nowhere => "not listening".into(),
            Self::NotSubscribed { .. } => "not in heard_types".into(),
            Self::Own => "own sound".into(),
            Self::IgnoredGroup => "ignored group".into(),
            Self::OutOfRange { distance, reach } => format!("out of range, {distance:.1} of {reach:.1} m"),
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
            Self::NoRoute => {
                write!(f, "no route: neither open air nor the navigation mesh leads from the sound to the ear")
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
