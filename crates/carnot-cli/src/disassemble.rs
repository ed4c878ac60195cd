//! Machine code as text.

pub fn disassemble(code: &[u8], address: usize) -> String {
    instructions(code, address as u64).map(|(address, text)| format!("{address:x}  {text}\n")).collect()
}

#[cfg(not(target_arch = "aarch64"))]
fn instructions(code: &[u8], address: u64) -> impl Iterator<Item = (u64, String)> {
    let decoder = iced_x86::Decoder::with_ip(64, code, address, iced_x86::DecoderOptions::NONE);
    decoder.into_iter().map(|instruction| (instruction.ip(), instruction.to_string()))
}

#[cfg(target_arch = "aarch64")]
fn instructions(code: &[u8], address: u64) -> impl Iterator<Item = (u64, String)> {
    use yaxpeax_arch::{Decoder, U8Reader};

    let decoder = yaxpeax_arm::armv8::a64::InstDecoder::default();
    let decode = move |word| decoder.decode(&mut U8Reader::new(word)).map_or("(bad)".into(), |it| it.to_string());
    (address..).step_by(4).zip(code.chunks(4).map(decode))
}
