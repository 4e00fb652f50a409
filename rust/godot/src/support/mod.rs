//! Conversions, checks on arguments, the log, and safe ways to hold what scripts own. Nothing here knows a class of the
//! addon's API.

pub mod arguments;
pub mod callable;
pub mod complain;
pub mod connection;
pub mod convert;
pub mod culprit;
pub mod deferred;
pub mod findings;
pub mod getter;
pub mod instance_list;
pub mod node_handle;
pub mod plain_value;
pub mod script_value;
pub mod space;
#[cfg(all(debug_assertions, target_os = "linux", target_env = "gnu"))]
mod thread_keys;
pub mod trimmed;
pub mod units;
