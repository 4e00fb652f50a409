//! How a sound gets to an ear.
//!
//! The `Router` holds the copy of the level, and makes a `Job` of each batch of requests. The job asks the navigation
//! `server`, and shares the ears among the threads. On each, `search` tries every kind of way, and keeps the cheapest.

mod answer;
mod conditions;
mod cost;
mod direct;
mod estimate;
mod job;
mod links;
mod mend;
mod outlets;
mod pair;
mod router;
mod rules;
mod search;
mod server;
mod side_view;
mod snapshot;
mod sneaking;
mod spread;
mod versions;

pub use crate::geometry::{Door, Ear, Frame, Request};
pub use crate::medium::{AirSettings, Limit};
pub use crate::walk::{Lattice, Links};
pub use answer::{Answer, Barriers, Route};
pub use conditions::Conditions;
pub use job::{Job, Pace};
pub use links::{Shortcuts, SoundLink};
pub use router::Router;
pub use rules::{PathFinder, Rules, WallLoss};
pub use server::NavigationServer;
pub use side_view::ground_under;
pub use spread::{Disc, Spread};
