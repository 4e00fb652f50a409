//! Reports that could not be made at once, mostly because they came from another thread. The next tick makes them.

use glam::Vec3;
use godot::prelude::*;
use parking_lot::Mutex;

use super::map_handle::MapHandle;
use crate::support::complain;
use crate::support::script_value::ScriptValue;
use crate::support::space::Dimension;

/// Sixteen times what a tick takes, since nothing here is sorted by type or strength yet.
const MAX_PENDING_REPORTS: usize = 65_536;

/// The checked arguments of `report_sound`.
pub struct PendingReport {
    /// None for the emitter's map.
    pub map: Option<MapHandle>,
    pub dimension: Dimension,
    pub sound_type: StringName,
    /// In the game's units.
    pub position: Vec3,
    pub emitter: Option<InstanceId>,
    pub loudness: f32,
    pub data: ScriptValue,
}

static INBOX: Mutex<Vec<PendingReport>> = Mutex::new(Vec::new());

pub fn post(report: PendingReport) {
    let mut inbox = INBOX.lock();
    if inbox.len() < MAX_PENDING_REPORTS {
        return inbox.push(report);
    }
    drop(inbox);
    complain::error(format!(
        "threads reported over {MAX_PENDING_REPORTS} sounds between two ticks, and the rest are lost. Report fewer."
    ));
}

pub fn take() -> Vec<PendingReport> {
    std::mem::take(&mut INBOX.lock())
}
