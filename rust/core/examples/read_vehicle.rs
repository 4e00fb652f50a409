//! Prints the engine sounds of a vehicle's `.ini` file: `cargo run --example read_vehicle FILE`.

use std::process::ExitCode;

use hammerite_core::engine::VehicleFile;

fn describe(path: &str) -> Result<(), String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    for tag in VehicleFile::read(&bytes).and_then(|file| file.tags()).map_err(|problem| problem.in_file(path))? {
        println!("{}: {} on {:?}\n  {:?}", tag.name, tag.stream, tag.parts, tag.sound);
        for (name, layers) in [("layer", &tag.layers), ("coast layer", &tag.coast_layers)] {
            for (stream, drive) in layers {
                println!("  {name} at {drive}: {}", stream.path);
            }
        }
        for (name, stream) in [("start", &tag.start_sound), ("stop", &tag.stop_sound)] {
            if let Some(stream) = stream {
                println!("  {name}: {}", stream.path);
            }
        }
        for warning in &tag.warnings {
            eprintln!("warning: {}", warning.in_file(path));
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let path = std::env::args().nth(1).ok_or("usage: read_vehicle FILE".to_owned());
    match path.and_then(|path| describe(&path)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
