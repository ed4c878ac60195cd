//! The sizes in which small cells come.

/// The alignment of cells, and the memory that one mark bit covers.
pub const GRANULE: usize = 16;

/// Above 256 bytes, each size is about the largest that fits some number of times in a block.
const SIZES: [u16; 34] = [
    16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 320, 384, 448, 512, 624, 768, 896, 1024,
    1248, 1488, 1808, 2048, 2336, 2720, 3264, 4096, 5456, 8192,
];

/// What the whole cells of a block take.
const BYTES_PER_BLOCK: [u16; SIZES.len()] = {
    let (mut table, mut class) = (SIZES, 0);
    while class < table.len() {
        table[class] *= crate::blocks::BLOCK as u16 / SIZES[class];
        class += 1;
    }
    table
};

const BY_GRANULES: [u8; SizeClass::LARGEST / GRANULE + 1] = {
    let mut table = [0; SizeClass::LARGEST / GRANULE + 1];
    let (mut granules, mut class) = (0, 0);
    while granules < table.len() {
        if granules * GRANULE > SIZES[class] as usize {
            class += 1;
        }
        table[granules] = class as u8;
        granules += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass(u8);

impl SizeClass {
    pub const COUNT: usize = SIZES.len();
    pub const LARGEST: usize = SIZES[Self::COUNT - 1] as usize;

    /// The smallest class that holds `size` bytes.
    #[inline]
    pub const fn of(size: usize) -> Option<Self> {
        if size > Self::LARGEST { None } else { Some(SizeClass(BY_GRANULES[size.div_ceil(GRANULE)])) }
    }

    #[inline]
    pub const fn index(self) -> usize {
        // SAFETY: classes come only from `BY_GRANULES`, which holds indices into `SIZES`.
        unsafe { std::hint::assert_unchecked((self.0 as usize) < Self::COUNT) };
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn bytes_per_block(self) -> usize {
        BYTES_PER_BLOCK[self.index()] as usize
    }

    #[inline]
    pub const fn size(self) -> usize {
        SIZES[self.index()] as usize
    }
}
