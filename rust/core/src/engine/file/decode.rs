//! Bytes to text, in the encodings and line ends that editors save.

/// Every line of the result ends in `\n` alone.
pub fn text_of(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xFF, 0xFE, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(bytes, u16::from_be_bytes),
        _ if mostly_zero(bytes, 1) => utf16(bytes, u16::from_le_bytes),
        _ if mostly_zero(bytes, 0) => utf16(bytes, u16::from_be_bytes),
        _ => utf8_or_latin1(bytes),
    };
    // Byte-order marks also stand inside files that were joined. Old DOS editors end a file with Ctrl-Z.
    let invisible = ['\u{FEFF}', '\u{200B}', '\u{1A}', '\0'];
    text.replace(invisible, "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// In UTF-16 without a byte-order mark, every other byte of ASCII text is zero.
fn mostly_zero(bytes: &[u8], offset: usize) -> bool {
    let start = &bytes[..bytes.len().min(4096)];
    start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() > start.len() / 4
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

/// Byte by byte, because a file that two editors have saved can hold both.
fn utf8_or_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| match byte {
            // Windows keeps its curly quotes where Latin-1 has control characters.
            0x91 => '‘',
            0x92 => '’',
            0x93 => '“',
            0x94 => '”',
            _ => char::from(byte),
        }));
    }
    text
}
