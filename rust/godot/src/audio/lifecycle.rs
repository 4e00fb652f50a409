//! How an emitter follows its node into and out of the tree.

use godot::classes::notify::{Node3DNotification, NodeNotification};

use super::emitter::Emitter;
use super::one_shot::set_top_level;

impl Emitter {
    pub fn on_notification(&mut self, notification: i32) {
        // It comes before the end of leaving the tree, and also when the viewport is given another world.
        if self.dimension.is_exit(notification) {
            // Godot keeps the result, for a `play()` from the last signals, when the node has lost its parent's.
            self.spatial.transform();
            if let Some(run) = self.state.run() {
                run.guard_source.stop();
            }
        }
        // 2D has the same number for it.
        if Node3DNotification::from(notification) == Node3DNotification::TRANSFORM_CHANGED {
            self.shared.nudge();
        }
        let what = NodeNotification::from(notification);
        match what {
            NodeNotification::ENTER_TREE => {
                let was_sounding = self.state.enter_tree();
                // Guards hear it in the next tick: by then a spawner has put it in its place.
                let starts = match &mut self.one_shot {
                    Some(one_shot) => !std::mem::replace(&mut one_shot.has_begun, true),
                    None => self.settings.autoplay,
                };
                if starts && self.speaker.is_some() {
                    self.begin(0.0);
                } else if was_sounding {
                    self.set_state_playing();
                }
            }
            // The hidden player resumes by itself, even from `stream_paused`, as a plain one does.
            NodeNotification::UNPAUSED => {
                self.state.set_paused(false);
                self.shared.wake();
            }
            NodeNotification::DISABLED | NodeNotification::ENABLED => {
                if let Some(run) = self.state.run() {
                    run.is_disabled = what == NodeNotification::DISABLED;
                }
                self.note_change();
            }
            NodeNotification::EXIT_TREE => {
                if self.state.is_running_down() {
                    self.stop_at_once();
                }
                self.state.exit_tree();
                self.leave_tanks();
            }
            // A one-shot stays where it was made, unless the game gives it a parent to follow.
            NodeNotification::UNPARENTED if self.one_shot.is_some() => set_top_level(&mut self.spatial, false),
            _ => {}
        }
    }
}
