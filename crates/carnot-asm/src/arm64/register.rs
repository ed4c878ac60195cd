//! The registers, by role. `x18` belongs to the platform, and `x30` holds the return address.

/// A general-purpose register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub(super) u8);

/// Any instruction may overwrite these three.
pub(super) const SCRATCH: Register = Register(16);
pub(super) const SECOND_SCRATCH: Register = Register(17);
pub(super) const FLOAT_SCRATCH: FloatRegister = FloatRegister(31);
pub(super) const LINK: Register = Register(30);
/// Encoded like `STACK`. Each field of an instruction can name only one of the two.
pub(super) const ZERO: Register = Register(63);

impl Register {
    /// Every index is below this.
    pub const COUNT: usize = 32;
    pub const STACK: Self = Self(31);
    pub const FRAME: Self = Self(29);
    pub const RETURN: Self = Self(0);
    /// The second word of a result that C returns in two registers.
    pub const SECOND_RETURN: Self = Self(1);
    /// The integer arguments of a C function, in order. The first is `RETURN`.
    pub const ARGUMENTS: [Self; 6] = Self::consecutive(0);
    /// What a C function preserves, besides `FRAME` and `STACK`.
    pub const PRESERVED: [Self; 5] = Self::consecutive(19);
    /// What a C function may overwrite, besides `ARGUMENTS`.
    pub const TEMPORARY: [Self; 10] = Self::consecutive(6);
    /// Whichever of the first argument and the first temporary is not `RETURN`.
    pub const BESIDE_RETURN: Self = Self::TEMPORARY[0];
    /// Overwritten by division, remainder and the high half of a product.
    pub const DIVIDE_CLOBBERS: [Self; 0] = [];

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::COUNT);
        Self(index as u8)
    }

    #[inline]
    pub(super) const fn field(self) -> u32 {
        self.0 as u32 & 31
    }

    const fn consecutive<const N: usize>(first: u8) -> [Self; N] {
        let mut registers = [Self(0); N];
        let mut index = 0;
        while index < N {
            registers[index] = Self(first + index as u8);
            index += 1;
        }
        registers
    }
}

/// A register that holds a double. A C function may overwrite all that are allocatable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FloatRegister(pub(super) u8);

impl FloatRegister {
    /// Every index is below this.
    pub const COUNT: usize = 32;
    pub const RETURN: Self = Self(0);
    pub const ARGUMENTS: [Self; 8] = Self::first();
    pub const ALLOCATABLE: [Self; 23] = Self::first();

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::COUNT);
        Self(index as u8)
    }

    #[inline]
    pub(super) const fn field(self) -> u32 {
        self.0 as u32
    }

    /// Passes over `d8` to `d15`, which every entry from Rust would have to save.
    const fn first<const N: usize>() -> [Self; N] {
        let mut registers = [Self(0); N];
        let mut index = 0;
        while index < N {
            registers[index] = Self(if index < 8 { index } else { index + 8 } as u8);
            index += 1;
        }
        registers
    }
}
