// Two closures on one line, and two instances of a generic function:
//   rustc -O -g -C panic=abort -C relocation-model=static --remap-path-prefix=$PWD=/src \
//       -C link-args='-nostartfiles -nostdlib -static -Wl,-z,noseparate-code' closures.rs
#![no_std]
#![no_main]

static mut SINK: u64 = 0;

#[inline(always)]
fn put<T: Into<u64>>(value: T) {
    unsafe { (&raw mut SINK).write_volatile(value.into()) }
}

#[no_mangle]
extern "C" fn _start() {
    let (first, second) = (|| put(1u8), || put(2u32));
    first();
    second();
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
