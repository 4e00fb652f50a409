//! Conversions, checks on arguments and the log. Nothing here knows a class of the addon.

pub mod arguments;
pub mod complain;
pub mod convert;
pub mod findings;
pub mod unchecked;
