//! Godot's source, from Debian. Debian takes out the libraries that it packages itself, so their sources are put back.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::apt::Apt;
use crate::{cache, debian, files, process};

/// A released suite, whose libraries do not change.
const LIBRARY_SUITE: &str = "trixie";

/// Debian's package, Godot's folder in `thirdparty`, and the package's subfolders whose contents Godot has at the top.
const LIBRARIES: [(&str, &str, &[&str]); 7] = [
    ("zlib", "zlib", &[]),
    ("libzstd", "zstd", &["lib"]),
    ("libpng1.6", "libpng", &[]),
    ("mbedtls", "mbedtls", &[]),
    ("pcre2", "pcre2", &[]),
    ("libogg", "libogg", &["src", "include"]),
    ("libvorbis", "libvorbis", &["lib", "include"]),
];

/// What each library's own build would have made, from the defaults that it ships.
const DEFAULTS: [(&str, &str); 4] = [
    ("libpng/scripts/pnglibconf.h.prebuilt", "libpng/pnglibconf.h"),
    ("pcre2/src/config.h.generic", "pcre2/src/config.h"),
    ("pcre2/src/pcre2.h.generic", "pcre2/src/pcre2.h"),
    ("pcre2/src/pcre2_chartables.c.dist", "pcre2/src/pcre2_chartables.c"),
];

/// Godot's build names these, and has no use for them here. Later releases of PCRE2 split its two off.
const EMPTY: [&str; 3] = ["pcre2/src/pcre2_compile_cgroup.c", "pcre2/src/pcre2_match_next.c", "certs/ca-bundle.crt"];

/// The hashes and ciphers that Godot's core uses.
const MBEDTLS_OPTIONS: &str = "AES_C BASE64_C CIPHER_MODE_CBC CIPHER_MODE_CFB CTR_DRBG_C ENTROPY_C MD5_C MD_C \
    NO_DEFAULT_ENTROPY_SOURCES NO_PLATFORM_ENTROPY PLATFORM_C SHA1_C SHA256_C";

pub fn folder() -> Result<PathBuf> {
    let home = cache::folder("godot-source", |home| {
        let (source, third_party) = (home.join("godot"), home.join("godot/thirdparty"));
        debian::from_a_suite_with_godot(|apt| {
            extract(&apt.source("godot")?, &source)?;
            extract(&apt.source("recastnavigation")?, &third_party.join("recastnavigation"))
        })?;
        let apt = Apt::of_suite(LIBRARY_SUITE)?;
        for (package, name, raised) in LIBRARIES {
            let folder = third_party.join(name);
            extract(&apt.source(package)?, &folder)?;
            raised.iter().try_for_each(|subfolder| copy_contents(&folder.join(subfolder), &folder))?;
        }
        configure(&third_party)
    })?;
    Ok(home.join("godot"))
}

/// Keeps the files' times, so that a build that was cut short goes on where it was.
pub fn copy_contents(from: &Path, to: &Path) -> Result<()> {
    process::run(Command::new("cp").args(["--archive", "--no-target-directory"]).arg(from).arg(to))
}

fn extract(archive: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    process::run(Command::new("tar").args(["--extract", "--strip-components=1", "--file"]).arg(archive).current_dir(to))
}

fn configure(third_party: &Path) -> Result<()> {
    for (from, to) in DEFAULTS {
        files::copy(&third_party.join(from), &third_party.join(to))?;
    }
    let write = |name: &str, text: &str| files::write(&third_party.join(name), text);
    EMPTY.iter().try_for_each(|name| write(name, ""))?;
    let options: String = MBEDTLS_OPTIONS.split(' ').map(|option| format!("#define MBEDTLS_{option}\n")).collect();
    write("mbedtls/include/godot_core_mbedtls_config.h", &options)?;
    write("mbedtls/library/godot_core_mbedtls_platform.c", "#include \"platform.c\"\n#include \"platform_util.c\"\n")?;
    let types = [16, 32, 64].map(|n| format!("typedef int{n}_t ogg_int{n}_t;\ntypedef uint{n}_t ogg_uint{n}_t;\n"));
    write("libogg/ogg/config_types.h", &format!("#include <stdint.h>\n{}", types.concat()))
}
