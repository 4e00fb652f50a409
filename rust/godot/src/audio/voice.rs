//! One sounding copy of a stream, and how it is taken back from the audio server.
//!
//! The server keeps its playbacks until after Godot has unregistered our classes, and would then call into one that is
//! gone. So it gets a shell of Godot's own, a one-voice `AudioStreamPlaybackPolyphonic`, which can be emptied at any time.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use godot::classes::audio_server::PlaybackType;
use godot::classes::{
    AudioServer, AudioStreamPlayback, AudioStreamPlaybackPolyphonic, AudioStreamPolyphonic, IAudioStream,
};
use godot::prelude::*;

use super::muffler::{HammeriteAudioMuffler, Progress};
use super::program::Feed;
use super::shared_parameters::SharedParameters;
use super::start_signal::StartSignal;
use crate::support::instance_list::InstanceList;

thread_local! {
    /// The shells that the server may still hold.
    static SHELLS: RefCell<InstanceList> = const { RefCell::new(InstanceList::new()) };
}

/// A stream whose playback is the one that it was last handed.
#[derive(GodotClass)]
#[class(init, internal, base = AudioStream)]
pub struct HammeriteAudioHandover {
    next: Cell<Option<Gd<AudioStreamPlayback>>>,
}

#[godot_api]
impl IAudioStream for HammeriteAudioHandover {
    fn instantiate_playback(&self) -> Option<Gd<AudioStreamPlayback>> {
        self.next.take()
    }

    fn is_monophonic(&self) -> bool {
        false
    }
}

pub type Shell = Gd<AudioStreamPlaybackPolyphonic>;

/// Makes a shell and has `play` start it, on a player whose stream is `handover`. It is silent, and never ends, until it
/// gets a voice.
pub fn play_shell(handover: &Gd<HammeriteAudioHandover>, play: impl FnOnce()) -> Option<Shell> {
    let mut one_voice = AudioStreamPolyphonic::new_gd();
    one_voice.set_polyphony(1);
    let shell: Shell = one_voice.instantiate_playback()?.try_cast().ok()?;
    SHELLS.with_borrow_mut(|shells| shells.push(shell.instance_id()));
    handover.bind().next.set(Some(shell.clone().upcast()));
    play();
    Some(shell)
}

pub struct Voice {
    /// Of the program's main stream.
    pub inner: Option<Gd<AudioStreamPlayback>>,
    pub shell: Shell,
    /// It was cut off to make room or is running down, and is fading out.
    pub is_cut: bool,
    slot: i64,
    progress: Arc<Progress>,
    has_flight: bool,
    /// Tells an engine to run down.
    is_stopped: Option<Arc<AtomicBool>>,
}

impl Voice {
    pub fn new(
        inner: Option<Gd<AudioStreamPlayback>>,
        feed: Feed,
        mut shell: Shell,
        shared: &Arc<SharedParameters>,
        handover: &Gd<HammeriteAudioHandover>,
        signal: Option<Arc<StartSignal>>,
    ) -> Self {
        let progress = Arc::new(Progress { signal, ..Progress::default() });
        let is_stopped = if let Feed::Engine(_, is_stopped) = &feed { Some(is_stopped.clone()) } else { None };
        let muffler = HammeriteAudioMuffler::new(feed, shared.clone(), progress.clone());
        let has_flight = muffler.has_flight();
        handover.bind().next.set(Some(Gd::from_object(muffler).upcast()));
        let slot = shell.play_stream_ex(handover).playback_type(PlaybackType::STREAM).done();
        Self { inner, shell, is_cut: false, slot, progress, has_flight, is_stopped }
    }

    /// Lets an engine play to its end. Returns false for any other voice.
    pub fn run_down(&mut self) -> bool {
        let Some(is_stopped) = &self.is_stopped else { return false };
        is_stopped.store(true, Ordering::Relaxed);
        self.is_cut = true;
        true
    }

    pub fn cut(&mut self) {
        self.is_cut = true;
        if self.has_flight {
            self.progress.is_stopped.store(true, Ordering::Relaxed);
        } else {
            self.shell.stop_stream(self.slot);
        }
    }

    /// What it has played goes on arriving after it is cut.
    pub fn has_flight(&self) -> bool {
        self.has_flight
    }

    /// Whether it is over, about to be, or only still in flight.
    pub fn is_ending(&self) -> bool {
        self.is_cut || self.progress.has_ended.load(Ordering::Acquire)
    }

    /// Whether the audio thread has left the shell.
    pub fn is_over(&self) -> bool {
        self.is_ending() && !self.shell.is_stream_playing(self.slot)
    }
}

/// For quitting in mid-sound: empties every shell, and gives the audio thread one mix to drop them, or they would leak.
pub fn recall_all() {
    let shells: Vec<Gd<AudioStreamPlayback>> = SHELLS.take().into_living().collect();
    if shells.is_empty() {
        return;
    }
    for mut shell in shells {
        shell.stop();
    }
    // Without threads, the mixer runs between the frames, and cannot be waited for.
    if cfg!(feature = "threads") {
        wait_for_a_mix();
    }
}

fn wait_for_a_mix() {
    let mut server = AudioServer::singleton();
    let since = Instant::now();
    let has_mixed = |server: &Gd<AudioServer>| server.get_time_since_last_mix() < since.elapsed().as_secs_f64() - 0.001;
    while !has_mixed(&server) && since.elapsed() < Duration::from_millis(500) {
        std::thread::sleep(Duration::from_millis(1));
    }
    // That mix holds the lock until it is complete.
    server.lock();
    server.unlock();
}
