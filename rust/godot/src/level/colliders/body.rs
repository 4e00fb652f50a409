//! A body or a CSG shape as a source. One that has many shapes has a piece for each.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use rustc_hash::FxHashSet;

use super::body_node::BodyNode;
use super::rays::RayHit;
use super::source::{Contents, Context, Glance, Look, Part, PieceKey, Source};

/// A body with up to so many shape owners is one piece.
const MAX_OWNERS_IN_WHOLE: usize = 16;
/// Listing so many shape owners takes about as long as a glance at a plain body.
const OWNERS_PER_GLANCE: usize = 100;
/// A frozen rigid body is a wall if it measures so many metres in two directions. A smaller one is a prop.
const WALL_SIZE: f32 = 1.5;

pub struct Body {
    node: BodyNode,
    /// It is a rigid body, and no door.
    has_to_be_a_wall: bool,
    /// As of the last glance. It has none while it collides on no layer that counts.
    owners: PackedInt32Array,
    layers: u32,
    /// None while it is not one piece.
    fingerprint: Option<u64>,
    /// While it is not one piece: the owners that a script has made. Nothing tells when it removes one.
    unseen_owners: FxHashSet<i32>,
    /// The context's `tree_version` when the owners were listed.
    listed_in: u64,
}

impl Body {
    pub fn new(node: BodyNode, has_to_be_a_wall: bool) -> Self {
        let (owners, layers, fingerprint, unseen_owners, listed_in) = Default::default();
        Self { node, has_to_be_a_wall, owners, layers, fingerprint, unseen_owners, listed_in }
    }

    /// For a body that is not one piece. Returns the pieces that may have come or gone since it had these owners.
    fn compare_owners(&mut self, before: &[i32]) -> Vec<PieceKey> {
        let owners = self.owners.as_slice();
        let lacks = |list: &[i32], owner: &i32| list.binary_search(owner).is_err();
        // Godot gives the numbers of the last owners to new ones once they are removed.
        let mut news = Vec::from_iter(owners.last().copied());
        if before != owners {
            news.extend(owners.iter().filter(|owner| lacks(before, owner)));
            self.unseen_owners.retain(|owner| !lacks(owners, owner));
            self.unseen_owners.extend(news.iter().filter(|&&owner| !self.node.is_shape_node(owner)));
            news.extend(before.iter().filter(|owner| lacks(owners, owner)));
        }
        news.into_iter().map(PieceKey::Shape).collect()
    }

    fn is_whole(&self) -> bool {
        self.owners.len() <= MAX_OWNERS_IN_WHOLE || self.has_to_be_a_wall
    }

    /// None if there is no such piece.
    fn owners_of(&self, piece: PieceKey) -> Option<&[i32]> {
        let owners = self.owners.as_slice();
        match piece {
            PieceKey::Whole if self.is_whole() => Some(owners),
            PieceKey::Shape(owner) if !self.is_whole() => owners.binary_search(&owner).ok().map(|at| &owners[at..=at]),
            _ => None,
        }
    }
}

impl Source for Body {
    fn pose(&self) -> Option<Transform3D> {
        self.node.pose()
    }

    fn glance(&mut self, context: &mut Context) -> Option<Glance> {
        let mut glance = Glance { pose: self.node.pose()?, ..Glance::default() };
        let (layers, was_whole) = (self.node.layers_in(context.mask), self.is_whole());
        let has_same_layers = std::mem::replace(&mut self.layers, layers.unwrap_or(0)) == self.layers;
        let has_same_tree = std::mem::replace(&mut self.listed_in, context.tree_version) == context.tree_version;
        // Listing thousands of owners takes longer than a question does.
        if !was_whole && has_same_layers && has_same_tree && self.unseen_owners.is_empty() {
            return Some(glance);
        }
        let before = std::mem::replace(&mut self.owners, layers.map(|_| self.node.owners()).unwrap_or_default());
        let owners = self.owners.as_slice();
        glance.is_all_news = was_whole != self.is_whole();
        if self.is_whole() {
            let fingerprint = Some(self.node.fingerprint(owners, self.layers).unwrap_or(0));
            if std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint {
                glance.news.push(PieceKey::Whole);
            }
            glance.cost = owners.len().max(1);
        } else {
            (self.fingerprint, glance.cost) = (None, 1 + owners.len() / OWNERS_PER_GLANCE);
            glance.news = self.compare_owners(if was_whole { &[] } else { before.as_slice() });
        }
        Some(glance)
    }

    fn look_at(&mut self, piece: PieceKey, _: &mut Context) -> Option<Look> {
        self.node.pose()?;
        let owners = self.owners_of(piece)?;
        Some(match self.fingerprint {
            Some(fingerprint) => Look { fingerprint, cost: 0 },
            None => Look { fingerprint: self.node.fingerprint(owners, self.layers).unwrap_or(0), cost: 1 },
        })
    }

    fn read(&mut self, piece: PieceKey, context: &mut Context) -> Contents {
        let parts = self.node.parts_of(self.owners_of(piece).unwrap_or_default(), context.shapes);
        let is_prop = self.has_to_be_a_wall && !is_as_large_as_a_wall(&parts, context.pose);
        Contents { parts: if is_prop { Vec::new() } else { parts }, ..Contents::default() }
    }

    fn pieces_beside(&self, piece: PieceKey) -> Vec<PieceKey> {
        if let PieceKey::Shape(owner) = piece { vec![PieceKey::Shape(owner - 1)] } else { Vec::new() }
    }

    fn piece_hit(&mut self, hit: &RayHit, _: Vec3) -> Option<PieceKey> {
        self.node.pose()?;
        let piece =
            || if self.is_whole() { PieceKey::Whole } else { PieceKey::Shape(self.node.owner_of(hit.shape.index)) };
        (hit.shape.index < self.node.shape_count()).then(piece)
    }
}

fn is_as_large_as_a_wall(parts: &[Part], pose: Affine3A) -> bool {
    let half_size = parts.iter().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union).half_size();
    let size_along = |axis: usize| 2.0 * half_size[axis] * pose.matrix3.col(axis).length();
    (0..3).filter(|&axis| size_along(axis) >= WALL_SIZE).count() >= 2
}
