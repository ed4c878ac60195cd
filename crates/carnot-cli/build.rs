//! The tables of Unicode and of the locales hold some 70,000 pointers. Adjusting them at each start would take as
//! long as all else that a short script does, so the command is linked at a fixed address.

fn main() {
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
