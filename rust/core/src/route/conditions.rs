//! What the searches for the sounds of one turn have in common, however many ticks they are spread over.

use std::sync::Arc;

use crate::geometry::Door;

#[derive(Clone, Default)]
pub struct Conditions {
    /// As they stood when the turn began. None for as they stand now.
    pub(super) doors: Option<Arc<Vec<Door>>>,
    /// What the navigation server's queries have cost so far, in polygons.
    pub(super) server_work: usize,
}
