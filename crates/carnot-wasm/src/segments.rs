//! Merging a module's data segments into one.
//!
//! Wasmtime compiles the copying of all segments as one function, which for the tens of thousands that Go emits takes
//! a gigabyte. Its own remedy, an image of the memory, would keep a file open for each module.

use std::ops::Range;

use wasmparser::{Data, DataKind, DataSectionReader, Operator, Parser, Payload};

const FEWEST_MERGED: u32 = 100;
/// The zeros between segments may make the data this many times longer.
const MOST_GROWTH: usize = 8;
const PAGE_SIZE: u64 = 1 << 16;
const DATA_SECTION: u8 = 11;

/// A module that behaves as this one does if valid, when it has many segments that nothing can tell apart.
pub(crate) fn merge(bytes: &[u8]) -> Option<Vec<u8>> {
    let (mut memory_size, mut previous_end) = (None, 0);
    for payload in Parser::new(0).parse_all(bytes) {
        match payload.ok()? {
            // An imported memory may already hold something between the segments.
            Payload::ImportSection(imports) if imports_memory(imports.clone()) => return None,
            // Only with this section can code name a segment.
            Payload::DataCountSection { .. } => return None,
            Payload::DataSection(segments) => {
                let (rest, section) = (&bytes[segments.range().end..], merged_section(segments, memory_size?)?);
                return Some([&bytes[..previous_end], &section, rest].concat());
            }
            payload => {
                if let Payload::MemorySection(memories) = &payload {
                    let memory = memories.clone().into_iter().next()?.ok()?;
                    memory_size = memory.initial.checked_mul(PAGE_SIZE);
                }
                previous_end = payload.as_section().map_or(previous_end, |(_, range)| range.end);
            }
        }
    }
    None
}

fn imports_memory(imports: wasmparser::ImportSectionReader) -> bool {
    imports.into_imports().flatten().any(|import| matches!(import.ty, wasmparser::TypeRef::Memory(_)))
}

fn merged_section(segments: DataSectionReader, memory_size: u64) -> Option<Vec<u8>> {
    let longest = Some(segments.range().len() * MOST_GROWTH).filter(|_| segments.count() >= FEWEST_MERGED)?;
    let placed: Vec<_> = segments.into_iter().map(|segment| place(segment.ok()?)).collect::<Option<_>>()?;
    let start = placed.iter().map(|(range, _)| range.start).min()?;
    let end = placed.iter().map(|(range, _)| range.end).max()?;
    if end as u64 > memory_size || end - start > longest {
        return None;
    }
    let mut image = vec![0; end - start];
    placed.into_iter().for_each(|(range, data)| image[range.start - start..range.end - start].copy_from_slice(data));

    // One segment, active in memory 0, at `i32.const start`.
    let header = [&[1, 0, 0x41][..], &padded_integer(start)?, &[0x0B], &padded_integer(image.len())?].concat();
    Some([&[DATA_SECTION][..], &padded_integer(header.len() + image.len())?, &header, &image].concat())
}

/// Where the segment goes in memory 0, if that is a constant.
fn place(segment: Data<'_>) -> Option<(Range<usize>, &[u8])> {
    let DataKind::Active { memory_index: 0, offset_expr } = segment.kind else { return None };
    let mut operators = offset_expr.get_operators_reader();
    let (Operator::I32Const { value }, Operator::End) = (operators.read().ok()?, operators.read().ok()?) else {
        return None;
    };
    let start = usize::try_from(value).ok()?;
    Some((start..start + segment.data.len(), segment.data))
}

/// LEB128 in five bytes, which below 2^31 reads the same signed and unsigned.
fn padded_integer(value: usize) -> Option<[u8; 5]> {
    let value = i32::try_from(value).ok()?;
    Some(std::array::from_fn(|index| (value >> (7 * index)) as u8 & 0x7F | if index < 4 { 0x80 } else { 0 }))
}
