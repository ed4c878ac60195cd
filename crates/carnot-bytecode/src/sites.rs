//! Sites: the places in a function's feedback block where instructions cache and record what they saw.
//!
//! A site operand is a byte offset into the block. Only sizes are fixed here; the VM owns the contents.

use crate::operands::ConstantId;

macro_rules! site_operands {
    ($($(#[$meta:meta])* $name:ident = $size:literal;)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(C, packed)]
        pub struct $name(pub u32);

        impl $name {
            pub const SIZE: u32 = $size;
        }
    )*};
}

site_operands! {
    /// One byte of flags, such as the kinds of operands that arithmetic has met.
    FlagSite = 1;
    NamedSite = 24;
    KeyedSite = 32;
    CallSite = 24;
    GlobalSite = 16;
    AllocationSite = 16;
}

/// What the VM must know to set up and to trace one site. Flag sites need neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// `name` is a [`crate::Constant::String`] that is no array index. `strict` matters to stores only.
    Named {
        name: ConstantId,
        strict: bool,
    },
    Keyed {
        strict: bool,
    },
    Call,
    Global {
        name: ConstantId,
    },
    Allocation,
    /// Room for eight flag sites.
    Flags,
}

impl Site {
    pub const fn size(self) -> u32 {
        match self {
            Site::Named { .. } => NamedSite::SIZE,
            Site::Keyed { .. } => KeyedSite::SIZE,
            Site::Call => CallSite::SIZE,
            Site::Global { .. } => GlobalSite::SIZE,
            Site::Allocation => AllocationSite::SIZE,
            Site::Flags => 8 * FlagSite::SIZE,
        }
    }
}

/// The sites of one function, in the order in which they lie in its feedback block.
#[derive(Debug, Default)]
pub struct SiteTable {
    sites: Vec<Site>,
    size: u32,
    free_flags: std::ops::Range<u32>,
}

impl SiteTable {
    /// The size of all sites in bytes, a multiple of eight.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Each site with its offset.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Site)> {
        self.sites.iter().scan(0, |next, &site| Some((std::mem::replace(next, *next + site.size()), site)))
    }

    pub fn flags(&mut self) -> FlagSite {
        if self.free_flags.is_empty() {
            self.free_flags = self.add(Site::Flags)..self.size;
        }
        self.free_flags.start += 1;
        FlagSite(self.free_flags.start - 1)
    }

    pub fn named(&mut self, name: ConstantId, strict: bool) -> NamedSite {
        NamedSite(self.add(Site::Named { name, strict }))
    }

    pub fn keyed(&mut self, strict: bool) -> KeyedSite {
        KeyedSite(self.add(Site::Keyed { strict }))
    }

    pub fn call(&mut self) -> CallSite {
        CallSite(self.add(Site::Call))
    }

    /// All the instructions of a function that use one global share one site.
    pub fn global(&mut self, name: ConstantId) -> GlobalSite {
        GlobalSite(self.add(Site::Global { name }))
    }

    pub fn allocation(&mut self) -> AllocationSite {
        AllocationSite(self.add(Site::Allocation))
    }

    fn add(&mut self, site: Site) -> u32 {
        self.sites.push(site);
        self.size += site.size();
        self.size - site.size()
    }
}
