//! A portal's `door`: where it is shut, and how far it is open now. The poses of a 2D door are lifted into 3D.

use glam::Affine3A;
use godot::prelude::*;
use hammerite_core::doors::{Piece, Placed, openness};
use hammerite_core::geometry::{Collider, Frame, Shape};
use smallvec::SmallVec;

use crate::level::Leaves;
use crate::support::convert::to_affine;
use crate::support::node_handle::Spatial;
use crate::support::space::lineage;

/// What a scene stores of where a door is shut.
#[derive(Clone)]
pub struct SavedPoses {
    /// Both under the nearest node that holds the two.
    pub door: Transform3D,
    pub portal: Transform3D,
    /// The bodies under the door that did not stand shut, each with its path from the door and its shut pose under that.
    pub leaves: Vec<(String, Transform3D)>,
}

pub struct DoorNode {
    pub node: InstanceId,
    shut: Option<ShutPose>,
}

struct ShutPose {
    /// The nearest node that holds both door and portal. Measured against it, a ship's doors stay shut when it sails.
    reference: InstanceId,
    /// Of the door, under `reference`.
    pose: Transform3D,
    /// Of the portal, at that time.
    portal_pose: Transform3D,
    /// Each body with its pose under the door.
    bodies: Vec<(InstanceId, Transform3D)>,
    leaves: Leaves,
}

impl SavedPoses {
    /// Two transforms, and then a path and a transform for each leaf. None for anything else.
    pub fn from_list(list: &[Variant]) -> Option<Self> {
        let pose_of = |value: &Variant| value.try_to::<Transform3D>().ok().filter(Transform3D::is_finite);
        let ([[door, portal], leaves @ ..], []) = list.as_chunks() else { return None };
        let leaf = |[path, pose]: &[Variant; 2]| Some((path.try_to::<NodePath>().ok()?.to_string(), pose_of(pose)?));
        Some(Self {
            door: pose_of(door)?,
            portal: pose_of(portal)?,
            leaves: leaves.iter().map(leaf).collect::<Option<_>>()?,
        })
    }

    pub fn to_list(&self) -> impl Iterator<Item = Variant> {
        let leaves =
            self.leaves.iter().flat_map(|(path, pose)| [NodePath::from(path.as_str()).to_variant(), pose.to_variant()]);
        [self.door.to_variant(), self.portal.to_variant()].into_iter().chain(leaves)
    }
}

impl DoorNode {
    pub fn new(node: InstanceId) -> Self {
        Self { node, shut: None }
    }

    pub fn get(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.node).ok()
    }

    /// As of the last `openness`.
    pub fn colliders(&self) -> SmallVec<[u64; 2]> {
        self.shut.as_ref().map(|shut| shut.leaves.colliders()).unwrap_or_default()
    }

    /// The nodes whose movement opens it.
    pub fn moving_nodes(&self) -> Vec<Spatial> {
        let bodies = self.shut.iter().flat_map(|shut| shut.leaves.bodies()).map(|(body, _)| body.clone());
        bodies.filter(|body| body.instance_id() != self.node).chain(self.get()).filter_map(Spatial::of).collect()
    }

    /// Takes the saved poses as shut, and the present ones where there are none. Does nothing while door and portal have
    /// no ancestor in common.
    pub fn mark_shut(&mut self, portal: &Gd<Node>, saved: Option<&SavedPoses>) {
        let Some(door) = self.get() else { return };
        let holds_portal = |node: &Gd<Node>| node == portal || node.is_ancestor_of(portal);
        let Some(reference) = lineage(door.clone()).find(holds_portal).map(|node| node.instance_id()) else { return };
        let (Some(present), Some(portal_pose)) = (pose_under(&door, reference), pose_under(portal, reference)) else {
            return;
        };
        let pose = saved.map_or(present, |saved| saved.door_pose(present, portal_pose));
        let mut shut = ShutPose { reference, pose, portal_pose, bodies: Vec::new(), leaves: Leaves::new() };
        for node in door.find_children_ex("*").owned(false).done().iter_shared().chain([door.clone()]) {
            let is_its = |(path, _): &&(String, _)| door.get_node_or_null(path.as_str()).as_ref() == Some(&node);
            let stored = saved.and_then(|saved| saved.leaves.iter().find(is_its)).map(|&(_, pose)| pose);
            if let Some(under_door) = stored.or_else(|| pose_under(&node, self.node))
                && shut.leaves.mark_shut(node.clone(), to_affine(pose * under_door))
            {
                shut.bodies.push((node.instance_id(), under_door));
            }
        }
        self.shut = Some(shut);
    }

    pub fn is_marked(&self) -> bool {
        self.shut.is_some()
    }

    /// A body that stands shut is left out, so that a later edit of the door's own scene does not count as opening it.
    pub fn poses_to_save(&self) -> Option<SavedPoses> {
        let shut = self.shut.as_ref()?;
        let if_open = |&(body, pose): &(InstanceId, Transform3D)| {
            let body = Gd::<Node>::try_from_instance_id(body).ok()?;
            let is_open = !to_affine(pose_under(&body, self.node)?).abs_diff_eq(to_affine(pose), 1e-4);
            Some((is_open.then(|| self.get())??.get_path_to(&body).to_string(), pose))
        };
        Some(SavedPoses {
            door: shut.pose,
            portal: shut.portal_pose,
            leaves: shut.bodies.iter().filter_map(if_open).collect(),
        })
    }

    /// A door that is gone is open. `frame_at` gives the portal's rectangle for a pose, and `open_angle` is in radians.
    pub fn openness(
        &mut self,
        portal: &Gd<Node>,
        frame_at: impl Fn(Transform3D) -> Option<Frame>,
        open_angle: f32,
    ) -> f32 {
        let Some(door) = self.get() else { return 1.0 };
        let Some(shut) = &mut self.shut else { return 0.0 };
        let pose_of = |node: &Gd<Node>| pose_under(node, shut.reference).map(to_affine);
        let doorway = frame_at(pose_under(portal, shut.reference).unwrap_or(shut.portal_pose));
        let (Some(pose), Some(doorway)) = (pose_of(&door), doorway) else { return 1.0 };
        let by_own_pose = || openness_after([to_affine(shut.pose), pose], &doorway, open_angle);
        shut.leaves.openness(&doorway, open_angle, pose_of).or_else(by_own_pose).unwrap_or(1.0)
    }
}

impl SavedPoses {
    /// The portal may have been moved in the editor since: on its own, or together with its door.
    fn door_pose(&self, present: Transform3D, portal: Transform3D) -> Transform3D {
        let carried = portal * self.portal.affine_inverse() * self.door;
        let offset = |pose: Transform3D| {
            let corners = [Vector3::ZERO, Vector3::RIGHT, Vector3::BACK];
            corners.map(|corner| (pose * corner).distance_to(present * corner)).iter().sum::<f32>()
        };
        if offset(carried) < offset(self.door) - 1e-3 { carried } else { self.door }
    }
}

/// For a door with no shape in the doorway: that of a leaf which fills the doorway, and has turned and moved as the door
/// has between two poses.
fn openness_after([before, after]: [Affine3A; 2], doorway: &Frame, open_angle: f32) -> Option<f32> {
    let (to_doorway, turn) = (doorway.pose().matrix3.transpose(), after.matrix3 * before.matrix3.inverse());
    let translation = to_doorway * (after.translation - before.translation);
    let motion = Affine3A { matrix3: to_doorway * turn * doorway.pose().matrix3, translation };
    let shut = Affine3A::from_scale(doorway.half_size.extend(doorway.half_size.x / 100.0));
    let leaf = |pose| Collider::new(Shape::cube(), pose, 0);
    let now = leaf(motion * shut).map(|leaf| Placed::of(&leaf));
    Some(openness(&[(Piece::new(&leaf(shut)?, doorway.half_size)?, now)], doorway.half_size, open_angle))
}

/// None if `reference` is neither the node nor an ancestor. Works out of the tree, where there is no global transform.
fn pose_under(node: &Gd<Node>, reference: InstanceId) -> Option<Transform3D> {
    let mut pose = Transform3D::IDENTITY;
    for node in lineage(node.clone()) {
        if node.instance_id() == reference {
            return Some(pose);
        }
        if let Some(spatial) = Spatial::of(node) {
            pose = spatial.local_transform() * pose;
        }
    }
    None
}
