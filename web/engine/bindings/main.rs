//! Runs wasm-bindgen on a module, without the test runner and web server that its own program brings.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [module, folder] = &std::env::args().skip(1).collect::<Vec<String>>()[..] else {
        return Err("give the module, and the folder to write to".into());
    };
    let mut bindings = Bindgen::new();
    bindings.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindings
        .remove_name_section(true)
        .remove_producers_section(true)
        .out_name("engine")
        .generate(folder)?)
}
