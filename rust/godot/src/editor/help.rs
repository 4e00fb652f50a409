//! Mends the help for a heard sound's `type`. No Rust field can have that name, and the bindings file a member's help
//! under its field's.

use godot::sys;

/// After the bindings have given the editor their pages.
pub fn mend() {
    let pages = godot::docs::__gather_xml_docs().filter(|page| page.contains(r#"<class name="HammeriteAudioHeard"#));
    for page in pages.map(|page| page.replace(r#"<member name="sound_type""#, r#"<member name="type""#)) {
        // SAFETY: the text is UTF-8 of this length, and Godot has read it when the call returns.
        unsafe {
            sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(page.as_ptr().cast(), page.len() as i64)
        };
    }
}
