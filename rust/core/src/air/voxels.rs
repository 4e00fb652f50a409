//! A set of the voxels of one block, as bits.

use std::array;

use glam::{IVec2, IVec3};

/// A block has this many voxels along each axis.
pub const SIDE: i32 = 16;
pub const SIX_STEPS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::Y, IVec3::NEG_Y];

/// The voxels at one height: a row for each z, with a bit for each x.
pub type Layer = [u16; 16];

/// A layer for each y.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Voxels(pub [Layer; 16]);

/// The block that a voxel is in, and its place in that block.
pub fn split(voxel: IVec3) -> (IVec3, IVec3) {
    (voxel >> 4, voxel & (SIDE - 1))
}

/// The x and z of each voxel in a layer.
pub fn columns_of(layer: Layer) -> impl Iterator<Item = IVec2> {
    let rows = (0..).zip(layer).filter(|&(_, row)| row != 0);
    rows.flat_map(|(z, row)| (0..SIDE).filter(move |x| row >> x & 1 != 0).map(move |x| IVec2::new(x, z)))
}

/// The voxels on the line between the middles of two, without the first. They may be up to 500 apart on each axis.
pub fn line_between(from: IVec3, to: IVec3) -> impl Iterator<Item = IVec3> {
    let (direction, count) = ((to - from).signum(), (to - from).abs());
    // The line crosses into the next voxel of an axis at the shares 1/2n, 3/2n and so on. These are whole multiples.
    let whole = count.max(IVec3::ONE);
    let stride = IVec3::new(whole.y * whole.z, whole.x * whole.z, whole.x * whole.y);
    let mut next = IVec3::select(count.cmpeq(IVec3::ZERO), IVec3::MAX, stride);
    let mut voxel = from;
    (0..count.element_sum()).map(move |_| {
        let axis = next.min_position();
        voxel[axis] += direction[axis];
        next[axis] += 2 * stride[axis];
        voxel
    })
}

impl Voxels {
    pub const NONE: Self = Self([[0; 16]; 16]);
    pub const ALL: Self = Self([[u16::MAX; 16]; 16]);

    pub fn only(voxel: IVec3) -> Self {
        let mut voxels = Self::NONE;
        voxels.0[voxel.y as usize][voxel.z as usize] = 1 << voxel.x;
        voxels
    }

    /// False outside the block.
    pub fn has(&self, voxel: IVec3) -> bool {
        (voxel.x | voxel.y | voxel.z) & !(SIDE - 1) == 0
            && self.0[voxel.y as usize][voxel.z as usize] >> voxel.x & 1 != 0
    }

    pub fn is_empty(&self) -> bool {
        self.rows().iter().fold(0, |any, row| any | row) == 0
    }

    pub fn count(&self) -> u32 {
        self.rows().iter().map(|row| row.count_ones()).sum()
    }

    pub fn first(&self) -> Option<IVec3> {
        let at = self.rows().iter().position(|&row| row != 0)?;
        Some(IVec3::new(self.rows()[at].trailing_zeros() as i32, at as i32 / SIDE, at as i32 % SIDE))
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }

    /// The voxels whose neighbour in the positive direction of `axis` is in this set.
    pub fn before(&self, axis: usize) -> Self {
        let mut shifted = Self::NONE;
        match axis {
            0 => shifted = self.combined(self, |row, _| row >> 1),
            1 => shifted.0[..15].copy_from_slice(&self.0[1..]),
            _ => shifted.0.iter_mut().zip(&self.0).for_each(|(to, from)| to[..15].copy_from_slice(&from[1..])),
        }
        shifted
    }

    /// The same for the block before this one: the voxels of its last slice whose neighbour is in this set.
    pub fn before_block(&self, axis: usize) -> Self {
        let mut shifted = Self::NONE;
        match axis {
            0 => shifted = self.combined(self, |row, _| row << 15),
            1 => shifted.0[15] = self.0[0],
            _ => shifted.0.iter_mut().zip(&self.0).for_each(|(to, from)| to[15] = from[0]),
        }
        shifted
    }

    /// With the six neighbours of each voxel, as far as those are `within`.
    pub fn grown(&self, within: &Self) -> Self {
        let mut grown = Self::NONE;
        for (y, layer) in self.0.iter().enumerate() {
            let (below, above) = (&self.0[y.saturating_sub(1)], &self.0[(y + 1).min(15)]);
            let mut padded = [0; 18];
            padded[1..17].copy_from_slice(layer);
            grown.0[y] = array::from_fn(|z| {
                let row = layer[z];
                (row | row << 1 | row >> 1 | padded[z] | padded[z + 2] | below[z] | above[z]) & within.0[y][z]
            });
        }
        grown
    }

    /// The parts of the set that hang together by faces.
    pub fn connected_parts(mut self) -> Vec<Self> {
        if self == Self::ALL {
            return vec![self];
        }
        let mut parts = Vec::new();
        while let Some(seed) = self.first() {
            let part = self.part_with(seed);
            self = self.without(&part);
            parts.push(part);
        }
        parts
    }

    /// Whether the line between the middles of two voxels stays in the set.
    pub fn has_line(&self, from: IVec3, to: IVec3) -> bool {
        line_between(from, to).all(|voxel| self.has(voxel))
    }

    /// The voxel that is nearest to the mean of all.
    pub fn most_central(&self) -> Option<IVec3> {
        let rows =
            || (0..).zip(self.rows()).filter(|(_, row)| **row != 0).map(|(at, &row)| (row, at / SIDE, at % SIDE));
        let (mut sum, mut count) = (IVec3::ZERO, 0);
        for (row, y, z) in rows() {
            // In halves of a voxel. The middle of a row's two ends stands in for its mean.
            let ends = (row.trailing_zeros() + row.ilog2()) as i32;
            sum += IVec3::new(ends, 2 * y, 2 * z) * row.count_ones() as i32;
            count += row.count_ones() as i32;
        }
        let mean = (count > 0).then(|| (sum + count) / (2 * count))?;
        if self.has(mean) {
            return Some(mean);
        }
        let voxels = rows()
            .flat_map(|(row, y, z)| (0..SIDE).filter(move |x| row >> x & 1 != 0).map(move |x| IVec3::new(x, y, z)));
        voxels.min_by_key(|voxel| voxel.distance_squared(mean))
    }

    /// It fills one layer at a time. Walls are mostly upright, so the next layer is then mostly full at once.
    fn part_with(&self, seed: IVec3) -> Self {
        let mut part = Self::only(seed);
        // A bit for each layer that has gained voxels.
        let mut unspread = 1u32 << seed.y;
        while unspread != 0 {
            let y = unspread.trailing_zeros() as usize;
            unspread &= unspread - 1;
            spread(&mut part.0[y], &self.0[y]);
            for next in [y.saturating_sub(1), (y + 1).min(15)] {
                let grown = array::from_fn(|z| part.0[next][z] | part.0[y][z] & self.0[next][z]);
                if std::mem::replace(&mut part.0[next], grown) != grown {
                    unspread |= 1 << next;
                }
            }
        }
        part
    }

    fn rows(&self) -> &[u16] {
        self.0.as_flattened()
    }

    fn combined(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        let mut combined = Self::NONE;
        for ((row, &a), &b) in combined.0.as_flattened_mut().iter_mut().zip(self.rows()).zip(other.rows()) {
            *row = combine(a, b);
        }
        combined
    }
}

/// Adds all that hangs together with the layer's voxels, as far as it is `within`.
fn spread(layer: &mut Layer, within: &Layer) {
    let mut before = [0; 16];
    while layer != within && *layer != before {
        before = *layer;
        let mut last = 0;
        for z in (0..16).chain((0..15).rev()) {
            last = spread_in_row(layer[z] | last & within[z], within[z]);
            layer[z] = last;
        }
    }
}

/// Kogge and Stone's fill, which doubles its stride with each step.
fn spread_in_row(mut row: u16, within: u16) -> u16 {
    let (mut open_up, mut open_down) = (within, within);
    for stride in [1, 2, 4, 8] {
        row |= open_up & row << stride | open_down & row >> stride;
        open_up &= open_up << stride;
        open_down &= open_down >> stride;
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_what_growing_step_by_step_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let mut row = || (0..SIDE).fold(0, |row, x| row | u16::from(random.u32(..220) < 20 + round) << x);
            let free = Voxels(array::from_fn(|_| array::from_fn(|_| row())));
            for part in free.clone().connected_parts().iter().take(20) {
                let mut grown = Voxels::only(part.first().unwrap());
                while grown != grown.grown(&free) {
                    grown = grown.grown(&free);
                }
                assert!(grown == *part, "round {round}");
            }
        }
    }
}
