//! The classes that games put in a scene or call. Each converts, delegates and emits.

mod captions;
mod door;
pub mod emitter;
pub mod emitter_2d;
mod emitter_class;
pub mod emitter_settings;
mod hammerite_audio;
pub mod hearing;
pub mod manager;
pub mod manager_2d;
mod manager_class;
pub mod mixer;
pub mod noise_area;
mod one_shot;
pub mod portal;
pub mod portal_2d;
mod portal_class;
pub mod portal_state;
pub mod receiver;
