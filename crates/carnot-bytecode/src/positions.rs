//! What errors need to know about instructions: their source positions, and the names of their culprits.
//!
//! Only errors read these tables, so they are packed as variable-length differences and searched from the front.

#[derive(Debug)]
pub(crate) struct Positions {
    start: u32,
    /// Pairs of a step in offset and a zigzag step in position.
    positions: Box<[u8]>,
    /// Triples of a step in offset, a length and that much text.
    culprits: Box<[u8]>,
}

impl Positions {
    /// Both lists are by ascending offset. `start` is the position of whatever precedes the first entry.
    pub fn new<'a>(
        start: u32,
        entries: impl Iterator<Item = (u32, u32)>,
        names: impl Iterator<Item = (u32, &'a [u8])>,
    ) -> Self {
        let (mut positions, mut previous) = (Vec::new(), (0, start));
        for (offset, position) in entries {
            let step = position.wrapping_sub(previous.1).cast_signed();
            write_number(&mut positions, offset - previous.0);
            write_number(&mut positions, ((step << 1) ^ (step >> 31)).cast_unsigned());
            previous = (offset, position);
        }
        let (mut culprits, mut previous) = (Vec::new(), 0);
        for (offset, name) in names {
            write_number(&mut culprits, offset - std::mem::replace(&mut previous, offset));
            write_number(&mut culprits, name.len() as u32);
            culprits.extend_from_slice(name);
        }
        Self { start, positions: positions.into(), culprits: culprits.into() }
    }

    pub fn position_at(&self, wanted: u32) -> u32 {
        let (mut bytes, mut offset, mut position) = (&*self.positions, 0, self.start);
        while let Some((step, zigzag)) = read_number(&mut bytes).zip(read_number(&mut bytes)) {
            offset += step;
            if offset > wanted {
                break;
            }
            position = position.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
        }
        position
    }

    pub fn culprit_at(&self, wanted: u32) -> Option<String> {
        let (mut bytes, mut offset) = (&*self.culprits, 0);
        while offset <= wanted {
            offset += read_number(&mut bytes)?;
            let len = read_number(&mut bytes)?;
            let name = bytes.split_off(..len as usize)?;
            if offset == wanted {
                return Some(String::from_utf8_lossy(name).into_owned());
            }
        }
        None
    }
}

fn write_number(bytes: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

fn read_number(bytes: &mut &[u8]) -> Option<u32> {
    let len = bytes.iter().position(|&byte| byte < 0x80)? + 1;
    Some(bytes.split_off(..len)?.iter().rev().fold(0, |value, &byte| value << 7 | u32::from(byte & 0x7F)))
}
