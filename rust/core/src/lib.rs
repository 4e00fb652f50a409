//! The rules of hearing, as plain functions on plain data. Time, randomness and geometry are passed in.

pub mod air;
pub mod engine;
pub mod geometry;
pub mod hearing;
pub mod mesh;
pub mod playback;
pub mod route;
pub mod threads;
