//! How a sound follows its node into and out of the tree, and with it into and out of the conductor's loop.

use godot::classes::node::ProcessMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::conductor;
use super::sound::{Sound, State};

impl Sound {
    pub fn notified(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::TRANSFORM_CHANGED => self.dials.wake(),
            Node3DNotification::ENTER_TREE => {
                self.report.is_disabled = is_disabled(&self.node);
                if self.settings.autoplay && self.speaker.is_some() {
                    // Guards hear it in the next tick: by then a spawner has put it in its place.
                    self.begin(0.0);
                } else {
                    self.resume();
                }
            }
            Node3DNotification::UNPAUSED => self.resume(),
            Node3DNotification::DISABLED | Node3DNotification::ENABLED => {
                self.report.is_disabled = what == Node3DNotification::DISABLED;
                self.changed();
            }
            // Also when its viewport is given another world.
            Node3DNotification::EXIT_WORLD => self.report.end(),
            Node3DNotification::EXIT_TREE => self.leave(),
            _ => {}
        }
    }

    pub(super) fn holds(&self, ticket: u64) -> bool {
        self.ticket == ticket
    }

    pub(super) fn is_in_play(&self) -> bool {
        self.ticket % 2 == 1
    }

    pub(super) fn join(&mut self) {
        self.dials.wake();
        if !self.is_in_play()
            && let (Some(viewport), Ok(emitter)) = (self.node.get_viewport(), self.node.clone().try_dynify())
        {
            self.ticket += 1;
            conductor::join(emitter, &viewport, self.dials.clone(), self.ticket);
        }
    }

    pub(super) fn leave(&mut self) {
        self.ticket += self.ticket % 2;
        self.report.end();
        self.dials.wake();
    }

    /// The hidden player resumes by itself, even from `stream_paused`, as a plain one does.
    fn resume(&mut self) {
        if self.state != State::Stopped {
            self.state = State::Playing;
            self.join();
        }
    }
}

fn is_disabled(node: &Gd<Node3D>) -> bool {
    let lineage = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
    lineage.map(|node| node.get_process_mode()).find(|&mode| mode != ProcessMode::INHERIT)
        == Some(ProcessMode::DISABLED)
}
