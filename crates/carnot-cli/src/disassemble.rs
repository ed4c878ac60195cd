//! Machine code as text.

use std::fmt::Write;

use iced_x86::{Decoder, DecoderOptions};

pub fn disassemble(code: &[u8], address: usize) -> String {
    let decoder = Decoder::with_ip(64, code, address as u64, DecoderOptions::NONE);
    decoder.into_iter().fold(String::new(), |mut text, instruction| {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{:x}  {instruction}", instruction.ip());
        text
    })
}
