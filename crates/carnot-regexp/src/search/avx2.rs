//! The scanner's loop, over 32 positions at a time. Byte shuffles look up set membership.

use std::arch::x86_64::{
    __m256i, _mm_loadu_si128, _mm256_and_si256, _mm256_broadcastsi128_si256, _mm256_cmpeq_epi8, _mm256_loadu_si256,
    _mm256_min_epu8, _mm256_min_epu16, _mm256_movemask_epi8, _mm256_or_si256, _mm256_packus_epi16,
    _mm256_permute4x64_epi64, _mm256_set1_epi8, _mm256_set1_epi16, _mm256_set1_epi64x, _mm256_setzero_si256,
    _mm256_shuffle_epi8, _mm256_srli_epi16, _mm256_xor_si256,
};

use super::scanner::Probe;
use crate::byte_set::ByteSet;
use crate::text::Unit;

const LANES: usize = 32;

/// Gives `None` if the machine or the input does not suit, and else the result of the scan.
#[inline]
pub(super) fn find<U: Unit>(probes: &[Probe], subject: &[U], start: usize, last: usize) -> Option<Option<usize>> {
    if last + 1 < LANES || last <= start || !is_x86_feature_detected!("avx2") {
        return None;
    }
    // SAFETY: the processor has AVX2.
    unsafe {
        match probes {
            [first] => Some(scan([first], subject, start, last)),
            [first, second] => Some(scan([first, second], subject, start, last)),
            [first, second, third] => Some(scan([first, second, third], subject, start, last)),
            _ => None,
        }
    }
}

pub(super) fn nibble_tables(set: ByteSet) -> [[u8; 16]; 2] {
    let mut tables = [[0; 16]; 2];
    set.iter().for_each(|byte| tables[usize::from(byte >> 7)][usize::from(byte & 15)] |= 1 << (byte >> 4 & 7));
    tables
}

#[target_feature(enable = "avx2")]
fn scan<U: Unit, const N: usize>(probes: [&Probe; N], subject: &[U], start: usize, last: usize) -> Option<usize> {
    let mut lookups = [(subject, [_mm256_setzero_si256(); 2]); N];
    for (lookup, probe) in lookups.iter_mut().zip(probes) {
        *lookup = (&subject[probe.offset..][..=last], [broadcast(&probe.nibbles[0]), broadcast(&probe.nibbles[1])]);
    }
    let candidates = |position: usize| {
        let mut all = _mm256_set1_epi8(-1);
        for (units, tables) in lookups {
            all = _mm256_min_epu8(all, members(load_buckets(&units[position..position + LANES]), tables));
        }
        !_mm256_movemask_epi8(_mm256_cmpeq_epi8(all, _mm256_setzero_si256())) as u32
    };
    let (mut position, final_block) = (start, last + 1 - LANES);
    while position < final_block {
        match candidates(position) {
            0 => position += LANES,
            found => return Some(position + found.trailing_zeros() as usize),
        }
    }
    // The final block overlaps positions that are already ruled out.
    let found = candidates(final_block) >> (position - final_block);
    (found != 0).then(|| position + found.trailing_zeros() as usize)
}

/// Nonzero in each lane whose byte is in the set.
#[inline]
#[target_feature(enable = "avx2")]
fn members(bytes: __m256i, [lower, upper]: [__m256i; 2]) -> __m256i {
    // A shuffle gives zero where the index has its top bit set, so each table answers for its half.
    let flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(i8::MIN));
    let rows = _mm256_or_si256(_mm256_shuffle_epi8(lower, bytes), _mm256_shuffle_epi8(upper, flipped));
    let high_nibbles = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(7));
    let bits = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
    _mm256_and_si256(rows, _mm256_shuffle_epi8(bits, high_nibbles))
}

#[inline]
#[target_feature(enable = "avx2")]
fn load_buckets<U: Unit>(units: &[U]) -> __m256i {
    if size_of::<U>() == 1 {
        return load(units);
    }
    let clamp = |units| _mm256_min_epu16(load(units), _mm256_set1_epi16(255));
    // Packing interleaves its operands by 64 bits.
    _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(clamp(units), clamp(&units[LANES / 2..])))
}

#[inline]
#[target_feature(enable = "avx2")]
fn load<U: Unit>(units: &[U]) -> __m256i {
    assert!(size_of_val(units) >= size_of::<__m256i>());
    // SAFETY: the slice holds that many bytes of integers, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(units.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn broadcast(table: &[u8; 16]) -> __m256i {
    // SAFETY: the table holds the 16 bytes that are read, and the load needs no alignment.
    _mm256_broadcastsi128_si256(unsafe { _mm_loadu_si128(table.as_ptr().cast()) })
}
