//! Numbers from 0 up, in sets that can be joined.

/// For each number: a lower one of its set, or itself if it is the first.
pub struct Sets(Vec<u32>);

impl Sets {
    /// Each number alone.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.first_of(a), self.first_of(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The lowest number of the set.
    pub fn first_of(&mut self, mut number: u32) -> u32 {
        while self.0[number as usize] != number {
            // Halving the chain keeps the next walk short.
            self.0[number as usize] = self.0[self.0[number as usize] as usize];
            number = self.0[number as usize];
        }
        number
    }
}
