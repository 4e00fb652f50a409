//! What playback asks of the level besides routes.
