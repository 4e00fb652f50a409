//! Shares equal values. Levels repeat themselves, and a block that is built again mostly comes out as it was.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// By hash. Of two values with one hash, only the later is shared.
pub struct Pool<T>(Mutex<FxHashMap<u64, Weak<T>>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Hash + PartialEq> Pool<T> {
    pub fn share(&self, value: T) -> Arc<T> {
        let hash = FxBuildHasher.hash_one(&value);
        self.find(hash, |known| *known == value).unwrap_or_else(|| self.add(hash, value))
    }
}

impl<T> Pool<T> {
    pub fn find(&self, hash: u64, is_equal: impl FnOnce(&T) -> bool) -> Option<Arc<T>> {
        let known = self.0.lock().get(&hash)?.upgrade()?;
        is_equal(&known).then_some(known)
    }

    pub fn add(&self, hash: u64, value: T) -> Arc<T> {
        let mut values = self.0.lock();
        if values.len() == values.capacity() {
            values.retain(|_, value| value.strong_count() > 0);
            let room = values.len();
            values.reserve(room);
        }
        let value = Arc::new(value);
        values.insert(hash, Arc::downgrade(&value));
        value
    }

    /// The sum of `measure` over the values that are in use.
    pub fn sum(&self, measure: impl Fn(&T) -> usize) -> usize {
        self.0.lock().values().filter_map(Weak::upgrade).map(|value| measure(&value)).sum()
    }
}
