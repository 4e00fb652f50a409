//! The manager's settings for what the player hears.

#[derive(Clone, Copy, PartialEq)]
pub struct Acoustics {
    /// Multiplies how strongly rooms ring. 0 for not at all.
    pub room_reverb: f32,
    /// The share of a sound's energy that a surface swallows, unless its collider says otherwise.
    pub absorption: f32,
    /// From 0 to 1: how much of a sound the player gets straight through walls.
    pub wall_bleed: f32,
    /// From 0 to 1: the share, in dB, of what physics takes behind a corner.
    pub corner_loss: f32,
    /// In metres a second. None while the player hears sounds at once.
    pub flight_speed: Option<f32>,
    pub doppler_strength: f32,
}

impl Default for Acoustics {
    fn default() -> Self {
        Self {
            room_reverb: 0.0,
            absorption: 0.2,
            wall_bleed: 0.0,
            corner_loss: 0.5,
            flight_speed: None,
            doppler_strength: 1.0,
        }
    }
}
