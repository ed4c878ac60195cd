//! The constants that fit into an instruction, each as the bits of its fields.

use crate::Width;

/// For an addition or subtraction: twelve bits, which may be shifted by twelve.
#[inline]
pub(super) fn arithmetic(value: u64) -> Option<u32> {
    if value < 1 << 12 {
        Some((value as u32) << 10)
    } else {
        (value & !0xFF_F000 == 0).then_some(1 << 22 | (value >> 12 << 10) as u32)
    }
}

/// For a bitwise operation: a rotated run of ones, repeated every 2, 4, 8, 16, 32 or 64 bits.
pub(super) fn bitmask(width: Width, value: u64) -> Option<u32> {
    let value = if width == Width::W32 { value << 32 | value & 0xFFFF_FFFF } else { value };
    if value == 0 || value == u64::MAX {
        return None;
    }
    let period = [2, 4, 8, 16, 32].into_iter().find(|&bits| value.rotate_left(bits) == value).unwrap_or(64);
    let run_starts = value & !value.rotate_left(1);
    if run_starts.count_ones() != 64 / period {
        return None;
    }
    let (ones, rotation) = (value.count_ones() / (64 / period), (period - run_starts.trailing_zeros()) % period);
    // The ones at the top of the length field give the period.
    let length = (2 * period).wrapping_neg() & 63 | (ones - 1);
    Some(u32::from(period == 64) << 22 | rotation << 16 | length << 10)
}
