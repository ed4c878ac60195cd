//! The registers, by role.

/// A general-purpose register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub(super) u8);

pub(super) const RAX: Register = Register(0);
pub(super) const RCX: Register = Register(1);
pub(super) const RDX: Register = Register(2);
/// Any instruction may overwrite it.
pub(super) const SCRATCH: Register = Register(11);
pub(super) const FLOAT_SCRATCH: FloatRegister = FloatRegister(15);

impl Register {
    /// Every index is below this.
    pub const COUNT: usize = 16;
    pub const STACK: Self = Self(4);
    pub const FRAME: Self = Self(5);
    pub const RETURN: Self = RAX;
    /// The second word of a result that C returns in two registers.
    pub const SECOND_RETURN: Self = RDX;
    /// The integer arguments of a C function, in order.
    pub const ARGUMENTS: [Self; 6] = [Self(7), Self(6), RDX, RCX, Self(8), Self(9)];
    /// What a C function preserves, besides `FRAME` and `STACK`.
    pub const PRESERVED: [Self; 5] = [Self(3), Self(12), Self(13), Self(14), Self(15)];
    /// What a C function may overwrite, besides `ARGUMENTS`. The first is `RETURN`.
    pub const TEMPORARY: [Self; 2] = [RAX, Self(10)];
    /// Whichever of the first argument and the first temporary is not `RETURN`.
    pub const BESIDE_RETURN: Self = Self::ARGUMENTS[0];
    /// Overwritten by division, remainder and the high half of a product. Their operands and
    /// results may still be in these.
    pub const DIVIDE_CLOBBERS: [Self; 2] = [RAX, RDX];

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::COUNT);
        Self(index as u8)
    }
}

/// A register that holds a double. A C function may overwrite all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FloatRegister(pub(super) u8);

impl FloatRegister {
    /// Every index is below this.
    pub const COUNT: usize = 16;
    pub const RETURN: Self = Self(0);
    pub const ARGUMENTS: [Self; 8] = Self::first();
    pub const ALLOCATABLE: [Self; 15] = Self::first();

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::COUNT);
        Self(index as u8)
    }

    const fn first<const N: usize>() -> [Self; N] {
        let mut registers = [Self(0); N];
        let mut index = 0;
        while index < N {
            registers[index] = Self(index as u8);
            index += 1;
        }
        registers
    }
}
