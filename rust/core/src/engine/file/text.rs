//! A file's text, without what editors leave in it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::problem::quoted;

/// The detector takes its expectation from a country's web domain. Any Western one makes it expect Latin-1.
const WESTERN_DOMAIN: &[u8] = b"fr";
/// Byte-order marks also stand inside files that were joined, and old DOS editors end a file with Ctrl-Z. Without the
/// zeros, UTF-16 that lacks its mark reads as Latin-1.
const INVISIBLE: [char; 4] = ['\u{FEFF}', '\u{200B}', '\u{1A}', '\0'];

/// The text, with `\n` for each line end, and the encoding that it was read in.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and learns nothing from a line of ASCII.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    let (text, encoding, _) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    (text.replace(INVISIBLE, "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"), encoding)
}

/// A warning for a name that may not be the one that was typed.
pub fn garbled_name_warning(name: &str, encoding: &'static Encoding) -> Option<String> {
    let is_supported = [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252].contains(&encoding);
    let is_no_letter = |letter: char| letter == char::REPLACEMENT_CHARACTER || (letter.is_control() && letter != '\t');
    // In a file that two editors have saved, a name in UTF-8 can stand beside a comment in Latin-1.
    let looks_like_utf8 =
        encoding == WINDOWS_1252 && encoding.encode(name).0.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    if (is_supported || name.is_ascii()) && !name.contains(is_no_letter) && !looks_like_utf8 {
        return None;
    }
    Some(format!(
        "{} may be misread, since the file was taken for {}. Save it as UTF-8.",
        quoted(name),
        encoding.name()
    ))
}
