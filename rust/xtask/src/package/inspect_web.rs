//! Checks that the web's library asks for nothing that one of Godot's official templates may lack.

use anyhow::{Result, bail, ensure};
use wasmparser::{Parser, Payload, TypeRef};

/// What a library for exceptions of either kind imports. Godot is built without them.
const OF_EXCEPTIONS: [&str; 4] = ["invoke_", "__cxa_", "_Unwind_", "__resumeException"];

/// Says what was found.
pub fn check(bytes: &[u8], entry: &str) -> Result<String> {
    ensure!(Parser::is_core_wasm(bytes), "its format is not WebAssembly");
    let (mut is_side_module, mut has_entry, mut functions) = (false, false, 0);
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::CustomSection(section) => is_side_module |= section.name() == "dylink.0",
            Payload::ExportSection(exports) => has_entry = exports.into_iter().flatten().any(|it| it.name == entry),
            Payload::ImportSection(imports) => {
                for import in imports {
                    let import = import?;
                    check_import(import.name, import.ty)?;
                    functions += usize::from(matches!(import.ty, TypeRef::Func(_)));
                }
            }
            _ => {}
        }
    }
    ensure!(is_side_module, "it is no side module");
    ensure!(has_entry, "it does not export {entry}");
    Ok(format!("WebAssembly, exports {entry}, {} KiB, imports {functions} functions", bytes.len() / 1024))
}

fn check_import(name: &str, kind: TypeRef) -> Result<()> {
    match kind {
        TypeRef::Memory(memory) if memory.shared => bail!("it needs threads"),
        TypeRef::Tag(_) => bail!("it needs exceptions, for {name}"),
        _ if OF_EXCEPTIONS.iter().any(|start| name.starts_with(start)) => bail!("it needs exceptions, for {name}"),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A side module that exports "init", with one import: the bytes after its name say what that is.
    fn module(import: &str, kind: &[u8]) -> Vec<u8> {
        let section = |id: u8, body: &[u8]| [&[id, body.len() as u8], body].concat();
        let imports = [b"\x01\x03env", &[import.len() as u8][..], import.as_bytes(), kind].concat();
        let sections = [section(0, b"\x08dylink.0"), section(2, &imports), section(7, b"\x01\x04init\0\0")];
        [b"\0asm\x01\0\0\0".to_vec(), sections.concat()].concat()
    }

    #[test]
    fn threads_and_exceptions_are_refused() {
        let (function, tag, shared_memory) = (&[0, 0], &[4, 0, 0], &[2, 3, 1, 1]);
        assert!(check(&module("sinf", function), "init").is_ok());
        for (module, entry, problem) in [
            (module("sinf", function), "main", "does not export"),
            (module("invoke_vi", function), "init", "exceptions"),
            (module("__cpp_exception", tag), "init", "exceptions"),
            (module("memory", shared_memory), "init", "threads"),
        ] {
            assert!(check(&module, entry).is_err_and(|error| error.to_string().contains(problem)), "{problem}");
        }
    }
}
