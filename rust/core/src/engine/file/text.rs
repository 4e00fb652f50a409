//! A file's text, without what editors leave in it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector takes its expectation from a country's web domain. Any Western one makes it expect Latin-1.
const WESTERN_DOMAIN: &[u8] = b"fr";
/// Byte-order marks also stand inside files that were joined, and old DOS editors end a file with Ctrl-Z.
const INVISIBLE: [char; 3] = ['\u{FEFF}', '\u{200B}', '\u{1A}'];

/// The text, with `\n` for each line end.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, _) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    text.replace(INVISIBLE, "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}
