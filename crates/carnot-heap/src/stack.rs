//! Reading the native stack and registers, which hold the roots of Rust and of compiled code.

/// Whether every pointer that a running function holds can be found. WebAssembly keeps its locals out of
/// reach, and the registers of other processors are not read.
pub const SEES_ALL_ROOTS: bool =
    cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "x86", target_arch = "arm"));

/// An address in the caller's frame.
#[inline(always)]
pub fn stack_pointer() -> usize {
    // WebAssembly keeps most of a frame on a second, hidden stack. A large marker charges the visible one for that,
    // once it is inlined into the function that recurses.
    const MARKER_BYTES: usize = if cfg!(target_family = "wasm") { 512 } else { 1 };
    let marker = std::mem::MaybeUninit::<[u8; MARKER_BYTES]>::uninit();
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
    // Windows preserves these too. Claiming to overwrite them puts them in this frame.
    #[cfg(windows)]
    // SAFETY: does nothing.
    unsafe {
        std::arch::asm!(
            "", out("xmm6") _, out("xmm7") _, out("xmm8") _, out("xmm9") _, out("xmm10") _, out("xmm11") _,
            out("xmm12") _, out("xmm13") _, out("xmm14") _, out("xmm15") _, options(nostack, preserves_flags),
        );
    }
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

#[cfg(target_arch = "x86")]
#[inline(always)]
fn saved_registers() -> ([usize; 4], usize) {
    let mut registers = [0; 4];
    let top;
    // SAFETY: writes only the four words of `registers`.
    unsafe {
        std::arch::asm!(
            "mov [eax], ebx", "mov [eax + 4], ebp", "mov [eax + 8], esi", "mov [eax + 12], edi", "mov eax, esp",
            inout("eax") registers.as_mut_ptr().expose_provenance() => top, options(nostack, preserves_flags),
        );
    }
    (registers, top)
}

#[cfg(target_arch = "arm")]
#[inline(always)]
fn saved_registers() -> ([usize; 8], usize) {
    let mut registers = [0; 8];
    let top;
    // SAFETY: writes only the eight words of `registers`. Claiming to overwrite the preserved float registers
    // puts them in this frame.
    unsafe {
        std::arch::asm!(
            "stm r0, {{r4-r11}}", "mov r0, sp",
            inout("r0") registers.as_mut_ptr().expose_provenance() => top, out("d8") _, out("d9") _, out("d10") _,
            out("d11") _, out("d12") _, out("d13") _, out("d14") _, out("d15") _, options(nostack, preserves_flags),
        );
    }
    (registers, top)
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "x86", target_arch = "arm")))]
#[inline(always)]
fn saved_registers() -> ([usize; 0], usize) {
    ([], stack_pointer().next_multiple_of(size_of::<usize>()))
}
