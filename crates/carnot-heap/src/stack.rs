//! Reading the native stack and registers, which hold the roots of Rust and of compiled code.

/// An address in the caller's frame.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    std::hint::black_box(&raw const marker).expose_provenance()
}

/// Visits the callee-saved registers, and each word of the stack from here up to `base`. Returns the bytes read.
///
/// # Safety
/// `base` must be an address in a live frame of this thread.
#[inline(never)]
pub unsafe fn visit_native_stack(base: usize, mut visit: impl FnMut(usize)) -> usize {
    let (registers, top) = saved_registers();
    registers.into_iter().for_each(&mut visit);
    for address in (top..base).step_by(size_of::<usize>()) {
        // SAFETY: the stack between two live frames is mapped. Volatile, as the words may be uninitialized.
        visit(unsafe { std::ptr::with_exposed_provenance::<usize>(address).read_volatile() });
    }
    base.saturating_sub(top)
}

/// The registers that calls preserve, and the stack pointer. Any that the caller has reused lie in its frame.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn saved_registers() -> ([usize; 8], usize) {
    let mut registers = [0; 8];
    let top;
    // SAFETY: writes only the eight words of `registers`.
    unsafe {
        std::arch::asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15", "mov [rax + 48], rsi", "mov [rax + 56], rdi", "mov rax, rsp",
            inout("rax") registers.as_mut_ptr().expose_provenance() => top, options(nostack, preserves_flags),
        );
    }
    (registers, top)
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn saved_registers() -> ([usize; 20], usize) {
    let mut registers = [0; 20];
    let top;
    // SAFETY: writes only the twenty words of `registers`.
    unsafe {
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]", "stp x29, x30, [x0, 80]", "stp d8, d9, [x0, 96]",
            "stp d10, d11, [x0, 112]", "stp d12, d13, [x0, 128]", "stp d14, d15, [x0, 144]", "mov x0, sp",
            inout("x0") registers.as_mut_ptr().expose_provenance() => top, options(nostack, preserves_flags),
        );
    }
    (registers, top)
}
