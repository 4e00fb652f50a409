//! Work that the main thread may leave for a later tick.

use std::time::Instant;

/// With no deadline, all has to be done now.
pub fn has_time(deadline: Option<Instant>) -> bool {
    deadline.is_none_or(|deadline| Instant::now() < deadline)
}
