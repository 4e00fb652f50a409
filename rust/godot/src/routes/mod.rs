//! The classes through which games ask for routes and shape them.

mod door;
pub mod mixer;
pub mod portal;
pub mod route;
