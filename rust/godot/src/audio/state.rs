//! Whether an emitter is in the tree, and whether it plays.

use std::sync::Arc;

use godot::classes::node::ProcessMode;

use super::guard_source::GuardSource;
use super::scheduler::{self, Slot};
use super::shared_parameters::SharedParameters;
use crate::support::node_handle::{NodeLease, Spatial};
use crate::support::space;

/// In and out of the tree go by the node's notifications: `is_inside_tree` is still true for a while after the last.
#[derive(Default)]
pub enum State {
    /// Out of the tree, and stopped.
    #[default]
    Outside,
    /// Out of the tree in mid-sound. It plays on when it is back, even if it was paused, as a plain player does.
    Suspended {
        is_paused: bool,
    },
    Stopped,
    Playing(Run),
    /// By `stream_paused`.
    Paused(Run),
    /// Stopped for scripts and for guards, while the player still hears an engine's stop sound, or what is in flight.
    RunningDown(Run),
}

/// All that ties a sounding emitter to the scheduler and to a map. Dropping it undoes all of that.
pub struct Run {
    /// It is dropped before the lease, since its last report needs the node's position.
    pub guard_source: GuardSource,
    pub lease: NodeLease,
    /// By the node's process mode. A paused tree does not count: turns can be taken there.
    pub is_disabled: bool,
    _slot: Option<Slot>,
}

impl Run {
    /// # Safety
    /// `node` is the one whose `State` will hold the run.
    unsafe fn new(node: &Spatial, shared: &Arc<SharedParameters>) -> Self {
        let mut modes = space::lineage(node.node()).map(|node| node.get_process_mode());
        Self {
            // SAFETY: as the caller has promised.
            lease: unsafe { NodeLease::new(node.clone()) },
            guard_source: GuardSource::default(),
            is_disabled: modes.find(|&mode| mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED),
            _slot: scheduler::join(node.node(), shared.clone()),
        }
    }
}

impl State {
    pub fn is_in_tree(&self) -> bool {
        !matches!(self, Self::Outside | Self::Suspended { .. })
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self, Self::Outside | Self::Stopped | Self::RunningDown(_))
    }

    pub fn is_paused(&self) -> bool {
        matches!(self, Self::Paused(_) | Self::Suspended { is_paused: true })
    }

    pub fn is_playing(&self) -> bool {
        matches!(self, Self::Playing(_))
    }

    pub fn is_running_down(&self) -> bool {
        matches!(self, Self::RunningDown(_))
    }

    pub fn run(&mut self) -> Option<&mut Run> {
        match self {
            Self::Playing(run) | Self::Paused(run) | Self::RunningDown(run) => Some(run),
            Self::Outside | Self::Suspended { .. } | Self::Stopped => None,
        }
    }

    /// # Safety
    /// `node` is the one that has this state in a field.
    pub unsafe fn play(&mut self, node: &Spatial, shared: &Arc<SharedParameters>) {
        *self = match std::mem::take(self) {
            Self::Outside | Self::Suspended { .. } => Self::Suspended { is_paused: false },
            // SAFETY: as the caller has promised.
            Self::Stopped => Self::Playing(unsafe { Run::new(node, shared) }),
            Self::Playing(run) | Self::Paused(run) | Self::RunningDown(run) => Self::Playing(run),
        };
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        *self = match std::mem::take(self) {
            Self::Suspended { .. } => Self::Suspended { is_paused },
            Self::Playing(run) | Self::Paused(run) if is_paused => Self::Paused(run),
            Self::Playing(run) | Self::Paused(run) => Self::Playing(run),
            stopped @ (Self::Outside | Self::Stopped | Self::RunningDown(_)) => stopped,
        };
    }

    pub fn run_down(&mut self) {
        *self = match std::mem::take(self) {
            Self::Playing(run) => Self::RunningDown(run),
            other => other,
        };
    }

    pub fn stop(&mut self) {
        *self = if self.is_in_tree() { Self::Stopped } else { Self::Outside };
    }

    /// Leaves it `Stopped`. Returns whether it was in mid-sound, and should play on.
    pub fn enter_tree(&mut self) -> bool {
        !std::mem::replace(self, Self::Stopped).is_stopped()
    }

    pub fn exit_tree(&mut self) {
        *self = if self.is_stopped() { Self::Outside } else { Self::Suspended { is_paused: self.is_paused() } };
    }
}
