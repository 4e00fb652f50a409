//! How an emitter follows its node into and out of the tree.

use godot::classes::notify::Node3DNotification;

use super::emitter::Emitter;

impl Emitter {
    pub fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::TRANSFORM_CHANGED => self.shared.nudge(),
            Node3DNotification::ENTER_TREE => {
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
            Node3DNotification::UNPAUSED => {
                self.state.set_paused(false);
                self.shared.wake();
            }
            Node3DNotification::DISABLED | Node3DNotification::ENABLED => {
                if let Some(run) = self.state.run() {
                    run.is_disabled = what == Node3DNotification::DISABLED;
                }
                self.note_change();
            }
            // It comes before the end of leaving the tree, and also when the viewport is given another world.
            Node3DNotification::EXIT_WORLD => {
                // Godot keeps the result, for a `play()` from the last signals, when the node has lost its parent's.
                self.node.get_global_transform();
                if let Some(run) = self.state.run() {
                    run.guard_source.stop();
                }
            }
            Node3DNotification::EXIT_TREE => {
                if self.state.is_running_down() {
                    self.stop_at_once();
                }
                self.state.exit_tree();
                self.leave_tanks();
            }
            // A one-shot stays where it was made, unless the game gives it a parent to follow.
            Node3DNotification::UNPARENTED if self.one_shot.is_some() => self.node.set_as_top_level(false),
            _ => {}
        }
    }
}
