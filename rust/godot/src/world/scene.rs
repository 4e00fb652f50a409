//! Answers the core's questions about nodes and routes.

use std::rc::Rc;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use hammerite_core::hearing::{Host, MOST_SOUNDS_IN_A_TICK, MOST_WAITING_SOUNDS, Origin, Overflow};
use hammerite_core::route::{Request, Route};
use rustc_hash::FxHashMap;

use super::party::Party;
use crate::level::Level;
use crate::support::convert::to_core;
use crate::support::{arguments, complain};

#[derive(Default)]
pub struct Scene {
    /// While the manager is in a world.
    pub level: Option<Level>,
    /// Emitters whose sound sits on another node, such as a part of a vehicle.
    pub anchors: FxHashMap<InstanceId, InstanceId>,
    /// Every group that a listener has ignored. The core knows them by their place here.
    groups: Vec<StringName>,
}

impl Scene {
    pub fn group_number(&mut self, group: StringName) -> u32 {
        let known = self.groups.iter().position(|known| *known == group);
        known.unwrap_or_else(|| {
            self.groups.push(group);
            self.groups.len() - 1
        }) as u32
    }

    pub fn origin_of(&self, emitter: Option<&Gd<Node>>) -> Origin {
        let mut origin = Origin::default();
        for node in std::iter::successors(emitter.cloned(), |node| node.get_parent()) {
            origin.lineage.push(number_of(&node));
            origin.groups.extend(
                (0..).zip(&self.groups).filter(|(_, group)| node.is_in_group(*group)).map(|(number, _)| number),
            );
        }
        origin
    }
}

pub fn number_of<T: GodotClass>(node: &Gd<T>) -> u64 {
    node.instance_id_unchecked().to_i64() as u64
}

impl Host for Scene {
    type Node = Rc<Party>;
    type Data = Variant;

    fn position(&mut self, party: &Rc<Party>) -> Option<Vec3> {
        let node = &party.node;
        let anchor = self.anchors.get(&node.instance_id_unchecked());
        let anchor = anchor.and_then(|&anchor| Gd::<Node3D>::try_from_instance_id(anchor).ok());
        // SAFETY: the anchor has just been looked up, and a map holds only parties that are present.
        let position = unsafe {
            crate::support::unchecked::global_position(
                anchor.as_ref().filter(|anchor| anchor.is_inside_tree()).unwrap_or(node),
            )
        };
        if arguments::is_position(position) {
            return Some(to_core(position));
        }
        arguments::position(&format!("the position of {}", node.get_name()), position)
    }

    fn forward(&mut self, party: &Rc<Party>) -> Vec3 {
        to_core(-party.node.get_global_basis().col_c()).normalize_or(Vec3::NEG_Z)
    }

    fn origin(&mut self, party: &Rc<Party>) -> Origin {
        self.origin_of(Some(&party.node.clone().upcast()))
    }

    fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>> {
        let none = || requests.iter().flat_map(|request| &request.ears).map(|_| None).collect();
        self.level.as_mut().map_or_else(none, |level| level.routes(requests))
    }

    fn level_version(&self) -> u64 {
        self.level.as_ref().map_or(0, Level::version)
    }

    fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3 {
        self.level.as_mut().map_or(sound, |level| level.walkable_near(sound, offset))
    }

    fn overflowed(&mut self, limit: Overflow) {
        complain::warning(match limit {
            Overflow::SoundsInATick => format!(
                "over {MOST_SOUNDS_IN_A_TICK} sounds were reported in one tick, and only the strongest are heard. Report fewer."
            ),
            Overflow::WaitingSounds => format!(
                "over {MOST_WAITING_SOUNDS} sounds are waiting for one receiver, and only the strongest are kept. \
                 Report fewer, or call listen() more often."
            ),
        });
    }
}
