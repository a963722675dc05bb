fn main() -> std::process::ExitCode {
    // `cargo xtask` sets both for the last link of a release binary.
    #[cfg(shipped_code)]
    tenter_runtime::sandbox::shipped::register(include_bytes!(env!("TENTER_SHIPPED_CODE")));
    tenter::cli::main()
}
