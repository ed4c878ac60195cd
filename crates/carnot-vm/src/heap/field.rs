//! Fields of cells, whose setter runs the write barrier.

use std::cell::Cell;
use std::marker::PhantomData;

use carnot_heap::Age;

use super::Gc;
use crate::{PropertyKey, Value, Vm};

/// A type that a cell can hold in one traced word.
///
/// # Safety
/// `to_word` must give zero, or the bits of a [`Value`].
pub unsafe trait Word: Copy {
    fn to_word(self) -> u64;

    /// # Safety
    /// The word must come from `to_word` of this type, and its cell, if any, must be live.
    unsafe fn from_word(word: u64) -> Self;
}

macro_rules! words {
    ($(<$($generic:ident)?> $type:ty: |$this:ident| $encode:expr, |$value:ident| $decode:expr;)*) => {$(
        // SAFETY: the word is the bits of a value.
        unsafe impl<$($generic)?> Word for $type {
            #[inline(always)]
            fn to_word(self) -> u64 {
                let $this = self;
                Value::bits($encode)
            }

            #[inline(always)]
            unsafe fn from_word(word: u64) -> Self {
                // SAFETY: the caller vouches that this undoes `to_word`.
                unsafe {
                    let $value = Value::from_bits(word);
                    $decode
                }
            }
        }
    )*};
}

words! {
    <> Value: |this| this, |value| value;
    <T> Gc<T>: |this| this.into(), |value| Gc::from_address(value.bits() as usize);
    <> PropertyKey: |this| this.raw(), |value| PropertyKey::from_raw(value);
    <> bool: |this| this.into(), |value| value == Value::TRUE;
    <> i32: |this| Value::int(this), |value| value.bits() as i32;
    <> u32: |this| Value::int(this as i32), |value| value.bits() as u32;
    <> u64: |this| this.into(), |value| value.as_number().unwrap_unchecked() as u64;
    <> usize: |this| this.into(), |value| value.as_number().unwrap_unchecked() as usize;
    <> f64: |this| Value::double(this), |value| value.as_number().unwrap_unchecked();
}

// SAFETY: the word is zero, or comes from another `Word`.
unsafe impl<T: Word> Word for Option<T> {
    #[inline(always)]
    fn to_word(self) -> u64 {
        self.map_or(0, T::to_word)
    }

    #[inline(always)]
    unsafe fn from_word(word: u64) -> Self {
        // SAFETY: a word other than zero came from `T::to_word`.
        (word != 0).then(|| unsafe { T::from_word(word) })
    }
}

/// Lets an enum without fields be a [`Word`]: `word_enum!(State { Pending, Settled })`.
#[macro_export]
macro_rules! word_enum {
    ($name:ident { $($variant:ident),* $(,)? }) => {
        // SAFETY: the word is an int32 value.
        unsafe impl $crate::Word for $name {
            #[inline]
            fn to_word(self) -> u64 {
                $crate::Value::int(match self { $(Self::$variant => Self::$variant as i32),* }).bits()
            }

            #[inline]
            unsafe fn from_word(word: u64) -> Self {
                [$(Self::$variant),*].into_iter().find(|&variant| variant as i32 == word as i32).expect("a variant was stored")
            }
        }
    };
}

#[repr(C, align(8))]
pub struct Field<T>(Cell<u64>, PhantomData<T>);

impl<T: Word> Field<T> {
    /// The first value of a field, for a cell that is about to be allocated.
    #[inline(always)]
    pub fn new(value: T) -> Self {
        Field(Cell::new(value.to_word()), PhantomData)
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        // SAFETY: only words of `T` are stored, and the owner keeps their cells alive.
        unsafe { T::from_word(self.0.get()) }
    }

    #[inline(always)]
    pub fn set(&self, vm: &mut Vm, value: T) {
        self.0.set(value.to_word());
        if is_young_cell(value.to_word()) {
            vm.remember_slot(self.address());
        }
    }

    /// Saves the barrier where the same value is stored again and again.
    #[inline]
    pub fn set_if_changed(&self, vm: &mut Vm, value: T) {
        if self.0.get() != value.to_word() {
            self.set(vm, value);
        }
    }

    /// A quicker `set` for a field that lies in `owner`, which must be the cell that holds it.
    #[inline(always)]
    pub(crate) fn set_in<U>(&self, vm: &mut Vm, owner: Gc<U>, value: T) {
        self.0.set(value.to_word());
        if owner.header().age() == Age::Old && is_young_cell(value.to_word()) {
            vm.remember_slot(self.address());
        }
    }

    /// Stores without the barrier: for a cell that no allocation has followed, or before [`Vm::remember`].
    #[inline(always)]
    pub(crate) fn set_unbarriered(&self, value: T) {
        self.0.set(value.to_word());
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

impl<T: Word> Field<Option<T>> {
    #[inline(always)]
    pub fn take(&self) -> Option<T> {
        let value = self.get();
        self.0.set(0);
        value
    }
}

impl<T> Default for Field<Option<T>> {
    #[inline(always)]
    fn default() -> Self {
        Field(Cell::new(0), PhantomData)
    }
}

#[inline(always)]
pub(crate) fn is_young_cell(word: u64) -> bool {
    // SAFETY: callers pass words that come from `Word::to_word` of live values.
    unsafe { Option::<Value>::from_word(word) }
        .and_then(Value::as_cell)
        .is_some_and(|cell| cell.header().age() == Age::Young)
}
