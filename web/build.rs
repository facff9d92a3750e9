//! Embeds the gallery, and gives the module the stack that the command line has.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../problems");
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size=8388608");
    }
    let mut paths: Vec<PathBuf> =
        fs::read_dir("../problems")?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "opt"));
    paths.sort();
    let sources: Vec<String> = paths.iter().map(fs::read_to_string).collect::<io::Result<_>>()?;
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("gallery.rs"), format!("&{sources:?}"))
}
