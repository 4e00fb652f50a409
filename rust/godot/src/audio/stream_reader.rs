//! Reads the user's playback on the audio thread, past the bindings.
//!
//! An ordinary call checks that its object is alive, under two locks that the main thread takes for its own calls.

use godot::classes::{AudioStream, AudioStreamPlayback};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use hammerite_core::engine::Samples;
use hammerite_core::playback::StereoSample;

use crate::support::script_value::ScriptValue;

/// Godot's hashes of the two methods' signatures, from `extension_api.json` of 4.4. Later versions keep them working.
const MIX_AUDIO: (&str, i64) = ("mix_audio", 3341291446);
const START: (&str, i64) = ("start", 1958160172);
/// One mix of Godot's. Each call to `mix_audio` allocates, so it is made once for each.
const FRAMES_AHEAD: usize = 512;

pub struct StreamReader {
    /// Keeps `object` alive.
    _playback: Gd<AudioStreamPlayback>,
    /// A generator's playback reads its stream without holding it, and is still mixed while it fades out.
    _stream: ScriptValue,
    object: sys::GDExtensionObjectPtr,
    mix_audio: sys::GDExtensionMethodBindPtr,
    start: sys::GDExtensionMethodBindPtr,
    frames: PackedVector2Array,
    /// How many of `frames` have been passed on.
    used: usize,
    /// The stream has ended within `frames`.
    has_ended: bool,
}

impl StreamReader {
    /// `None` in a Godot that has dropped either method, which it then reports itself.
    pub fn new(stream: &Gd<AudioStream>, playback: Gd<AudioStreamPlayback>) -> Option<Self> {
        let method = |(name, hash): (&str, i64)| {
            let (class, name) = (StringName::from("AudioStreamPlayback"), StringName::from(name));
            // SAFETY: both names outlive the call.
            let bind =
                unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash) };
            (!bind.is_null()).then_some(bind)
        };
        let (mix_audio, start) = (method(MIX_AUDIO)?, method(START)?);
        // Each mix then frees as much as it takes. On the web, Godot loses a mix in which the heap has to grow.
        let frames = PackedVector2Array::from(&[Vector2::ZERO; FRAMES_AHEAD]);
        Some(Self {
            object: playback.obj_sys(),
            _playback: playback,
            _stream: ScriptValue(stream.to_variant()),
            mix_audio,
            start,
            frames,
            used: FRAMES_AHEAD,
            has_ended: false,
        })
    }

    fn read_ahead(&mut self, rate: f32) {
        let (rate, count) = (f64::from(rate), FRAMES_AHEAD as i64);
        let arguments: [sys::GDExtensionConstTypePtr; 2] = [(&raw const rate).cast(), (&raw const count).cast()];
        // SAFETY: the hash vouches for `(float, int) -> PackedVector2Array`. Those pass as `f64` and `i64`, and the result is
        // assigned to an array that exists.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                self.mix_audio,
                self.object,
                arguments.as_ptr(),
                self.frames.sys_mut(),
            );
        }
        (self.used, self.has_ended) = (0, self.frames.len() < FRAMES_AHEAD);
    }
}

impl Samples for StreamReader {
    fn read(&mut self, block: &mut [StereoSample], rate: f32) -> usize {
        let mut filled = 0;
        loop {
            let unused = &self.frames.as_slice()[self.used..];
            let count = unused.len().min(block.len() - filled);
            for (frame, mixed) in block[filled..].iter_mut().zip(unused) {
                *frame = [mixed.x, mixed.y];
            }
            filled += count;
            self.used += count;
            if filled == block.len() || self.has_ended {
                return filled;
            }
            self.read_ahead(rate);
        }
    }

    fn rewind(&mut self) {
        (self.used, self.has_ended) = (self.frames.len(), false);
        let from = 0.0_f64;
        let arguments: [sys::GDExtensionConstTypePtr; 1] = [(&raw const from).cast()];
        // SAFETY: the hash vouches for `(float) -> void`.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                self.start,
                self.object,
                arguments.as_ptr(),
                std::ptr::null_mut(),
            );
        }
    }
}
