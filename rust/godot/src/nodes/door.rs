//! Tells how far a door's node has swung or slid. The poses of a 2D door are lifted into 3D.

use godot::classes::{CollisionObject2D, CollisionObject3D, CsgShape3D};
use godot::prelude::*;

use crate::support::convert::number_of;
use crate::support::node_handle::Spatial;

/// The door when shut and the portal, both under their nearest common ancestor.
pub type SavedPoses = [Transform3D; 2];

pub struct DoorNode {
    pub node: InstanceId,
    shut: Option<ShutPose>,
}

struct ShutPose {
    /// The nearest ancestor of both door and portal. Measured against it, a ship's doors stay shut when it sails.
    reference: InstanceId,
    /// Of the door, under `reference`.
    pose: Transform3D,
    /// Of the portal, at that time.
    portal_pose: Transform3D,
    colliders: Vec<u64>,
}

impl DoorNode {
    pub fn new(node: InstanceId) -> Self {
        Self { node, shut: None }
    }

    pub fn get(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.node).ok()
    }

    pub fn colliders(&self) -> &[u64] {
        self.shut.as_ref().map_or(&[], |shut| &shut.colliders)
    }

    /// Takes the door's present pose as shut. Does nothing while door and portal have no ancestor in common.
    pub fn mark_shut(&mut self, portal: &Gd<Node>) {
        let Some(door) = self.get() else { return };
        let mut ancestors = std::iter::successors(door.get_parent(), |node| node.get_parent());
        let Some(reference) = ancestors.find(|node| node == portal || node.is_ancestor_of(portal)) else { return };
        let parts = door.find_children_ex("*").owned(false).done();
        let is_collider = |node: &Gd<Node>| {
            godot::classes::match_class! { node.clone(),
                _ @ CollisionObject3D => true,
                _ @ CollisionObject2D => true,
                _ @ CsgShape3D => true,
                _ => false,
            }
        };
        let colliders =
            parts.iter_shared().chain([door.clone()]).filter(is_collider).map(|node| number_of(&node)).collect();
        let reference = reference.instance_id();
        let portal_pose = pose_under(portal, reference).unwrap_or_default();
        self.shut = pose_under(&door, reference).map(|pose| ShutPose { reference, pose, portal_pose, colliders });
    }

    /// Takes the saved pose as shut, or the present one where the scene has none.
    pub fn mark_shut_if_unknown(&mut self, portal: &Gd<Node>, saved: Option<SavedPoses>) {
        if self.shut.is_some() {
            return;
        }
        self.mark_shut(portal);
        if let (Some(shut), Some([door, portal])) = (&mut self.shut, saved) {
            // The portal may have been moved in the editor since: on its own, or together with its door.
            let carried = shut.portal_pose * portal.affine_inverse() * door;
            let offset = |pose: Transform3D| {
                let corners = [Vector3::ZERO, Vector3::RIGHT, Vector3::BACK];
                corners.map(|corner| (pose * corner).distance_to(shut.pose * corner)).iter().sum::<f32>()
            };
            shut.pose = if offset(carried) < offset(door) - 1e-3 { carried } else { door };
        }
    }

    pub fn poses_to_save(&self) -> Option<SavedPoses> {
        self.shut.as_ref().map(|shut| [shut.pose, shut.portal_pose])
    }

    /// 1 when it has swung by `open_angle` (radians), or when it has slid by the portal's width or height. A door that is gone is open.
    pub fn openness(&self, size: Vector2, up: Vector3, open_angle: f32) -> f32 {
        let Some(door) = self.get() else { return 1.0 };
        let Some(shut) = &self.shut else { return 0.0 };
        let Some(pose) = pose_under(&door, shut.reference) else { return 1.0 };
        let columns = |basis: Basis| [basis.col_a(), basis.col_b(), basis.col_c()].map(Vector3::normalized_or_zero);
        let trace: f32 =
            columns(pose.basis).into_iter().zip(columns(shut.pose.basis)).map(|(now, shut)| now.dot(shut)).sum();
        let swung = ((trace - 1.0) / 2.0).clamp(-1.0, 1.0).acos();

        let reference = Gd::try_from_instance_id(shut.reference).ok().and_then(|node| Spatial::of(node)?.transform());
        let moved = reference.unwrap_or_default().basis * (pose.origin - shut.pose.origin);
        let risen = moved.dot(up);
        let slid = (risen.abs() / size.y).max((moved - up * risen).length() / size.x);
        // The arc cosine turns rounding into a tenth of a degree.
        let openness = if swung < 0.003 { slid } else { (swung / open_angle).max(slid) };
        if openness < 0.999 { openness } else { 1.0 }
    }
}

/// None if `reference` is no longer an ancestor. Works out of the tree, where there is no global transform.
fn pose_under(door: &Gd<Node>, reference: InstanceId) -> Option<Transform3D> {
    let mut pose = Spatial::of(door.clone())?.local_transform();
    let mut ancestor = door.get_parent()?;
    while ancestor.instance_id() != reference {
        if let Some(spatial) = Spatial::of(ancestor.clone()) {
            pose = spatial.local_transform() * pose;
        }
        ancestor = ancestor.get_parent()?;
    }
    Some(pose)
}
