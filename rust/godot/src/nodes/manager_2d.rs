//! `HammeriteAudioManager2D`.

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;

use super::hearing::HammeriteAudioHearing2D;
use super::manager_class::manager_class;
use super::mixer::HammeriteAudioMixer2D;

manager_class! {
    /// Carries sound through one 2D level. Put one anywhere in it.
    ///
    /// It serves the whole `World2D` that it is in; of several there, the newest does. Tile maps, static bodies and
    /// navigation regions are found by themselves. A game that has none gives it its walls with `set_solid_cells`.
    struct HammeriteAudioManager2D: Node2D, INode2D, CanvasItemNotification {
        /// Positions are pixels, while ranges, losses and distances are metres. With tiles of about a pace, set it to
        /// the size of a tile.
        #[export(range = (1.0, 512.0, 0.1, or_greater, or_less, suffix = "px/m"))]
        #[var(get, set)]
        pixels_per_meter: PhantomVar<f32>,
        /// A pixel down the screen counts as so many across it. Set it to 2 for the usual isometric map, whose tiles are
        /// twice as wide as high.
        #[export(range = (0.1, 10.0, 0.001))]
        #[var(get, set)]
        vertical_scale: PhantomVar<f32>,
        /// For a platformer. Gravity points down the screen, so a sound's `estimated_position` and an earshot's `points`
        /// are on the ground.
        #[export]
        #[var(get, set)]
        side_view: PhantomVar<bool>,
    }
    routes {}
    playback {}
    hearing = HammeriteAudioHearing2D, mixer = HammeriteAudioMixer2D, flags = flags_2d_navigation, flags_2d_physics;
    impl {
        /// Makes these cells walls, in place of those that were given before. Each is `cell_size` pixels large, and the
        /// top left corner of the cell (0, 0) lies at the manager. It counts at once.
        #[func]
        fn set_solid_cells(&mut self, cells: List<Vector2i>, cell_size: Vector2) {
            self.state.grid.replace(&cells.0, cell_size);
        }

        /// Builds or digs out one cell of the grid of `set_solid_cells`. It counts at once.
        #[func]
        fn set_cell_solid(&mut self, cell: Vector2i, solid: bool) {
            self.state.grid.set(cell, solid);
        }

        /// Whether the cell is a wall in the grid of `set_solid_cells`.
        #[func]
        fn is_cell_solid(&self, cell: Vector2i) -> bool {
            self.state.grid.has(cell)
        }

        /// Lets sound through one cell of the grid of `set_solid_cells` at a loss of so many metres, as through a shut door.
        /// At 0 the cell is a wall or open again, as it was. `set_cell_solid` and `set_solid_cells` remove the loss too.
        #[func]
        fn set_cell_loss(&mut self, cell: Vector2i, meters: f64) {
            self.state.grid.set_loss(cell, meters);
        }

        /// What `set_cell_loss` has given the cell, or 0.
        #[func]
        fn get_cell_loss(&self, cell: Vector2i) -> f64 {
            self.state.grid.loss(cell).into()
        }

        #[func]
        fn get_vertical_scale(&self) -> f32 {
            self.state.settings.units.vertical_scale
        }

        #[func]
        fn set_vertical_scale(&mut self, scale: f32) {
            self.state.set_vertical_scale(scale);
        }

        #[func]
        fn get_side_view(&self) -> bool {
            self.state.settings.side_view
        }

        #[func]
        fn set_side_view(&mut self, enabled: bool) {
            self.state.change(|state| state.settings.side_view = enabled);
        }

        #[func]
        fn get_pixels_per_meter(&self) -> f32 {
            self.state.settings.units.per_metre
        }

        #[func]
        fn set_pixels_per_meter(&mut self, pixels: f32) {
            self.state.set_pixels_per_meter(pixels);
        }
    }
}
