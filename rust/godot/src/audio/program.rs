//! What a voice plays, and how the audio thread reads it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{AudioServer, AudioStream, AudioStreamPlayback};
use godot::prelude::*;
use hammerite_core::engine::{Clip, Layer, LayerKind, Mix, Samples};
use hammerite_core::playback::{EchoMixer, Spread, StereoSample, Tank};

use super::shared_parameters::SharedParameters;
use super::stream_reader::StreamReader;

#[derive(Clone, PartialEq)]
pub enum Program {
    /// A stream, as a plain player plays it.
    Plain(Gd<AudioStream>),
    /// A stream that is started again whenever it ends.
    Looped(Gd<AudioStream>),
    Engine(EngineProgram),
}

/// A start sound, then loops that follow the shared mix target, then a stop sound.
#[derive(Clone, PartialEq)]
pub struct EngineProgram {
    /// Each with its kind, and the drive at which it was recorded.
    pub layers: Vec<(Gd<AudioStream>, LayerKind, f32)>,
    pub start: Option<Gd<AudioStream>>,
    pub stop: Option<Gd<AudioStream>>,
}

/// A program that has been started.
pub enum Feed {
    Plain(StreamReader),
    Looped(StreamReader),
    /// Once the main thread sets the flag, the engine runs down and ends.
    Engine(Box<Mix<StreamReader>>, Arc<AtomicBool>),
    /// A room's reverb, which belongs to no emitter.
    Tank(Box<Tank>, Box<Spread>),
    /// Nor do the first echoes of a bus.
    Echoes(Box<EchoMixer>),
}

impl Program {
    /// The stream whose playback scripts are shown: of an engine's, the first loop.
    pub fn main_stream(&self) -> Option<&Gd<AudioStream>> {
        match self {
            Self::Plain(stream) | Self::Looped(stream) => Some(stream),
            Self::Engine(engine) => engine.layers.first().map(|(stream, ..)| stream),
        }
    }

    /// For an engine that is running already.
    pub fn skip_start_sound(&mut self) {
        if let Self::Engine(engine) = self {
            engine.start = None;
        }
    }

    /// `main` is a playback of `main_stream`. It is started at `from`.
    pub fn start(&self, main: Option<Gd<AudioStreamPlayback>>, from: f32, shared: &SharedParameters) -> Option<Feed> {
        let main = self.main_stream().zip(main).and_then(|(stream, playback)| started(stream, playback, from));
        let engine = match self {
            Self::Plain(_) => return main.map(Feed::Plain),
            Self::Looped(_) => return main.map(Feed::Looped),
            Self::Engine(engine) => engine,
        };
        let open = |stream: &Gd<AudioStream>| started(stream, stream.clone().instantiate_playback()?, 0.0);
        let readers = [main].into_iter().chain(engine.layers.iter().skip(1).map(|(stream, ..)| open(stream)));
        let layers = readers
            .zip(&engine.layers)
            .filter_map(|(reader, &(_, kind, drive))| Some(Layer { samples: reader?, kind, drive }));
        let clip = |stream: &Option<Gd<AudioStream>>| {
            let stream = stream.as_ref()?;
            let reader = open(stream)?;
            // A randomizer knows its length only now that it has chosen.
            Some(Clip::new(reader, stream.get_length() as f32))
        };
        let sample_rate = AudioServer::singleton().get_mix_rate();
        let mix = Mix::new(layers.collect(), clip(&engine.start), clip(&engine.stop), shared.mix_target(), sample_rate);
        Some(Feed::Engine(Box::new(mix), Arc::default()))
    }
}

fn started(stream: &Gd<AudioStream>, mut playback: Gd<AudioStreamPlayback>, from: f32) -> Option<StreamReader> {
    playback.start_ex().from_pos(f64::from(from)).done();
    StreamReader::new(stream, playback)
}

impl Feed {
    /// Returns how many frames it has filled. Only a feed that has ended, or an empty loop, leaves some.
    pub fn read(&mut self, block: &mut [StereoSample], rate: f32, shared: &SharedParameters) -> usize {
        match self {
            Self::Plain(reader) => reader.read(block, rate),
            Self::Looped(reader) => reader.read_looped(block, rate),
            Self::Engine(mix, _) if mix.has_ended() => 0,
            Self::Engine(mix, is_stopped) => {
                if is_stopped.load(Ordering::Relaxed) {
                    mix.stop();
                }
                mix.fill(block, shared.mix_target(), rate);
                block.len()
            }
            Self::Echoes(mixer) => {
                mixer.fill(block, shared.to_head(), shared.aim().is_binaural);
                block.len()
            }
            Self::Tank(tank, _) => {
                tank.fill(block);
                block.len()
            }
        }
    }
}
