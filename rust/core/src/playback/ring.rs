//! The last so many samples of a signal, written and read a block at a time.

pub struct Ring {
    samples: Vec<f32>,
    /// Where the next sample goes.
    next: usize,
}

impl Ring {
    pub fn new(length: usize) -> Self {
        Self { samples: vec![0.0; length], next: 0 }
    }

    /// The block is no longer than the ring.
    pub fn push(&mut self, block: &[f32]) {
        let (first, wrapped) = block.split_at(block.len().min(self.samples.len() - self.next));
        self.samples[self.next..][..first.len()].copy_from_slice(first);
        self.samples[..wrapped.len()].copy_from_slice(wrapped);
        self.next = (self.next + block.len()) % self.samples.len();
    }

    /// Adds the samples from `delay` before the next one on. The delay is from the block's length to the ring's.
    pub fn add_to(&self, block: &mut [f32], delay: usize, gain: f32) {
        let start = if delay > self.next { self.next + self.samples.len() - delay } else { self.next - delay };
        let (first, wrapped) = block.split_at_mut(block.len().min(self.samples.len() - start));
        for (part, samples) in [(first, &self.samples[start..]), (wrapped, &self.samples[..])] {
            part.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += gain * sample);
        }
    }
}
