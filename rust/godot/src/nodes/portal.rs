//! `HammeriteAudioPortal3D`.

use glam::Vec2;
use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use hammerite_core::route::{Door, Frame};

use super::door::{DoorNode, SavedPoses};
use crate::level::{PortalReading, Portals};
use crate::support::arguments::{self, List, Nullable};
use crate::support::convert::to_core;
use crate::support::node_handle::NodeLease;
use crate::support::{complain, findings};
use crate::world::map::Map;
use crate::world::map_handle::Ticket;
use crate::world::registry::{self, Membership};

/// The widest and highest that a portal can be, in metres.
pub const LARGEST_SIZE: f32 = 1000.0;

/// A door, window, hatch or vent: a rectangle that sound pays to cross.
///
/// The rectangle is centred on the node, in its XY plane. Put it in the opening, at about its size: it fits itself to
/// jambs that are up to 0.75 m off. It charges every route through that opening, in the air and over the navigation
/// mesh. A collider within 0.3 m of it is its door, and no wall.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct HammeriteAudioPortal3D {
    /// The width and the height of the opening, in metres.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = Vector2::new(1.2, 2.2))]
    size: Vector2,
    /// From 0 for shut to 1 for open. It applies in the same tick, with no rebake. With a `door`, it follows that.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    #[init(val = 1.0)]
    openness: f64,
    /// How many metres the shut portal adds to a route.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 10.0)]
    closed_loss: f64,
    /// A node that swings or slides. It counts as shut where it stands when it is assigned, which is saved with the
    /// scene, and as open at `open_angle_degrees`, or when it has slid by the portal's size.
    #[export]
    #[var(get, set)]
    door: PhantomVar<Nullable<Node3D>>,
    /// The swing at which the `door` counts as fully open.
    #[export(range = (1.0, 180.0, 0.1, suffix = "°"))]
    #[var(set)]
    #[init(val = 90.0)]
    open_angle_degrees: f64,
    /// Where the `door` is shut, as the scene stores it: its transform and the portal's, under their common ancestor.
    /// Empty until that is known. Call `mark_door_shut` to change it.
    #[var(get, set, usage_flags = [STORAGE])]
    shut_poses: PhantomVar<List<Variant>>,
    /// What the scene had, until the door has taken it over.
    saved_poses: Option<SavedPoses>,
    door_node: Option<DoorNode>,
    /// While it is in a world.
    in_world: Option<(Membership, NodeLease)>,
    /// While that world has a map.
    on_map: Option<Ticket<u64>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HammeriteAudioPortal3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        findings::warnings_of(self.base().instance_id())
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD | Node3DNotification::EXTENSION_RELOADED => {
                // SAFETY: the lease goes into a field of its own node.
                let lease = unsafe { NodeLease::new(self.to_gd().upcast::<Node3D>()) };
                let membership = Membership::new(&self.to_gd().upcast(), Self::on_new_manager);
                self.in_world = membership.map(|membership| (membership, lease));
                self.mark_door_shut_if_unknown();
                self.find_map();
                if what == Node3DNotification::EXTENSION_RELOADED {
                    // The gizmo went with the old library, and Godot asks for one only once.
                    self.base_mut().clear_gizmos();
                    self.base_mut().update_gizmos();
                }
            }
            Node3DNotification::EXIT_WORLD => {
                self.on_map = None;
                self.in_world = None;
            }
            _ => {}
        }
    }
}

#[godot_api]
impl HammeriteAudioPortal3D {
    /// Takes the `door`'s present pose as shut.
    #[func]
    fn mark_door_shut(&mut self) {
        let node = self.to_gd().upcast();
        self.change(|this| {
            if let Some(door) = &mut this.door_node {
                door.mark_shut(&node);
            }
        });
    }

    #[func]
    fn set_size(&mut self, size: Vector2) {
        let is_valid = |side: f32| arguments::is_up_to("a portal's size", side.into(), LARGEST_SIZE.into());
        if is_valid(size.x) && is_valid(size.y) {
            self.change(|this| this.size = size);
        }
    }

    #[func]
    fn get_openness(&self) -> f64 {
        // The editor shows a door in its shut pose, so there the slider stands in for it.
        let follows_door =
            godot::init::is_main_thread() && self.base().is_inside_tree() && !Engine::singleton().is_editor_hint();
        let Some(door) = self.door_node.as_ref().filter(|_| follows_door) else { return self.openness };
        let basis = self.base().get_global_basis();
        let size = self.size * Vector2::new(basis.col_a().length(), basis.col_b().length());
        door.openness(size, basis.col_b().normalized_or_zero(), self.open_angle_degrees.to_radians() as f32).into()
    }

    #[func]
    fn set_openness(&mut self, openness: f64) {
        // A tween that overshoots is no mistake.
        let openness = openness.clamp(0.0, 1.0);
        if arguments::is_up_to("a portal's openness", openness, 1.0) {
            self.change(|this| this.openness = openness);
        }
    }

    #[func]
    fn set_closed_loss(&mut self, closed_loss: f64) {
        // INF is a natural way to say that nothing gets through.
        if arguments::is_up_to("a portal's closed_loss", closed_loss, f64::INFINITY) {
            self.change(|this| this.closed_loss = closed_loss);
        }
    }

    #[func]
    fn set_open_angle_degrees(&mut self, degrees: f64) {
        if (1.0..=180.0).contains(&degrees) {
            self.change(|this| this.open_angle_degrees = degrees);
        } else {
            complain::error(
                "a portal's open_angle_degrees was out of range, and is refused. Give a number from 1 to 180.",
            );
        }
    }

    #[func]
    fn get_shut_poses(&self) -> List<Variant> {
        let poses = self.door_node.as_ref().and_then(DoorNode::poses_to_save).or(self.saved_poses);
        List(poses.iter().flatten().map(Transform3D::to_variant).collect())
    }

    #[func]
    fn set_shut_poses(&mut self, poses: List<Variant>) {
        let transforms =
            poses.0.iter_shared().map(|pose| pose.try_to::<Transform3D>().ok().filter(Transform3D::is_finite));
        let saved = transforms.collect::<Option<Vec<_>>>().and_then(|poses| SavedPoses::try_from(poses).ok());
        if saved.is_none() && !poses.0.is_empty() {
            return complain::error(
                "a portal's shut_poses were not two transforms, and are refused. Call mark_door_shut() instead.",
            );
        }
        self.change(|this| {
            this.saved_poses = saved;
            this.door_node = this.door_node.as_ref().map(|door| DoorNode::new(door.node));
        });
    }

    #[func]
    fn get_door(&self) -> Nullable<Node3D> {
        Nullable(self.door_node.as_ref().and_then(DoorNode::get))
    }

    #[func]
    fn set_door(&mut self, door: Nullable<Node3D>) {
        self.change(|this| {
            // A scene that is loading sets its poses first, and the door afterwards.
            if this.door_node.is_some() {
                this.saved_poses = None;
            }
            this.door_node = door.0.map(|door| DoorNode::new(door.instance_id()));
        });
        if self.in_world.is_some() {
            self.mark_door_shut();
        }
    }
}

impl HammeriteAudioPortal3D {
    fn on_new_manager(portal: InstanceId) {
        if let Ok(mut portal) = Gd::<Self>::try_from_instance_id(portal) {
            portal.bind_mut().find_map();
        }
    }

    fn find_map(&mut self) {
        self.on_map = None;
        if let Some((membership, _)) = &self.in_world
            && let Some(map) = registry::map_of(&self.to_gd().upcast())
        {
            let remove = |map: &mut Map, number| with_portals(map, |portals| portals.remove(number));
            self.on_map = Ticket::new(map, |_| membership.number, remove);
            self.tell_map();
        }
    }

    /// Has the map read the portal again.
    fn tell_map(&self) {
        if let (Some(ticket), Some((_, lease))) = (&self.on_map, &self.in_world) {
            ticket.with(|map, number| with_portals(map, |portals| portals.put(number, lease.handle(), Self::read)));
        }
    }

    /// Refused from a thread while the portal is in the tree.
    fn change(&mut self, change: impl FnOnce(&mut Self)) {
        if self.in_world.is_some() && !arguments::is_on_main_thread("a portal in the tree") {
            return;
        }
        change(self);
        self.tell_map();
        if self.in_world.is_some() && Engine::singleton().is_editor_hint() {
            self.base_mut().update_gizmos();
        }
    }

    fn mark_door_shut_if_unknown(&mut self) {
        let node = self.to_gd().upcast();
        if let Some(door) = &mut self.door_node {
            door.mark_shut_if_unknown(&node, self.saved_poses);
        }
    }

    /// None for a portal that has no area or no place.
    pub fn frame(&self) -> Option<Frame> {
        let Transform3D { basis, origin } = self.base().get_global_transform();
        let sides = [basis.col_a() * self.size.x, basis.col_b() * self.size.y].map(to_core);
        let across = sides[0].normalize_or_zero();
        let up = sides[1] - across * sides[1].dot(across);
        let half_size = Vec2::new(sides[0].length(), up.length()) / 2.0;
        let is_valid = arguments::is_position(origin)
            && half_size.cmpgt(Vec2::splat(1e-4)).all()
            && half_size.max_element() <= LARGEST_SIZE;
        is_valid.then(|| Frame { center: to_core(origin), axes: [across, up.normalize()], half_size })
    }

    /// The map's callback.
    fn read(node: Gd<Node>) -> PortalReading {
        let Ok(mut portal) = node.try_cast::<Self>() else { return PortalReading::default() };
        let state = portal.bind_mut().state();
        let door = portal.bind().get_door().0.map(Into::into);
        if state.is_none() {
            let name = portal.get_name();
            complain::error(format!(
                "the portal {name} is left out. Give it a finite position, and a size and scale above 0."
            ));
        }
        PortalReading { state, door }
    }

    fn state(&mut self) -> Option<(Frame, Door)> {
        let frame = self.frame()?;
        self.mark_door_shut_if_unknown();
        let door = Door {
            shutness: 1.0 - self.get_openness() as f32,
            closed_loss: self.closed_loss as f32,
            colliders: self.door_node.as_ref().map_or(&[][..], DoorNode::colliders).into(),
        };
        Some((frame, door))
    }
}

fn with_portals(map: &mut Map, work: impl FnOnce(&mut Portals)) {
    if let Some(level) = &mut map.host.level {
        work(&mut level.portals);
    }
}
