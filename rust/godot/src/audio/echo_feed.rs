//! The audio thread's side of one voice's echoes.

use hammerite_core::playback::{BLOCK_FRAMES, EchoSender, Echoes, Shaper, StereoSample, Tone};

use super::shared_parameters::SharedParameters;

pub struct EchoFeed {
    sender: Option<EchoSender>,
    echoes: Echoes,
    /// Distance dulls an echo as it does the sound. What is on the sound's own route does not.
    shaper: Shaper,
    sample_rate: f32,
}

impl EchoFeed {
    pub fn new(shared: &SharedParameters, sample_rate: f32) -> Self {
        let (lines, echoes) = shared.echoes().lock().clone().unzip();
        let echoes = echoes.unwrap_or_default();
        let sender = lines.map(|lines| EchoSender::from_start(lines, echoes.clone(), sample_rate));
        Self { sender, echoes, shaper: Shaper::new(of_echoes(shared.tone()), sample_rate), sample_rate }
    }

    /// Once in each mix. While the main thread has the lock, the last echoes stand.
    pub fn follow(&mut self, shared: &SharedParameters) {
        let Some(wanted) = shared.echoes().try_lock() else { return };
        let Some((lines, echoes)) = &*wanted else { return self.echoes.clear() };
        if !self.sender.as_ref().is_some_and(|sender| sender.feeds(lines)) {
            self.sender = Some(EchoSender::joining(lines.clone(), self.sample_rate));
        }
        self.echoes.clone_from(echoes);
    }

    pub fn send(&mut self, dry: &[StereoSample], tone: Tone) {
        let Some(sender) = self.sender.as_mut().filter(|sender| sender.is_busy(&self.echoes)) else { return };
        let block = &mut [[0.0; 2]; BLOCK_FRAMES][..dry.len()];
        block.copy_from_slice(dry);
        self.shaper.glide(of_echoes(tone), block.len());
        self.shaper.shape(block);
        sender.send(block, &self.echoes);
    }
}

fn of_echoes(tone: Tone) -> Tone {
    Tone { shelf: tone.shelf, pitch: tone.pitch, ..Tone::PLAIN }
}
