//! Cuts the mesh into branches, so that a search can leave out the dead ends that hold no ear.
//!
//! A branch is polygons between which there are two ways that share no edge. Branches meet at edges that no way leads
//! round, so they form a tree, and a shortest way stays on the part of that tree that joins its ends.

use super::{Mesh, NONE};

#[derive(Default)]
pub struct Branches {
    /// By polygon: the number of its branch.
    branch_of: Vec<u32>,
    /// By branch: the one that it hangs on, which has a lower number. Branch 0 is empty, and all pieces hang on it.
    parents: Vec<u32>,
}

impl Branches {
    /// Tarjan's search for bridges.
    pub(super) fn new(mesh: &Mesh) -> Self {
        let count = mesh.polygon_count() as usize;
        // Each polygon with the one that it was reached from, in the order in which they were reached.
        let mut reached: Vec<(u32, u32)> = Vec::with_capacity(count);
        let (mut rank_of, mut open) = (vec![NONE; count], Vec::new());
        for seed in 0..count as u32 {
            open.push((seed, NONE));
            while let Some((polygon, from)) = open.pop() {
                if rank_of[polygon as usize] == NONE {
                    rank_of[polygon as usize] = reached.len() as u32;
                    reached.push((polygon, from));
                    let unreached = mesh.neighbors(polygon).filter(|&next| rank_of[next as usize] == NONE);
                    open.extend(unreached.map(|next| (next, polygon)));
                }
            }
        }
        // By polygon: the lowest rank that it, or one that was reached through it, borders on by another edge.
        let mut lowest = rank_of.clone();
        for &(polygon, from) in reached.iter().rev() {
            let others = mesh.neighbors(polygon).filter(|&next| next != from).map(|next| rank_of[next as usize]);
            let low = others.fold(lowest[polygon as usize], u32::min);
            lowest[polygon as usize] = low;
            if let Some(before) = lowest.get_mut(from as usize) {
                *before = low.min(*before);
            }
        }
        let (mut branch_of, mut parents) = (vec![0; count], vec![0]);
        for (polygon, from) in reached {
            let mut branch = branch_of.get(from as usize).copied().unwrap_or(0);
            if lowest[polygon as usize] == rank_of[polygon as usize] {
                parents.push(branch);
                branch = parents.len() as u32 - 1;
            }
            branch_of[polygon as usize] = branch;
        }
        Self { branch_of, parents }
    }

    pub fn count(&self) -> usize {
        self.parents.len()
    }

    pub fn of(&self, polygon: u32) -> u32 {
        self.branch_of[polygon as usize]
    }

    /// Marks the branches that a way between any two of the polygons passes. `mark` returns whether the mark is new.
    pub fn mark_between(&self, polygons: impl IntoIterator<Item = u32>, mut mark: impl FnMut(u32) -> bool) {
        let mut branches = polygons.into_iter().map(|polygon| self.of(polygon));
        let Some(mut top) = branches.next() else { return };
        mark(top);
        for mut branch in branches {
            // Both climb until they meet, the one with the higher number first.
            loop {
                while top > branch {
                    top = self.parents[top as usize];
                    mark(top);
                }
                if !mark(branch) {
                    break;
                }
                branch = self.parents[branch as usize];
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        (self.branch_of.capacity() + self.parents.capacity()) * size_of::<u32>()
    }
}
