//! Answers the core's questions about nodes and routes.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use hammerite_core::extent::{Places, Sky};
use hammerite_core::hearing::{Host, MAX_SOUNDS_IN_A_TICK, MAX_WAITING_SOUNDS, Origin, Overflow};
use hammerite_core::route::{Conditions, Pace, Request, Route, Shortcuts};
use hammerite_core::threads::Wait;

use super::made_sounds::{MadeSound, MadeSounds};
use crate::level::{Level, PendingRoutes};
use crate::support::convert::{number_of, to_core};
use crate::support::node_handle::NodeHandle;
use crate::support::script_value::ScriptValue;
use crate::support::space::Dimension;
use crate::support::units::Units;
use crate::support::{arguments, complain, space};

pub struct GodotHost {
    pub units: Units,
    /// While the manager is in a world.
    pub level: Option<Level>,
    pub made_sounds: MadeSounds,
}

pub fn origin_of(emitter: Option<Gd<Node>>, with_groups: bool) -> Origin<StringName> {
    let mut origin = Origin::default();
    for node in emitter.into_iter().flat_map(space::lineage) {
        origin.lineage.push(number_of(&node));
        if with_groups {
            origin.groups.extend(node.get_groups().iter_shared());
        }
    }
    origin
}

impl Host for GodotHost {
    type Node = NodeHandle;
    type Name = StringName;
    type Data = ScriptValue;
    /// A `HammeriteAudioHeard`, on which a script may have set metadata.
    type Remembered = ScriptValue;
    /// With no level, only how many routes there are not.
    type Job = Result<PendingRoutes, usize>;

    fn position(&mut self, handle: &NodeHandle) -> Option<Vec3> {
        let position = handle.position()?;
        if let Some(fault) = arguments::fault_of_position(position) {
            complain::error_of(&handle.node()?, format!("its position was {fault}"));
            return None;
        }
        Some(self.units.to_metres(to_core(position)))
    }

    fn forward(&mut self, handle: &NodeHandle) -> Vec3 {
        let basis = handle.transform().unwrap_or_default().basis;
        match self.units.dimension {
            Dimension::Solid => to_core(-basis.col_c()).normalize_or(Vec3::NEG_Z),
            Dimension::Flat => self.units.to_metres(to_core(basis.col_a())).normalize_or(Vec3::X),
        }
    }

    fn origin(&mut self, handle: &NodeHandle, with_groups: bool) -> Origin<StringName> {
        origin_of(handle.node(), with_groups)
    }

    fn ask(&mut self, requests: &[Request], conditions: &mut Conditions, pace: Pace) -> Self::Job {
        let level =
            self.level.as_mut().ok_or_else(|| requests.iter().map(|request| request.ears.len()).sum::<usize>())?;
        Ok(level.ask(requests, conditions, pace))
    }

    fn collect(&mut self, job: &mut Self::Job, conditions: &mut Conditions, wait: Wait) -> Option<Vec<Option<Route>>> {
        match job {
            // A map that loses its level drops its rounds, and so their jobs.
            Ok(pending) => self.level.as_mut()?.collect(pending, conditions, wait),
            Err(count) => Some(vec![None; *count]),
        }
    }

    fn conditions(&self) -> Conditions {
        self.level.as_ref().map(|level| level.router().conditions()).unwrap_or_default()
    }

    fn are_doors_as_in(&self, conditions: &Conditions) -> bool {
        self.level.as_ref().is_none_or(|level| level.router().are_doors_as_in(conditions))
    }

    fn version_near(&mut self, center: Vec3, radius: f32) -> u64 {
        self.level.as_mut().map_or(0, |level| level.version_near(center, radius))
    }

    fn shortcuts(&self) -> &Shortcuts {
        self.level.as_ref().map_or(Shortcuts::none(), |level| level.links.shortcuts())
    }

    fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3 {
        self.level.as_mut().map_or(sound, |level| level.walkable_near(sound, offset))
    }

    fn places(&mut self, handle: &NodeHandle) -> Option<Arc<Places>> {
        handle.places(self.units)
    }

    fn sky(&mut self) -> Option<&mut dyn Sky> {
        Some(self.level.as_mut()?)
    }

    fn look_round_ends(&mut self, ends: impl Iterator<Item = Vec3>) -> bool {
        self.level.as_mut().is_some_and(|level| level.look_round_ends(ends))
    }

    fn look_closely(&mut self, center: Vec3, radius: f32) {
        self.level.iter_mut().for_each(|level| level.look_closely(center, radius));
    }

    fn note_source_sound(&mut self, handle: &NodeHandle, type_name: &StringName, loudness: f32) {
        if let Some(position) = handle.position().filter(|&position| arguments::is_position(position)) {
            let (position, emitter) = (to_core(position), handle.node().map(|node| node.instance_id()));
            self.made_sounds.note(MadeSound { type_name: type_name.clone(), position, emitter, loudness });
        }
    }

    fn overflowed(&mut self, limit: Overflow) {
        complain::warning(match limit {
            Overflow::SoundsInATick => format!(
                "over {MAX_SOUNDS_IN_A_TICK} sounds were reported in one tick, and only the strongest are heard. Report fewer."
            ),
            Overflow::WaitingSounds => format!(
                "over {MAX_WAITING_SOUNDS} sounds are waiting for one receiver, and only the strongest are kept. \
                 Report fewer, or call listen() more often."
            ),
            Overflow::Backlog => "hearing has fallen too far behind, and goes over tick_budget_ms to catch up. \
                 Raise the budget, or report fewer sounds."
                .into(),
            Overflow::WaitForFloor => "too many sounds have waited for the navigation mesh, and the oldest are lost. \
                 Start the game once the manager's level_ready has fired."
                .into(),
        });
    }
}
