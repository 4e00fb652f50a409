//! Checks a library that may not be able to run here: its format, architecture, entry symbol and what it links to.

use anyhow::{Result, bail, ensure};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, Object};

use super::cross::GLIBC;
use super::inspect_web;
use crate::platform::{Platform, System};

const ENTRY: &str = "hammerite_audio_init";

/// The beginnings of the names of libraries that every installation of a system has.
fn system_libraries(system: System) -> &'static [&'static str] {
    match system {
        System::Linux => &["libc.so", "libm.so", "libdl.so", "libpthread.so", "ld-linux"],
        System::Windows => &["api-ms-win-", "kernel32.", "ntdll.", "bcryptprimitives.", "userenv.", "ws2_32."],
        System::MacOs => &["/usr/lib/"],
        System::Android => &["libc.so", "libm.so", "libdl.so", "liblog.so"],
        System::Web => &[],
    }
}

/// Says what was found.
pub fn check(platform: &Platform, bytes: &[u8]) -> Result<String> {
    if platform.system == System::Web {
        return inspect_web::check(bytes, ENTRY);
    }
    let slices = match MachOFatFile32::parse(bytes) {
        Ok(fat) => fat.arches().iter().map(|arch| arch.data(bytes)).collect::<Result<_, _>>()?,
        Err(_) => vec![bytes],
    };
    let files = slices.into_iter().map(object::File::parse).collect::<Result<Vec<_>, _>>()?;
    let found: Vec<Architecture> = files.iter().map(Object::architecture).collect();
    for target in platform.targets {
        let wanted = if target.starts_with("x86_64") { Architecture::X86_64 } else { Architecture::Aarch64 };
        ensure!(found.contains(&wanted), "it is for {found:?}, not {wanted:?}");
    }
    files.iter().try_for_each(|file| check_links(platform.system, file))?;
    let mut summary = format!("{found:?}, exports {ENTRY}, {} KiB", bytes.len() / 1024);
    if platform.system == System::Linux {
        let [major, minor] = newest_glibc(bytes);
        ensure!([major, minor] <= GLIBC, "it needs glibc {major}.{minor}");
        summary += &format!(", needs glibc {major}.{minor}");
    }
    Ok(summary)
}

fn check_links(system: System, file: &object::File) -> Result<()> {
    let entry = match (system, file.format()) {
        (System::Linux | System::Android, BinaryFormat::Elf) | (System::Windows, BinaryFormat::Pe) => ENTRY.to_owned(),
        (System::MacOs, BinaryFormat::MachO) => format!("_{ENTRY}"),
        (_, format) => bail!("its format is {format:?}"),
    };
    ensure!(
        file.exports()?.flatten().any(|export| export.name().name() == Some(entry.as_bytes())),
        "it does not export {entry}"
    );
    for import in file.imports()? {
        let library = String::from_utf8_lossy(import?.library()).to_lowercase();
        let is_there = library.is_empty() || system_libraries(system).iter().any(|name| library.starts_with(name));
        ensure!(is_there, "it links to {library}, which players may not have");
    }
    Ok(())
}

/// The versions that an ELF file needs are strings in it, such as `GLIBC_2.17`.
fn newest_glibc(bytes: &[u8]) -> [u32; 2] {
    let version = |string: &[u8]| {
        let mut numbers = str::from_utf8(string.strip_prefix(b"GLIBC_")?).ok()?.split('.').map(str::parse);
        Some([numbers.next()?.ok()?, numbers.next()?.ok()?])
    };
    bytes.split(|byte| *byte == 0).filter_map(version).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::PLATFORMS;

    #[test]
    fn glibc_versions_compare_as_numbers() {
        assert_eq!(newest_glibc(b"\0GLIBC_2.3.4\0GLIBC_2.34\0GLIBC_2.9\0GLIBC_PRIVATE\0"), [2, 34]);
    }

    #[test]
    fn another_program_is_no_platforms_library() {
        let this_test = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        for platform in &PLATFORMS {
            let problem = check(platform, &this_test).unwrap_err().to_string();
            let reasons = ["it is for", "its format is", "it does not export"];
            assert!(reasons.iter().any(|reason| problem.starts_with(reason)), "{}: {problem}", platform.name);
        }
    }
}
