//! Conversions, checks on arguments, the log, and safe ways to hold what scripts own. Nothing here knows a class of the
//! addon's API.

pub mod arguments;
pub mod complain;
pub mod convert;
pub mod culprit;
pub mod findings;
pub mod getter;
pub mod node_handle;
pub mod plain_value;
pub mod script_value;
pub mod space;
pub mod units;
