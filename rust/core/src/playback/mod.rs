//! From a route to what the player hears: where the sound seems to be, how loud, how dull, how its room rings, and when
//! to ask again.

mod aim;
mod attenuation;
mod budget;
mod doppler;
mod ears;
mod echo;
mod filter;
mod flight;
mod head;
mod head_table;
#[cfg(test)]
mod measuring;
mod meter;
mod mirrors;
mod parts;
mod passage;
mod reverb;
mod ring;
mod ringing;
mod room;
mod second_way;
mod shadow;
mod shaper;
mod shelf;
mod spread;
mod steering;
mod surfaces;
mod tank;

pub use aim::Aim;
pub use attenuation::{Attenuation, AttenuationModel, Fade, is_audible, thud_gain};
pub use budget::{RouteClaim, RouteQuery, choose_claims};
pub use doppler::{Velocity, doppler_pitch};
pub use ears::{Sides, mix_ears, pan_2d, pan_3d};
pub use echo::{EchoLines, EchoMixer, EchoSender, Echoes};
pub use flight::Flight;
pub use head::Binaural;
pub use meter::{Meter, Speech};
pub use mirrors::{Mirror, Reflection, echoes_of};
pub use parts::{shape_of_places, shape_of_sky};
pub use passage::{Passage, share_inside};
pub use reverb::Reverb;
pub use room::{Cast, Room, Surface};
pub use second_way::{SECOND_WAY_MARGIN, SecondWay, probes};
pub use shadow::Shadow;
pub use shaper::{Shaper, Tone};
pub use shelf::Shelf;
pub use spread::Spread;
pub use steering::{Placement, RouteShape, Steering};
pub use surfaces::first_surface;
pub use tank::{MAX_TANKS, Sender, Sends, Tank, TankInput};

/// Voices are shaped and sent on in blocks of at most so many frames. Gains and filters glide from one to the next.
pub const BLOCK_FRAMES: usize = 128;

/// In metres a second: the figure that `AudioStreamPlayer3D` uses.
pub const SPEED_OF_SOUND: f32 = 343.0;

/// Left and right.
pub type StereoSample = [f32; 2];

/// The share of the gap to its target that a value with time constant `lag` closes in `seconds`.
pub fn approach(seconds: f32, lag: f32) -> f32 {
    1.0 - (-seconds / lag).exp()
}

/// Of a block. The rest is silence.
fn mono_of(block: &[StereoSample]) -> [f32; BLOCK_FRAMES] {
    let mut mono = [0.0; BLOCK_FRAMES];
    mono.iter_mut().zip(block).for_each(|(sample, [left, right])| *sample = 0.5 * (left + right));
    mono
}

fn gain_of(decibels: f32) -> f32 {
    10.0_f32.powf(decibels / 20.0)
}

/// 0 up to `low` and 1 from `high` on, with no kink in between.
fn smooth_step((low, high): (f32, f32), value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
