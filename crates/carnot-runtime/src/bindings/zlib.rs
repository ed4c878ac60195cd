//! `#zlib`: deflate, in its three wrappings.

use std::io::{self, Write};
use std::sync::Arc;

use carnot::{Buffer, Bytes, Exception, Object, Result};
use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

use crate::host::Host;

const WINDOW_BITS: u8 = 15;
const GZIP_MAGIC: u8 = 0x1F;

/// The most that one step adds to the output.
const STEP: usize = 256 << 10;

enum Direction {
    Deflate(Compress),
    Inflate(Decompress),
    /// The first byte will tell gzip from zlib.
    Undecided,
}

struct Coder {
    direction: Direction,
    /// One gzip file may follow another.
    is_gzip: bool,
    has_ended: bool,
    /// In bytes, for all of the output.
    room: usize,
}

fn failure(code: &str, errno: i32, message: impl Into<String>) -> carnot::Error {
    Exception::new("Error", message).with("errno", errno).with("code", code).into()
}

#[carnot::class]
impl Coder {
    /// The name is that of one of zlib's classes.
    #[js(constructor)]
    fn new(name: String, level: i32, room: usize) -> Self {
        let level = u32::try_from(level).map_or(Compression::default(), |level| Compression::new(level.min(9)));
        let direction = match name.as_str() {
            "Deflate" | "DeflateRaw" => Direction::Deflate(Compress::new(level, name == "Deflate")),
            "Gzip" => Direction::Deflate(Compress::new_gzip(level, WINDOW_BITS)),
            "Inflate" | "InflateRaw" => Direction::Inflate(Decompress::new(name == "Inflate")),
            "Gunzip" => Direction::Inflate(Decompress::new_gzip(WINDOW_BITS)),
            _ => Direction::Undecided,
        };
        Coder { direction, is_gzip: name == "Gunzip", has_ended: false, room }
    }

    /// `flush` is one of zlib's numbers: 0 for none, and 4 for the end.
    fn write(&mut self, input: Buffer, flush: u8) -> Result<Bytes> {
        let output = input.with_bytes(|input| self.convert(input, flush))??;
        if flush == 4 && !self.has_ended {
            Err(failure("Z_BUF_ERROR", -5, "unexpected end of file"))
        } else {
            Ok(Bytes(output))
        }
    }

    #[js(skip)]
    fn convert(&mut self, mut input: &[u8], flush: u8) -> Result<Vec<u8>> {
        let mut output = Vec::new();
        while self.begin(input) {
            output.reserve(STEP.min(64 + input.len() * 4).max(output.len()));
            let (before, consumed) = (output.len(), self.step(input, &mut output, flush)?);
            input = &input[consumed..];
            let too_large =
                || super::coded("RangeError", "ERR_BUFFER_TOO_LARGE", "The output is larger than its limit");
            self.room = self.room.checked_sub(output.len() - before).ok_or_else(too_large)?;
            if input.is_empty() && output.len() < output.capacity() {
                break;
            }
        }
        output.shrink_to_fit();
        Ok(output)
    }

    /// Starts a stream or the next gzip file if one begins here, and says whether there is one to go on with.
    #[js(skip)]
    fn begin(&mut self, input: &[u8]) -> bool {
        let starts_gzip = input.first() == Some(&GZIP_MAGIC);
        let is_undecided = matches!(self.direction, Direction::Undecided);
        if (is_undecided && !input.is_empty()) || (self.has_ended && self.is_gzip && starts_gzip) {
            self.direction =
                Direction::Inflate(if starts_gzip { Decompress::new_gzip(WINDOW_BITS) } else { Decompress::new(true) });
            (self.is_gzip, self.has_ended) = (starts_gzip, false);
        }
        !self.has_ended && !matches!(self.direction, Direction::Undecided)
    }

    /// Gives the number of bytes that it took.
    #[js(skip)]
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>, flush: u8) -> Result<usize> {
        let flush = [
            FlushCompress::None,
            FlushCompress::Partial,
            FlushCompress::Sync,
            FlushCompress::Full,
            FlushCompress::Finish,
        ][usize::from(flush.min(4))];
        let (consumed, status) = match &mut self.direction {
            Direction::Deflate(state) => {
                let (before, status) =
                    (state.total_in(), state.compress_vec(input, output, flush).map_err(|error| error.to_string()));
                (state.total_in() - before, status)
            }
            Direction::Inflate(state) => {
                let (before, status) = (state.total_in(), state.decompress_vec(input, output, FlushDecompress::None));
                (
                    state.total_in() - before,
                    status.map_err(|error| error.message().unwrap_or("invalid data").to_owned()),
                )
            }
            Direction::Undecided => (0, Ok(Status::Ok)),
        };
        self.has_ended = status.map_err(|message| failure("Z_DATA_ERROR", -3, message))? == Status::StreamEnd;
        Ok(consumed as usize)
    }
}

pub(crate) fn bind(_: &Arc<Host>, exports: &Object) -> Result<()> {
    exports.set("Coder", exports.realm()?.class::<Coder>()?)?;
    exports.set("crc32", |bytes: Buffer| {
        let mut sum = flate2::CrcWriter::new(io::sink());
        bytes.with_bytes(|bytes| sum.write_all(bytes).map(|()| sum.crc().sum()))
    })
}
