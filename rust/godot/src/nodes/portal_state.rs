//! What a portal of either kind holds, and how it keeps its map informed.

use std::cell::RefCell;

use glam::Vec2;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use hammerite_core::route::{Door, Frame};

use super::door::{DoorNode, SavedPoses};
use crate::level::{PortalReading, Portals, ReadPortal};
use crate::support::arguments::{self, List};
use crate::support::complain;
use crate::support::convert::to_core;
use crate::support::node_handle::Spatial;
use crate::world::map::Map;
use crate::world::map_handle::Ticket;
use crate::world::registry::{self, Presence};

/// The bottom of Godot's volume sliders.
const SILENCE_DB: f64 = -80.0;

pub struct PortalState {
    /// In the node's own units. A 2D portal has a height too, in metres, since its level is lifted into 3D.
    pub size: Vector2,
    max_size: f32,
    /// The value that was set. With a door, it does not count.
    pub openness: f64,
    pub closed_loss: f64,
    pub closed_muffling: f64,
    pub closed_volume_db: f64,
    pub open_angle_degrees: f64,
    node: Spatial,
    read: ReadPortal,
    /// What the scene had, until the door has taken it over.
    saved_poses: Option<SavedPoses>,
    /// Reading it brings what it knows of its shapes up to date.
    door: Option<RefCell<DoorNode>>,
    /// While it is in a world.
    presence: Option<Presence>,
    /// While that world has a map.
    on_map: Option<Ticket<u64>>,
}

impl PortalState {
    /// `read` is the map's way to call [`Self::reading`].
    pub fn new(node: Spatial, size: Vector2, max_size: f32, read: ReadPortal) -> Self {
        let (saved_poses, door, presence, on_map) = Default::default();
        let (openness, closed_loss, open_angle_degrees) = (1.0, 10.0, 90.0);
        Self {
            size,
            max_size,
            openness,
            closed_loss,
            closed_muffling: 0.6,
            closed_volume_db: -15.0,
            open_angle_degrees,
            node,
            read,
            saved_poses,
            door,
            presence,
            on_map,
        }
    }

    /// # Safety
    /// This state is a field of its own node.
    pub unsafe fn enter_world(&mut self, on_new_manager: fn(InstanceId)) {
        // SAFETY: as the caller has promised.
        self.presence = unsafe { Presence::new(self.node.clone(), on_new_manager) };
        self.mark_door_shut_if_unknown();
        self.find_map();
    }

    pub fn exit_world(&mut self) {
        self.on_map = None;
        self.presence = None;
    }

    pub fn find_map(&mut self) {
        self.on_map = None;
        if let Some(presence) = &self.presence
            && let Some(map) = registry::map_of(&self.node.node())
        {
            let remove = |map: &mut Map, number| with_portals(map, |portals| portals.remove(number));
            self.on_map = Ticket::new(map, |_| presence.number(), remove);
            self.tell_map();
        }
    }

    /// Refused from a thread while the portal is in the tree.
    pub fn change(&mut self, change: impl FnOnce(&mut Self)) {
        if self.presence.is_none() || arguments::is_on_main_thread("a portal in the tree") {
            change(self);
            self.tell_map();
        }
    }

    pub fn set_size(&mut self, what: &'static str, size: Vector2) {
        let is_valid = |side: f32| arguments::is_up_to(&self.node, what, side.into(), self.max_size.into());
        if is_valid(size.x) && is_valid(size.y) {
            self.change(|this| this.size = size);
        }
    }

    pub fn set_openness(&mut self, openness: f64) {
        // A tween that overshoots is no mistake.
        let openness = openness.clamp(0.0, 1.0);
        if arguments::is_up_to(&self.node, "a portal's openness", openness, 1.0) {
            self.change(|this| this.openness = openness);
        }
    }

    pub fn set_closed_loss(&mut self, closed_loss: f64) {
        // INF is a natural way to say that nothing gets through.
        if arguments::is_up_to(&self.node, "a portal's closed_loss", closed_loss, f64::INFINITY) {
            self.change(|this| this.closed_loss = closed_loss);
        }
    }

    pub fn set_closed_muffling(&mut self, share: f64) {
        if arguments::is_up_to(&self.node, "a portal's closed_muffling", share, 1.0) {
            self.change(|this| this.closed_muffling = share);
        }
    }

    pub fn set_closed_volume_db(&mut self, decibels: f64) {
        if decibels <= 0.0 {
            self.change(|this| this.closed_volume_db = decibels);
        } else {
            complain::error_of(&self.node, "a portal's closed_volume_db is refused. Give a number of 0 or less.");
        }
    }

    pub fn set_open_angle_degrees(&mut self, degrees: f64) {
        if (1.0..=180.0).contains(&degrees) {
            self.change(|this| this.open_angle_degrees = degrees);
        } else {
            complain::error_of(
                &self.node,
                "a portal's open_angle_degrees was out of range, and is refused. Give a number from 1 to 180.",
            );
        }
    }

    pub fn door(&self) -> Option<Gd<Node>> {
        self.door.as_ref()?.borrow().get()
    }

    pub fn set_door(&mut self, door: Option<InstanceId>) {
        self.change(|this| {
            // A scene that is loading sets its poses first, and the door afterwards.
            if this.door.is_some() {
                this.saved_poses = None;
            }
            this.door = door.map(DoorNode::new).map(RefCell::new);
        });
        if self.presence.is_some() {
            self.mark_door_shut();
        }
    }

    pub fn mark_door_shut(&mut self) {
        self.change(|this| {
            if let Some(door) = &mut this.door {
                door.get_mut().mark_shut(&this.node.node(), None);
            }
        });
    }

    pub fn shut_poses(&self) -> List<Variant> {
        let poses = self.door.as_ref().and_then(|door| door.borrow().poses_to_save());
        List(poses.as_ref().or(self.saved_poses.as_ref()).into_iter().flat_map(SavedPoses::to_list).collect())
    }

    pub fn set_shut_poses(&mut self, poses: List<Variant>) {
        let saved = SavedPoses::from_list(&poses.0.iter_shared().collect::<Vec<_>>());
        if saved.is_none() && !poses.0.is_empty() {
            return complain::error_of(
                &self.node,
                "a portal's shut_poses were not as a scene stores them, and are refused. Call mark_door_shut() instead.",
            );
        }
        self.change(|this| {
            this.saved_poses = saved;
            this.door = this.door.as_ref().map(|door| DoorNode::new(door.borrow().node).into());
        });
    }

    /// By its door, where it has one and that can be read.
    pub fn present_openness(&self) -> f64 {
        let door = self.door.as_ref().filter(|_| godot::init::is_main_thread() && self.node.transform().is_some());
        let Some(door) = door else { return self.openness };
        let open_angle = self.open_angle_degrees.to_radians() as f32;
        door.borrow_mut().openness(&self.node.node(), |pose| self.frame_at(pose), open_angle).into()
    }

    /// With a door, the inspector only shows `openness`.
    pub fn validate(&self, property: &mut PropertyInfo) {
        if property.property_name == "openness" && self.door.is_some() {
            property.usage |= PropertyUsageFlags::READ_ONLY;
        }
    }

    /// In the units of the node's world. None for a portal that has no area or no place.
    pub fn frame(&self) -> Option<Frame> {
        self.frame_at(self.node.transform()?)
    }

    fn frame_at(&self, Transform3D { basis, origin }: Transform3D) -> Option<Frame> {
        let sides = [basis.col_a() * self.size.x, basis.col_b() * self.size.y].map(to_core);
        let across = sides[0].normalize_or_zero();
        let up = sides[1] - across * sides[1].dot(across);
        let half_size = Vec2::new(sides[0].length(), up.length()) / 2.0;
        let is_valid = arguments::is_position(origin)
            && half_size.cmpgt(Vec2::splat(1e-4)).all()
            && half_size.max_element() <= self.max_size;
        is_valid.then(|| Frame { center: to_core(origin), axes: [across, up.normalize()], half_size })
    }

    pub fn reading(&mut self) -> PortalReading {
        self.mark_door_shut_if_unknown();
        let door = Door {
            shutness: 1.0 - self.present_openness() as f32,
            closed_loss: self.closed_loss as f32,
            closed_muffling: self.closed_muffling as f32,
            closed_volume_db: self.closed_volume_db.max(SILENCE_DB) as f32,
            colliders: self.door.as_ref().map(|door| door.borrow().colliders()).unwrap_or_default(),
        };
        let frame = self.frame();
        if frame.is_none() {
            complain::error_of(
                &self.node,
                "this portal is left out. Give it a finite position, and a size and scale above 0.",
            );
        }
        let moving_nodes = self.door.as_ref().map(|door| door.borrow().moving_nodes()).unwrap_or_default();
        PortalReading { state: frame.map(|frame| (frame, door)), moving_nodes }
    }

    /// Has the map read the portal again.
    fn tell_map(&self) {
        if let (Some(ticket), Some(presence)) = (&self.on_map, &self.presence) {
            ticket.with(|map, number| with_portals(map, |portals| portals.put(number, presence.handle(), self.read)));
        }
    }

    fn mark_door_shut_if_unknown(&mut self) {
        if let Some(door) = self.door.as_mut().map(RefCell::get_mut).filter(|door| !door.is_marked()) {
            door.mark_shut(&self.node.node(), self.saved_poses.as_ref());
        }
    }
}

fn with_portals(map: &mut Map, work: impl FnOnce(&mut Portals)) {
    if let Some(level) = &mut map.host.level {
        work(&mut level.portals);
    }
}
