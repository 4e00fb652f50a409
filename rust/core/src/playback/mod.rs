//! From a route to what the player hears: where the sound seems to be, how loud, how dull, and when to ask again.

mod attenuation;
mod budget;
mod doppler;
mod low_pass;
mod shaper;
mod steering;

pub use attenuation::{Attenuation, AttenuationModel};
pub use budget::{RouteClaim, RouteQuery, choose};
pub use doppler::{Velocity, doppler_pitch};
pub use shaper::{Shaper, StereoSample, Tone};
pub use steering::{Placement, RouteShape, Steering};

/// The share of the gap to its target that a value with time constant `lag` closes in `seconds`.
pub fn approach(seconds: f32, lag: f32) -> f32 {
    1.0 - (-seconds / lag).exp()
}
