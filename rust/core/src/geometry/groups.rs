//! Where the colliders are kept. A search holds its version of the level, so the next edit has to copy what it changes.
//! A large level is therefore kept in groups, which versions share.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::bounds_tree::BoundsTree;
use super::collider::Collider;

/// A line is quickest in one tree, and so many colliders are copied in a third of a millisecond.
const MAX_IN_FIRST: usize = 8192;
/// Further colliders are grouped by squares of the plan this wide.
const SQUARE: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColliderId {
    /// None in the first group.
    square: Option<IVec2>,
    number: u32,
}

#[derive(Clone, Default)]
pub struct Groups {
    first: Arc<Group>,
    others: BoundsTree<Arc<Group>>,
    by_square: FxHashMap<IVec2, u32>,
}

#[derive(Clone, Default)]
struct Group {
    colliders: BoundsTree<Collider>,
    /// Of all but the doors.
    bounds: OnceLock<Bounds>,
}

impl Groups {
    pub fn add(&mut self, collider: Collider) -> ColliderId {
        let (bounds, is_full) = (collider.bounds, self.first.colliders.len() >= MAX_IN_FIRST);
        let square = is_full.then(|| (bounds.center().xz() / SQUARE).floor().as_ivec2());
        ColliderId { square, number: self.edit(square, |group| group.insert(collider, bounds)) }
    }

    pub fn remove(&mut self, id: ColliderId) -> Option<Collider> {
        self.edit(id.square, |group| group.remove(id.number))
    }

    pub fn get(&self, id: ColliderId) -> Option<&Collider> {
        let group = match id.square {
            Some(square) => self.others.get(*self.by_square.get(&square)?)?,
            None => &self.first,
        };
        group.colliders.get(id.number)
    }

    pub fn is_empty(&self) -> bool {
        self.first.colliders.is_empty() && self.others.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Collider> {
        self.all().flat_map(|group| group.colliders.iter()).map(|(_, collider)| collider)
    }

    /// Of all but the doors.
    pub fn bounds(&self) -> Bounds {
        let of_group = |group: &Group| {
            let walls = group.colliders.iter().filter(|(_, collider)| !collider.is_door);
            walls.map(|(_, collider)| collider.bounds).fold(Bounds::EMPTY, Bounds::union)
        };
        self.all().map(|group| *group.bounds.get_or_init(|| of_group(group))).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Without the shapes.
    pub fn bytes(&self) -> usize {
        self.all().map(|group| group.colliders.bytes()).sum()
    }

    pub fn visit<'a>(
        &'a self,
        is_near: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(&'a Collider) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.first.colliders.visit(&is_near, &mut visit)?;
        if self.others.is_empty() {
            return ControlFlow::Continue(());
        }
        self.others.visit(&is_near, |group| group.colliders.visit(&is_near, &mut visit))
    }

    fn all(&self) -> impl Iterator<Item = &Group> {
        std::iter::once(&*self.first).chain(self.others.iter().map(|(_, group)| &**group))
    }

    fn edit<R>(&mut self, square: Option<IVec2>, edit: impl FnOnce(&mut BoundsTree<Collider>) -> R) -> R {
        let Some(square) = square else { return Group::edit(&mut self.first, edit) };
        let known = self.by_square.remove(&square).and_then(|number| self.others.remove(number));
        let mut group = known.unwrap_or_default();
        let result = Group::edit(&mut group, edit);
        if !group.colliders.is_empty() {
            let bounds = group.colliders.bounds();
            self.by_square.insert(square, self.others.insert(group, bounds));
        }
        result
    }
}

impl Group {
    fn edit<R>(this: &mut Arc<Self>, edit: impl FnOnce(&mut BoundsTree<Collider>) -> R) -> R {
        let group = Arc::make_mut(this);
        group.bounds.take();
        edit(&mut group.colliders)
    }
}
