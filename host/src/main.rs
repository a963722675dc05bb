fn main() -> std::process::ExitCode {
    tenter::cli::main()
}
