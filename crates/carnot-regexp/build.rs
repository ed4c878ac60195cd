//! Writes the emoji sequences, which ICU4X lacks, as one string. Linking the `emojis` crate instead
//! would cost thousands of relocations at every start.

use std::path::Path;

fn main() -> std::io::Result<()> {
    let mut lines = Vec::new();
    for emoji in emojis::iter() {
        match emoji.skin_tones() {
            Some(variants) => lines.extend(variants.map(emojis::Emoji::as_str)),
            None => lines.push(emoji.as_str()),
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
    let directory = std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    std::fs::write(Path::new(&directory).join("emoji.txt"), lines.join("\n"))
}
