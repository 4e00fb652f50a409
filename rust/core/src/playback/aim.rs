//! Where a sound is to come from.

use glam::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    /// As the head is turned: X is right, Y up and Z back. Its length is 1 for a point, and 0 for all round.
    pub direction: Vec3,
    pub is_binaural: bool,
}
