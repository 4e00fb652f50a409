//! Numbered items that are found by their bounds.

use std::ops::ControlFlow;

use glam::Vec3;
use parry3d::partitioning::Bvh;
use slab::Slab;

use super::bounds::{Bounds, Segment, visit_tree};

#[derive(Clone)]
pub struct BoundsTree<T> {
    items: Slab<T>,
    tree: Bvh,
}

impl<T> Default for BoundsTree<T> {
    fn default() -> Self {
        Self { items: Slab::new(), tree: Bvh::new() }
    }
}

impl<T> BoundsTree<T> {
    /// Returns its number, which a later item may get once it is removed. No search finds an item whose bounds are empty.
    pub fn insert(&mut self, item: T, bounds: Bounds) -> u32 {
        let number = self.items.insert(item) as u32;
        self.set_bounds(number, bounds);
        number
    }

    pub fn remove(&mut self, number: u32) -> Option<T> {
        self.tree.remove(number);
        self.items.try_remove(number as usize)
    }

    pub fn set_bounds(&mut self, number: u32, bounds: Bounds) {
        // The library would update the item where it is in the tree, however far it has moved.
        self.tree.remove(number);
        if !bounds.is_empty() && bounds.is_in_range() {
            self.tree.insert(bounds.to_parry(), number);
        }
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        self.items.get(number as usize)
    }

    pub fn get_mut(&mut self, number: u32) -> Option<&mut T> {
        self.items.get_mut(number as usize)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.items.iter().map(|(number, item)| (number as u32, item))
    }

    /// Of all items, and a little more.
    pub fn bounds(&self) -> Bounds {
        let root = self.tree.root_aabb();
        Bounds { low: root.mins.into(), high: root.maxs.into() }
    }

    /// The numbers of the items that touch `bounds`.
    pub fn within(&self, bounds: Bounds) -> Vec<u32> {
        self.numbers_where(|other| other.touches(bounds))
    }

    /// The numbers of the items whose bounds a line passes.
    pub fn along(&self, from: Vec3, to: Vec3) -> Vec<u32> {
        let segment = Segment::new(from.into(), (to - from).into());
        self.numbers_where(|bounds| segment.touches(bounds))
    }

    /// Visits each item whose bounds `is_near` accepts, until `visit` breaks off.
    pub fn visit<'a>(
        &'a self,
        is_near: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(&'a T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        visit_tree(&self.tree, is_near, |number| self.get(number).map_or(ControlFlow::Continue(()), &mut visit))
    }

    pub fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + self.tree.heap_memory_size()
    }

    fn numbers_where(&self, is_near: impl Fn(Bounds) -> bool) -> Vec<u32> {
        let mut numbers = Vec::new();
        let _ = visit_tree(&self.tree, is_near, |number| {
            numbers.push(number);
            ControlFlow::Continue(())
        });
        numbers
    }
}
