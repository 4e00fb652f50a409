//! Export templates that Debian does not have, built from its sources so that the suites can run in them.
//!
//! They have no renderer, little or no optimisation, and only the modules that the tests use. Godot's code is unchanged.

pub mod browser;
mod compiler;
mod server;
mod source;
pub mod wine;

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::{Result, ensure};

use crate::platform::{Platform, WEB, WINDOWS};
use crate::{cache, debian, files, process, tools};

#[derive(Clone, Copy, PartialEq, Debug, clap::ValueEnum)]
pub enum Engine {
    /// Windows on x86_64, under Wine
    Windows,
    /// The web without threads, in Chromium
    Web,
    /// Linux, in an engine without 3D, navigation or any module that a 2D game can spare
    #[value(name = "trimmed-2d")]
    Trimmed2d,
    /// Linux, in an engine without 2D physics, navigation, CSG or GridMap
    #[value(name = "trimmed-3d")]
    Trimmed3d,
}

const OPTIONS: &str = "target=template_debug optimize=none debug_symbols=no warnings=no scu_build=yes scu_limit=64 \
    disable_path_overrides=no modules_enabled_by_default=no vulkan=no opengl3=no sdl=no accesskit=no brotli=no \
    builtin_certs=no builtin_pcre2_with_jit=no";
const TRIMMED_OPTIONS: &str = "platform=linuxbsd use_llvm=yes use_static_cpp=no x11=no wayland=no alsa=no pulseaudio=no \
    dbus=no speechd=no fontconfig=no udev=no disable_navigation_2d=yes disable_navigation_3d=yes disable_xr=yes \
    disable_advanced_gui=yes";

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Windows => "windows",
            Self::Web => "web",
            Self::Trimmed2d => "trimmed-2d",
            Self::Trimmed3d => "trimmed-3d",
        }
    }

    /// Whose library it loads. None for this machine's.
    pub fn platform(self) -> Option<&'static Platform> {
        match self {
            Self::Windows => Some(&WINDOWS),
            Self::Web => Some(&WEB),
            Self::Trimmed2d | Self::Trimmed3d => None,
        }
    }

    /// The folder with the engine's files. The first call takes about 35 minutes of one processor.
    pub fn build(self) -> Result<PathBuf> {
        let can_build = debian::is_host() && env::consts::ARCH == "x86_64";
        ensure!(can_build, "the engine for `--platform {}` is built on Debian for x86_64 only", self.name());
        cache::folder(&format!("godot-{}", self.name()), |home| {
            let tree = home.join("build");
            source::copy_contents(&source::folder()?, &tree)?;
            self.compile(&tree)?;
            self.keep(&tree.join("bin"), home)?;
            Ok(fs::remove_dir_all(tree)?)
        })
    }

    fn compile(self, tree: &Path) -> Result<()> {
        let clang = compiler::folder()?;
        let mut scons = compiler::scons(&clang);
        scons.current_dir(tree).arg(format!("--jobs={}", thread::available_parallelism()?)).arg("--silent");
        scons.args(OPTIONS.split(' '));
        match self {
            Self::Windows => {
                scons.args("platform=windows arch=x86_64 use_llvm=yes windows_subsystem=console d3d12=no".split(' '));
                scons.arg(format!("mingw_prefix={}", clang.display()))
            }
            // Unoptimised, the suites take longer than this adds to the build, and no frame's time means anything. At a higher
            // level the linker runs Binaryen, and conda-forge's is too old for that.
            Self::Web => scons
                .args("platform=web dlink_enabled=yes threads=no optimize=custom ccflags=-O1 linkflags=-O1".split(' ')),
            Self::Trimmed2d => scons.args(TRIMMED_OPTIONS.split(' ')).arg("disable_3d=yes"),
            Self::Trimmed3d => scons.args(TRIMMED_OPTIONS.split(' ')).arg("disable_physics_2d=yes"),
        };
        let modules = ["gdscript", "text_server_fb"].into_iter().chain(self.further_modules().split(' '));
        scons.args(modules.map(|module| format!("module_{module}_enabled=yes")));
        let programs = if self == Self::Web { tools::emscripten()? } else { vec![clang.join("bin")] };
        process::run(scons.env("PATH", tools::path_with(&programs)?))
    }

    fn further_modules(self) -> &'static str {
        match self {
            Self::Windows | Self::Web => {
                "godot_physics_2d godot_physics_3d navigation_2d navigation_3d csg gridmap interactive_music noise ogg \
                vorbis mp3 regex"
            }
            Self::Trimmed2d => "godot_physics_2d",
            Self::Trimmed3d => "godot_physics_3d",
        }
    }

    fn keep(self, bin: &Path, home: &Path) -> Result<()> {
        match self {
            Self::Windows => {
                files::copy(&bin.join("godot.windows.template_debug.x86_64.llvm.exe"), &home.join("godot.exe"))
            }
            Self::Web => source::copy_contents(&bin.join(".web_zip"), home),
            Self::Trimmed2d | Self::Trimmed3d => {
                files::copy(&bin.join("godot.linuxbsd.template_debug.x86_64.llvm"), &home.join("godot"))
            }
        }
    }
}
