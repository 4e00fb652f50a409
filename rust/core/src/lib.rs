//! The rules of hearing, as plain functions on plain data. Time, randomness and geometry are passed in.

mod air;
pub mod doors;
pub mod earshot;
pub mod engine;
pub mod extent;
pub mod geometry;
pub mod hearing;
mod medium;
pub mod mesh;
mod plane;
pub mod playback;
pub mod route;
mod sets;
pub mod threads;
mod walk;
